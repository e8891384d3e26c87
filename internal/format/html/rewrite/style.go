package rewrite

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// A property is a group of CSS properties that bear on what a reader sees.
type property uint8

const (
	display property = iota
	visibility
	opacity
	fontSize
	color
	background
	// painted is set if letters show by other means than their colour.
	painted
	width
	height
	maxWidth
	maxHeight
	// stretch is set if a box may grow past its size.
	stretch
	padding
	overflow
	clip
	left
	top
	right
	bottom
	margin
	textIndent
	transform
	scale
	// motion is set on what is animated.
	motion
	decoration
	properties
)

var propertyNamed = map[string]property{
	"display": display, "visibility": visibility, "content-visibility": visibility, "opacity": opacity,
	"font-size": fontSize, "font": fontSize, "color": color, "-webkit-text-fill-color": color,
	"background": background, "background-color": background,
	"background-clip": painted, "-webkit-background-clip": painted, "-webkit-text-stroke": painted,
	"width": width, "height": height, "max-width": maxWidth, "max-height": maxHeight,
	"min-width": stretch, "min-height": stretch, "flex": stretch, "flex-grow": stretch,
	"padding": padding, "padding-top": padding, "padding-bottom": padding,
	"overflow": overflow, "overflow-x": overflow, "overflow-y": overflow, "clip": clip, "clip-path": clip, "filter": clip,
	"left": left, "top": top, "inset": top, "right": right, "bottom": bottom,
	"margin": margin, "margin-left": margin, "margin-top": margin,
	"text-indent": textIndent, "transform": transform, "translate": transform, "scale": scale,
	"transition": motion, "transition-property": motion, "animation": motion, "animation-name": motion, "will-change": motion,
	"text-decoration": decoration, "text-decoration-line": decoration,
}

// A declaration gives a property a value, in lower case.
type declaration struct {
	value       string
	property    property
	isImportant bool
}

// parseDeclarations never returns nil.
func parseDeclarations(block string) []declaration {
	declarations := []declaration{}
	for text := range strings.SplitSeq(withoutComments(block), ";") {
		name, value, _ := strings.Cut(text, ":")
		if p, matters := propertyNamed[strings.ToLower(strings.TrimSpace(name))]; matters {
			value, _, isImportant := strings.Cut(value, "!")
			declarations = append(declarations, declaration{strings.ToLower(strings.TrimSpace(value)), p, isImportant})
		}
	}
	return declarations
}

// opens reports whether d could show an element that was shut.
func (d declaration) opens() bool {
	switch d.property {
	case display, visibility, opacity, height, maxHeight:
		return d.value != "none" && d.value != "hidden" && !isBelow(d.value, 1)
	}
	return false
}

// utilities are the classes to which style frameworks give one meaning, since their sheets are seldom in the page.
var utilities = declarationsByClass(map[string]string{
	"hidden hide is-hidden d-none":               "display:none",
	"block d-block table d-table table-row":      "display:revert",
	"inline inline-block table-cell contents":    "display:revert",
	"d-inline d-inline-block d-table-cell":       "display:revert",
	"flex inline-flex d-flex d-inline-flex":      "display:inline-flex",
	"grid inline-grid d-grid":                    "display:inline-grid",
	"sr-only visually-hidden screen-reader-text": "clip:rect(0,0,0,0)",
	"not-sr-only": "clip:auto",
	"line-through text-decoration-line-through": "text-decoration:line-through",
	"strikethrough strike-through strike":       "text-decoration:line-through",
})

func declarationsByClass(blocks map[string]string) map[string][]declaration {
	byClass := map[string][]declaration{}
	for classes, block := range blocks {
		for class := range strings.FieldsSeq(classes) {
			byClass[class] = parseDeclarations(block)
		}
	}
	return byClass
}

// onWideScreen returns what a class such as md:flex or d-lg-none declares from some width up.
// One such as hover:block may only show an element, since a reader can bring its state about.
func onWideScreen(class string) []declaration {
	if rest, found := strings.CutPrefix(class, "d-"); found {
		if screen, value, _ := strings.Cut(rest, "-"); slices.Contains(breakpoints, screen) {
			return utilities["d-"+value]
		}
	}
	condition, utility, found := strings.Cut(class, ":")
	declared := utilities[utility]
	switch {
	case !found || declared == nil || condition == "print":
		return nil
	case slices.Contains(breakpoints, condition) || declared[0].opens():
		return declared
	}
	return nil
}

var breakpoints = []string{"sm", "md", "lg", "xl"}

// A style has the value of each property that is set on one element.
type style struct {
	values      [properties]string
	isImportant [properties]bool
	// isSet is true if any property is.
	isSet bool
}

// read combines the hidden attribute, utility classes, the rules of the page and the style attribute.
func (s *style) read(n *html.Node, rules []*rule) {
	*s = style{}
	if dom.Has(n, "hidden") && dom.Attr(n, "hidden") != "until-found" {
		s.apply([]declaration{{"none", display, true}})
	}
	var responsive []declaration
	for class := range dom.Classes(n) {
		s.apply(utilities[class])
		responsive = append(responsive, onWideScreen(class)...)
	}
	for _, r := range rules {
		s.apply(r.declarations)
	}
	for _, d := range responsive {
		s.values[d.property], s.isSet = d.value, true
	}
	if inline := dom.Attr(n, "style"); inline != "" {
		s.apply(parseDeclarations(inline))
	}
}

func (s *style) apply(declarations []declaration) {
	for _, d := range declarations {
		s.isSet = true
		if d.isImportant || !s.isImportant[d.property] {
			s.values[d.property], s.isImportant[d.property] = d.value, d.isImportant
		}
	}
}

// setsApart reports whether s keeps an element, or its children, from running on in a line.
func (s *style) setsApart() bool {
	return s.hasItems() || s.is(display, "table-cell") || dom.IsBlockDisplay(s.values[display])
}

func (s *style) hasItems() bool { return containsAny(s.values[display], "flex", "grid") }

func (s *style) is(p property, values ...string) bool { return slices.Contains(values, s.values[p]) }

func (s *style) has(p property) bool { return s.values[p] != "" && s.values[p] != "none" }

func isBelow(length string, limit float64) bool {
	size, ok := pixels(length)
	return ok && size < limit
}
