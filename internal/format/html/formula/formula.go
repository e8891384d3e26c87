// Package formula reads the mathematics of a page as one line of text.
package formula

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// Read returns the formula that an element is: TeX between dollars where the
// page has it, and else a linear form such as (a+1)/2. For any other element
// it returns "".
func Read(n *html.Node) string {
	switch {
	case n.DataAtom == atom.Script:
		if kind := dom.Attr(n, "type"); strings.HasPrefix(kind, "math/tex") {
			return dollars(dom.RawText(n), strings.Contains(kind, "display"))
		} else if kind == "math/asciimath" {
			return dom.Collapsed(dom.RawText(n))
		}
	case localName(n) == "math":
		return fromMathML(n)
	case len(n.Attr) == 0 && n.Data != "mjx-container":
	case n.DataAtom == atom.Img:
		if dom.ClassHasWord(n, "latex", "tex", "equation") || dom.HasClass(n, "math") || dom.HasClass(n.Parent, "math") {
			return dollars(dom.Attr(n, "alt"), false)
		}
	default:
		return fromWrapper(n)
	}
	return ""
}

// IsPreview reports whether n is MathJax's picture of a script that follows it.
func IsPreview(n *html.Node) bool {
	// A preview and a rendering may both stand before the script.
	for range 2 {
		if !strings.HasPrefix(dom.Attr(n, "class"), "MathJax") {
			return false
		}
		if n = dom.Next(n); n == nil || n.DataAtom == atom.Script {
			return n != nil && Read(n) != ""
		}
	}
	return false
}

// fromWrapper reads an element that holds a formula twice or more: as source, and as glyphs placed by styles.
func fromWrapper(n *html.Node) string {
	tex := dom.FirstAttr(n, "data-tex", "data-latex", "data-math")
	// On a container of prose, such an attribute is a switch.
	isSwitch := tex == "true" || tex == "false"
	if tex != "" && !isSwitch && dom.First(n, isProse) == nil {
		return dollars(tex, dom.IsBlock(n) || dom.ClassHasWord(n, "display", "block"))
	}
	if n.Data != "mjx-container" && !dom.HasClass(n, "katex", "MathJax", "MathJax_CHTML", "MathJax_SVG", "mwe-math-element") || dom.First(n, isProse) != nil {
		return ""
	}
	if math := dom.First(n, func(n *html.Node) bool { return localName(n) == "math" }); math != nil {
		return fromMathML(math)
	}
	if glyphs := dom.First(n, func(n *html.Node) bool { return dom.HasClass(n, "katex-html") }); glyphs != nil {
		return dom.Collapsed(fromKaTeX(glyphs))
	}
	return dom.FirstAttr(n, "aria-label")
}

func isProse(n *html.Node) bool {
	return n.DataAtom == atom.P || n.DataAtom == atom.Li || dom.IsHeading(n)
}

func fromMathML(math *html.Node) string {
	display := dom.Attr(math, "display") == "block"
	tex := dom.Attr(math, "alttext")
	annotation := dom.First(math, func(n *html.Node) bool {
		encoding := strings.ToLower(dom.Attr(n, "encoding"))
		return localName(n) == "annotation" && strings.HasSuffix(encoding, "tex")
	})
	// An annotation deeper down describes only a part.
	isWhole := func(n *html.Node) bool { return n == math || n.Parent == math && len(dom.Elements(math)) == 1 }
	if annotation != nil && isWhole(annotation.Parent) {
		tex = dom.RawText(annotation)
	}
	if tex = dollars(tex, display); tex != "" {
		return tex
	}
	return dom.Collapsed(linear(math))
}

func dollars(tex string, display bool) string {
	tex = dom.Collapsed(withoutComments(tex))
	if inner, ok := strings.CutPrefix(tex, `{\displaystyle `); ok && strings.HasSuffix(inner, "}") {
		tex = strings.TrimSuffix(inner, "}")
	}
	isDelimited := strings.HasPrefix(tex, "$") || strings.HasPrefix(tex, `\(`) || strings.HasPrefix(tex, `\[`)
	switch {
	case tex == "" || isDelimited:
		return tex
	case display:
		return "$$" + tex + "$$"
	}
	return "$" + tex + "$"
}

// withoutComments removes what would hide the rest of a formula once that is on one line.
func withoutComments(tex string) string {
	var kept strings.Builder
	for line := range strings.Lines(tex) {
		for i := 0; i < len(line) && strings.HasSuffix(line, "\n"); i++ {
			switch line[i] {
			case '\\':
				i++
			case '%':
				line = line[:i]
			}
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// localName returns an element's tag without its prefix.
func localName(n *html.Node) string {
	if !dom.IsElement(n) {
		return ""
	}
	return n.Data[strings.IndexByte(n.Data, ':')+1:]
}
