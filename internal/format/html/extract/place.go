package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// fewLinks is the most of its text that a part of the content has in links.
const fewLinks = 0.3

// isAmongContent reports whether b stands beside paragraphs or sections. Unless
// the page marks the place as its content, they must come first, and a footer must not come last.
func isAmongContent(b *box) bool {
	isMarked := isInMarkedContent(b)
	if isMarked && b.prose >= muchProse {
		return true
	}
	before, after := b.neighbours(func(s *box) bool {
		isPart := isMarked || s.headings+s.prose > 0 && s.titles == 0
		saysSomething := s.facts > 0 && s.linkShare() < fewLinks
		return isWriting(s) || isPart && saysSomething
	})
	if isMarked {
		return before || after
	}
	return before && (after || b.hints()&footer == 0)
}

func isInMarkedContent(b *box) bool {
	return dom.Closest(b.node, func(n *html.Node) bool { return dom.IsMain(n) || n.DataAtom == atom.Article }) != nil
}

// isWithinText reports whether b stands between paragraphs or sections.
func isWithinText(b *box) bool {
	before, after := b.neighbours(func(s *box) bool { return isFlow(s) && s.sentences > 0 || isSection(s) })
	return before && after
}

// isWriting picks a heading, a paragraph, a list and the like.
func isWriting(b *box) bool {
	isBlock := isFlow(b) || dom.IsHeading(b.node) || b.data > 0
	return isBlock && b.text > 0 && !b.isMostlyLinks()
}

// neighbours reports on which sides of b, or of the wrappers that hold only b, a sibling matches.
func (b *box) neighbours(matches func(*box) bool) (before, after bool) {
	const reach = 50 // keeps a page of many siblings linear
	for b.parent.parent != nil && b.parent.text == b.text {
		b = b.parent
	}
	for s, n := b.previous, 0; s != nil && n < reach && !before; s, n = s.previous, n+1 {
		before = !s.isDropped && matches(s)
	}
	for s, n := b.next, 0; s != nil && n < reach && !after; s, n = s.next, n+1 {
		after = !s.isDropped && matches(s)
	}
	return before, after
}
