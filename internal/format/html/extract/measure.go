package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// An amount measures what lies in an element.
type amount struct {
	// These are bytes. Text has all the others in it. Labels are the links of a few
	// words. Outside links, sentences are the runs of more than a few words, and
	// prose is the long ones. Data is code blocks and tables, and counts as both.
	text, links, labels, sentences, prose, data int
	// These count elements. A title is an h1.
	titles, headings, images, anchors, controls, buttons, mains int
	// facts counts the sentences, numbers, list items and figures outside links.
	facts int
}

func (a *amount) add(b amount, sign int) {
	a.text += sign * b.text
	a.links += sign * b.links
	a.labels += sign * b.labels
	a.sentences += sign * b.sentences
	a.prose += sign * b.prose
	a.data += sign * b.data
	a.titles += sign * b.titles
	a.headings += sign * b.headings
	a.images += sign * b.images
	a.anchors += sign * b.anchors
	a.controls += sign * b.controls
	a.buttons += sign * b.buttons
	a.mains += sign * b.mains
	a.facts += sign * b.facts
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func (a *amount) besideLinks() int     { return a.text - a.links }
func (a *amount) besideLabels() int    { return a.text - a.labels }
func (a *amount) linkShare() float64   { return share(a.links, a.text) }
func (a *amount) isMostlyLinks() bool  { return a.linkShare() > 0.5 }
func (a *amount) isMostlyLabels() bool { return 2*a.labels > a.text }
func (a *amount) isMostlyProse() bool  { return share(a.prose, a.text) > 0.7 }

const shortSentence, shortParagraph = 35, 130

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
	var last *box
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch c.Type {
		case html.TextNode:
			m.addText(b, c.Data, inLink)
		case html.ElementNode:
			if dom.IsBlock(c) {
				m.endRun(b)
			}
			child := m.box(c, inLink)
			child.parent, child.previous = b, last
			if last == nil {
				b.first = child
			} else {
				last.next = child
			}
			last = child
			b.add(child.amount, 1)
		}
	}
	if dom.IsBlock(n) {
		m.endRun(b)
	}
	b.classify()
	return b
}

// classify counts what b itself is, once its inside has been measured.
func (b *box) classify() {
	switch b.node.DataAtom {
	case atom.Pre:
		b.links, b.labels = 0, 0
		b.markData()
	case atom.Table:
		if isData(b.node) {
			b.markData()
		}
	case atom.A:
		if b.text < shortSentence {
			b.labels = b.links
		}
	case atom.Img:
		if strings.Contains(dom.FirstAttr(b.node, "alt"), " ") && !b.within(atom.A, atom.Button) { // an icon has a name, and a figure a description
			b.facts++
		}
	case atom.Li, atom.Dd, atom.Td, atom.Figure, atom.Figcaption, atom.Blockquote:
		isPicture := b.images > 0 && b.anchors == 0
		hasWords := b.text > 0 && !b.isMostlyLinks()
		if (isPicture || hasWords) && b.buttons == 0 {
			b.facts++
		}
	}
}

func (m *measurer) addText(b *box, text string, inLink bool) {
	size := sizeOf(text)
	b.text, m.run.text = b.text+size, m.run.text+size
	if inLink {
		b.links, m.run.links = b.links+size, m.run.links+size
	} else if size > 0 && strings.ContainsAny(text, "0123456789.") {
		b.facts++
	}
}

// endRun credits the run of text to the box that it ends in.
func (m *measurer) endRun(b *box) {
	if words := m.run.text - m.run.links; words >= shortSentence && !m.run.isMostlyLinks() {
		b.sentences += words
		b.facts++
		if words >= shortParagraph {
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
	if n.DataAtom == atom.Th {
		return dom.Next(n) != nil && !dom.Has(n, "width")
	}
	return n.DataAtom == atom.Thead
}

func count(n *html.Node) (a amount) {
	switch n.DataAtom {
	case atom.H1:
		a.headings = 1
		if dom.HasText(n, 1) && !dom.IsHidden(n) {
			a.titles = 1
		}
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		a.headings = 1
	case atom.Button:
		a.buttons = 1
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
	afterWord := 0
	for i := range len(text) {
		inWord := 0
		if text[i] > ' ' {
			inWord = 1
		}
		size += inWord | afterWord
		afterWord = inWord
	}
	return size
}
