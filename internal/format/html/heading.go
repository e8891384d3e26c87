package html

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

func (c *converter) heading(n *html.Node) {
	title, id := c.titleText(n), dom.Attr(n, "id")
	inside := func() { c.children(n) }
	c.Block(func() {
		switch {
		case title == "":
			inside()
		case n == c.boxTitle:
			c.Marked(markdown.Mark{Open: "**", Close: "**"}, func() { c.Term(title, id, false, inside) })
		default:
			c.HeadingLine(dom.HeadingLevel(n), title, id, inside)
		}
	})
}

// boxed runs write. If n is a note box, its heading becomes a term, which
// neither ends the section that the box lies in nor claims the rest of it.
func (c *converter) boxed(n *html.Node, write func()) {
	if !c.HasHeading() || c.boxTitle != nil || !isBox(n) {
		write()
		return
	}
	headings := dom.Outermost(n, dom.IsHeading)
	if len(headings) != 1 || headings[0].DataAtom == atom.H1 {
		write()
		return
	}
	c.boxTitle = headings[0]
	c.Box(write)
	c.boxTitle = nil
}

func isBox(n *html.Node) bool {
	if dom.Is(atom.Aside, atom.Blockquote, atom.Figure)(n) || dom.HasToken(n, "role", "note", "alert", "doc-tip", "doc-notice") {
		return true
	}
	return dom.ClassHasWord(n, "note", "notice", "tip", "hint", "warning", "caution", "important", "danger", "admonition", "callout", "alert")
}

func (c *converter) term(n *html.Node) {
	title := c.titleText(n)
	if title == "" {
		c.children(n)
		return
	}
	c.EndLine()
	before := dom.Previous(n) // a term just before shares the definition
	c.Term(title, dom.Attr(n, "id"), before != nil && before.DataAtom == atom.Dt, func() { c.children(n) })
	c.EndLine()
}
