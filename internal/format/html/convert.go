package html

import (
	"cmp"
	"net/url"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A converter walks a rewritten page and writes it.
type converter struct {
	*markdown.Writer
	// err is set once the text is too large.
	err error
	// base is the base of links, and page is where a form without an action goes.
	base *url.URL
	page string
	// targets has the references that have been resolved, since a page repeats many.
	targets map[string]string
	// textOnly leaves out link targets and images.
	textOnly bool
	// keepLines is set in text whose line ends are shown.
	keepLines bool
	// inHidden is set in what a reader cannot see.
	inHidden bool
	// boxTitle is the heading of the note box that is being written.
	boxTitle *html.Node
	// lastImage is the latest image, and where it ends.
	lastImage struct {
		source string
		end    int
	}
}

func (c *converter) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		c.node(n)
	}
}

func (c *converter) node(n *html.Node) {
	switch {
	case c.err != nil:
	case n.Type == html.TextNode:
		c.text(n.Data)
	case len(n.Attr) == 0:
		c.element(n)
	default:
		c.styled(n, func() { c.element(n) })
	}
}

func (c *converter) text(text string) {
	if c.inHidden {
		text = enclosed(text)
	}
	if c.keepLines {
		c.Lines(text)
	} else {
		c.Text(text)
	}
}

// styled runs write as the attributes of n ask.
func (c *converter) styled(n *html.Node, write func()) {
	keptLines := c.keepLines
	c.keepLines = keptLines && dom.Style(n, "white-space") == "" || dom.KeepsLines(n)
	c.hiddenIf(dom.IsHidden(n), func() { c.anchored(n, write) })
	c.keepLines = keptLines
}

// anchored runs write, and records what it wrote as the target of n's id.
func (c *converter) anchored(n *html.Node, write func()) {
	id := dom.Attr(n, "id")
	if n.DataAtom == atom.A {
		id = cmp.Or(id, dom.Attr(n, "name"))
	}
	if id == "" || dom.IsUnreadable(n) {
		write()
		return
	}
	c.Anchored(id, dom.IsBlock(n), write)
}

func (c *converter) element(n *html.Node) {
	inside := func() { c.children(n) }
	switch n.DataAtom {
	case atom.A:
		c.link(n, inside)
	case atom.Img:
		c.image(n)
	case atom.Iframe, atom.Frame, atom.Video, atom.Audio, atom.Embed, atom.Object:
		c.embedded(n)
	case atom.B, atom.Strong:
		c.emphasis("**", inside)
	case atom.I, atom.Em, atom.Var:
		c.emphasis("*", inside)
	case atom.Del, atom.S, atom.Strike:
		c.Marked(markdown.Mark{Open: "~~", Close: "~~"}, inside)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		c.code(n)
	case atom.Br:
		c.Break()
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		c.control(n)
	case atom.Label, atom.Option:
		c.spaced(inside)
	case atom.Form:
		c.Block(func() { c.form(n) })
	case atom.Pre:
		c.Block(func() { c.codeBlock(n) })
	default:
		if !dom.IsUnreadable(n) {
			c.structure(n, inside)
		}
	}
}

// structure writes the elements that shape lines, none of which can do so inside one line.
func (c *converter) structure(n *html.Node, inside func()) {
	switch {
	case dom.Has(n, "aria-checked"):
		c.box(dom.Attr(n, "aria-checked") == "true")
		c.spaced(inside)
	case !dom.IsBlock(n) && dom.IsStyledBlock(n):
		c.EndLine()
		inside()
		c.EndLine()
	case !dom.IsBlock(n):
		inside()
	case c.InLine() && n.DataAtom == atom.Table:
		c.Block(func() { c.innerTable(n) })
	case c.InLine() && n.DataAtom != atom.Ol:
		c.Block(inside)
	case dom.IsHeading(n):
		c.heading(n)
	default:
		c.boxed(n, func() { c.container(n, inside) })
	}
}

func (c *converter) container(n *html.Node, inside func()) {
	switch n.DataAtom {
	case atom.Ul, atom.Ol, atom.Menu:
		c.list(n)
	case atom.Li:
		c.Listed("-", inside)
	case atom.Dt:
		c.term(n)
	case atom.Dd:
		c.Definition(inside)
	case atom.Blockquote:
		c.Block(func() { c.Quoted(inside) })
	case atom.Table:
		c.Block(func() { c.table(n) })
	case atom.Hr:
		c.Block(func() { c.Markup("---") })
	default:
		c.Block(inside)
	}
}
