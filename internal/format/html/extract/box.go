package extract

import (
	"iter"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// A box is an element with the measure of what is still in it.
type box struct {
	amount
	node                          *html.Node
	parent, first, previous, next *box
	isDropped                     bool
	// inTable is set inside a table of data, of which no part is furniture.
	inTable bool
	// hint is kept once it has been worked out.
	hint     hint
	hasHints bool
}

// children yields the boxes in b that have not been dropped.
func (b *box) children() iter.Seq[*box] {
	return func(yield func(*box) bool) {
		for child := b.first; child != nil; child = child.next {
			if !child.isDropped && !yield(child) {
				return
			}
		}
	}
}

// outermost returns the boxes under b that match and lie in no other that does.
func (b *box) outermost(matches func(*box) bool) []*box { return b.appendOutermost(nil, matches) }

func (b *box) appendOutermost(found []*box, matches func(*box) bool) []*box {
	for child := range b.children() {
		if matches(child) {
			found = append(found, child)
		} else {
			found = child.appendOutermost(found, matches)
		}
	}
	return found
}

func (b *box) root() *box {
	for b.parent != nil {
		b = b.parent
	}
	return b
}

// liesIn reports whether b is outer, or is inside it.
func (b *box) liesIn(outer *box) bool {
	for b != nil && b != outer {
		b = b.parent
	}
	return b != nil
}

// within reports whether b lies in an element with one of the tags.
func (b *box) within(tags ...atom.Atom) bool { return dom.Closest(b.node, dom.Is(tags...)) != nil }

// drop leaves b out, and takes its measure from the boxes around it.
func (b *box) drop() {
	gone := b.amount
	gone.buttons = 0 // a box is known by its buttons even after they have gone
	b.isDropped = true
	if gone == (amount{}) {
		return
	}
	for outer := b.parent; outer != nil; outer = outer.parent {
		outer.add(gone, -1)
	}
}

func dropAll(boxes []*box) {
	for _, b := range boxes {
		b.drop()
	}
}

// cut takes the dropped boxes out of the page.
func (b *box) cut() {
	for child := b.first; child != nil; child = child.next {
		switch n := child.node; {
		case !child.isDropped:
			child.cut()
		case dom.IsBlock(n): // empty, it keeps apart the texts on its two sides, and holds a cell's or a number's place
			dom.Empty(n)
			n.Attr = nil
			if n.DataAtom == atom.Hr || n.DataAtom == atom.Tr {
				dom.Detach(n)
			}
		default:
			dom.Detach(n)
		}
	}
}
