package docx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// maxAncestors is how far a chain of styles is followed, since it may be a circle.
const maxAncestors = 32

type role int

const (
	prose role = iota
	quotation
	code
)

// A paragraphStyle is what a paragraph has from its own properties and its styles.
type paragraphStyle struct {
	// heading is 1 to 9, or 0 for body text.
	heading int
	role    role
	// list is the id of its numbering, which has a level for owner, the style that named it.
	list, owner string
	// level is "" unless it was stated.
	level string
	run   runStyle
}

// A runStyle is how some text is set.
type runStyle struct {
	marks  markdown.Style
	hidden bool
	// font is that of ASCII, and highFont that of the other letters.
	font, highFont string
	link           string
}

// styles are the named styles of a document.
type styles struct {
	byID       map[string]*parts.Node
	normal     string
	paragraphs map[string]paragraphStyle
}

func readStyles(root *parts.Node) *styles {
	s := &styles{byID: map[string]*parts.Node{}, paragraphs: map[string]paragraphStyle{}}
	for style := range root.All("style") {
		s.byID[style.Attr("styleId")] = style
		if style.Attr("type") == "paragraph" && style.Flag("default") {
			s.normal = style.Attr("styleId")
		}
	}
	return s
}

// lineage returns the id of a style after those of the styles that it is based on.
func (s *styles) lineage(id string) (ids []string) {
	for ; id != "" && len(ids) < maxAncestors; id = s.byID[id].Val("basedOn") {
		ids = append(ids, id)
	}
	slices.Reverse(ids)
	return ids
}

// name returns a style's name with no case or spaces. Word stores its own in
// English whatever its language, and knows them even where a file does not define them.
func (s *styles) name(id string) string {
	return strings.ReplaceAll(strings.ToLower(cmp.Or(s.byID[id].Val("name"), id)), " ", "")
}

func (s *styles) paragraph(properties *parts.Node) paragraphStyle {
	id := cmp.Or(properties.Val("pStyle"), s.normal)
	style, known := s.paragraphs[id]
	if !known {
		for _, ancestor := range s.lineage(id) {
			style = style.named(s.name(ancestor)).with(s.byID[ancestor].Child("pPr"), ancestor)
			style.run = style.run.with(s.byID[ancestor].Child("rPr"))
		}
		style.run.marks &^= markdown.Bold | markdown.Italic // a whole paragraph's is not emphasis
		s.paragraphs[id] = style
	}
	return style.with(properties, "")
}

func (p paragraphStyle) named(name string) paragraphStyle {
	switch name {
	case "title":
		p.heading = 1
	case "subtitle":
		p.heading = 0
	case "quote", "intensequote", "blocktext", "quotations":
		p.role = quotation
	case "htmlpreformatted", "preformattedtext", "sourcecode", "code":
		p.role = code
	}
	if number, ok := strings.CutPrefix(name, "heading"); ok && len(number) == 1 {
		p.heading, _ = strconv.Atoi(number)
	}
	return p
}

// with applies the properties of the style owner, or of the paragraph itself.
func (p paragraphStyle) with(properties *parts.Node, owner string) paragraphStyle {
	const bodyText = 9
	if level := properties.Child("outlineLvl").Int("val", -1); level >= 0 {
		p.heading = (min(level, bodyText) + 1) % (bodyText + 1)
	}
	if list := properties.Val("numPr", "numId"); list != "" {
		p.list = list
	}
	if properties.Child("numPr") != nil {
		p.owner, p.level = cmp.Or(owner, p.owner), cmp.Or(properties.Val("numPr", "ilvl"), p.level)
	}
	return p
}

// run returns the style of a run inside text of the style outer.
func (s *styles) run(outer runStyle, properties *parts.Node) runStyle {
	for _, id := range s.lineage(properties.Val("rStyle")) {
		outer = outer.with(s.byID[id].Child("rPr"))
		switch s.name(id) {
		case "htmlcode", "verbatimchar", "sourcetext":
			outer.marks |= markdown.Code
		}
	}
	return outer.with(properties)
}

func (r runStyle) with(properties *parts.Node) runStyle {
	set := func(mark markdown.Style, on bool) { r.marks = r.marks&^mark | mark.If(on) }
	for _, n := range properties.Children() {
		switch n.Name {
		case "b":
			set(markdown.Bold, n.On())
		case "i":
			set(markdown.Italic, n.On())
		case "strike", "dstrike":
			set(markdown.Struck, properties.Child("strike").On() || properties.Child("dstrike").On())
		case "vertAlign":
			set(markdown.Superscript, n.Val() == "superscript")
			set(markdown.Subscript, n.Val() == "subscript")
		case "vanish":
			r.hidden = n.On()
		case "rFonts":
			r.font = cmp.Or(n.Attr("asciiTheme"), n.Attr("ascii"), r.font)
			r.highFont = cmp.Or(n.Attr("hAnsiTheme"), n.Attr("hAnsi"), n.Attr("ascii"), r.highFont)
		}
	}
	return r
}
