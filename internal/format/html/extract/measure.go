package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// An amount measures what lies in an element.
type amount struct {
	// These are bytes. Text has all the others in it. Outside links, sentences
	// are the runs of more than a few words, and prose is the long ones. Data is
	// code blocks and tables, and counts as both.
	text, links, sentences, prose, data int
	// These count elements. A title is an h1.
	titles, headings, images, anchors, controls, mains int
}

func (a *amount) add(b amount, sign int) {
	a.text += sign * b.text
	a.links += sign * b.links
	a.sentences += sign * b.sentences
	a.prose += sign * b.prose
	a.data += sign * b.data
	a.titles += sign * b.titles
	a.headings += sign * b.headings
	a.images += sign * b.images
	a.anchors += sign * b.anchors
	a.controls += sign * b.controls
	a.mains += sign * b.mains
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func (a *amount) linkShare() float64  { return share(a.links, a.text) }
func (a *amount) isMostlyLinks() bool { return a.linkShare() > 0.5 }
func (a *amount) isMostlyProse() bool { return share(a.prose, a.text) > 0.7 }

// A measurer builds boxes, and follows the run of text that goes on between two blocks.
type measurer struct {
	run amount
}

func measure(body *html.Node) *box { return new(measurer).box(body, false) }

func (m *measurer) box(n *html.Node, inLink bool) *box {
	b := &box{node: n, amount: count(n)}
	if dom.IsUnreadable(n) {
		return b
	}
	inLink = inLink || b.anchors > 0
	last := &b.first
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			m.addText(b, sizeOf(c.Data), inLink)
		case html.ElementNode:
			if dom.IsBlock(c) {
				m.endRun(b)
			}
			child := m.box(c, inLink)
			child.parent, *last, last = b, child, &child.next
			b.add(child.amount, 1)
		}
	}
	if dom.IsBlock(n) {
		m.endRun(b)
	}
	switch {
	case n.DataAtom == atom.Pre:
		b.links = 0
		b.markData()
	case n.DataAtom == atom.Table && isData(n):
		b.markData()
	}
	return b
}

func (m *measurer) addText(b *box, size int, inLink bool) {
	b.text, m.run.text = b.text+size, m.run.text+size
	if inLink {
		b.links, m.run.links = b.links+size, m.run.links+size
	}
}

// endRun credits the run of text to the box that it ends in.
func (m *measurer) endRun(b *box) {
	const shortSentence, shortParagraph = 35, 130
	if words := m.run.text - m.run.links; words >= shortSentence && !m.run.isMostlyLinks() {
		if b.sentences += words; words >= shortParagraph {
			b.prose += words
		}
	}
	m.run.text, m.run.links = 0, 0
}

func (b *box) markData() {
	b.data = b.text - b.links
	b.sentences, b.prose = b.data, b.data
	b.markInTable()
}

func (b *box) markInTable() {
	for child := range b.children() {
		child.inTable = true
		child.markInTable()
	}
}

// isData tells a table of data from one that lays out a page.
func isData(table *html.Node) bool {
	return dom.First(table, dom.Is(atom.Table, atom.H1, atom.Nav)) == nil && dom.First(table, isColumnHeader) != nil
}

// isColumnHeader leaves out the th that spans a bar of links as its title.
func isColumnHeader(n *html.Node) bool {
	return n.DataAtom == atom.Th && dom.Next(n) != nil && !dom.Has(n, "width") || n.DataAtom == atom.Thead
}

func count(n *html.Node) (a amount) {
	switch n.DataAtom {
	case atom.H1:
		a.headings = 1
		if dom.HasText(n, 1) {
			a.titles = 1
		}
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		a.headings = 1
	case atom.Img:
		a.images = 1
	case atom.A:
		if dom.Has(n, "href") {
			a.anchors = 1
		}
	case atom.Input, atom.Select, atom.Textarea:
		if kind := dom.InputType(n); kind != "hidden" && kind != "submit" {
			a.controls = 1
		}
	}
	if dom.IsMain(n) {
		a.mains = 1
	}
	return a
}

// sizeOf returns the size of text with one space between its words.
func sizeOf(text string) (size int) {
	for i := range len(text) {
		if text[i] > ' ' || i > 0 && text[i-1] > ' ' {
			size++
		}
	}
	return size
}
