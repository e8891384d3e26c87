// Package extract finds what a page is about. When in doubt it keeps: a menu
// costs tokens, and lost content costs the answer.
package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

const (
	// littleText is less than any real page has.
	littleText = 200
	// muchProse is enough to say where on a page its text lies, and too much to leave out in silence.
	muchProse = 500
)

// Prune removes from a rewritten page what surrounds its main content. It returns
// how many bytes of text went, or 0 if they were too few to be worth telling.
// Menus do not count.
func Prune(page *html.Node) (lost int) {
	body := dom.First(page, dom.Is(atom.Body))
	if body == nil {
		return 0
	}
	root, kind := measure(body), kindOf(page)
	whole := root.text

	core := trustedMain(root, kind)
	landmarks := dropFurniture(root, core, isLandmark)
	proseInDoubt := root.prose
	dropAll(root.outermost(isBriefAndHidden))
	named := dropFurniture(root, core, func(b *box) bool { return isSideForm(b, core, kind) || isNamedFurniture(b, kind) })
	narrowToMain(root, core, kind)
	if kind == article && !dropComments(core) {
		kind = thread
	}
	if kind != manual && core.prose >= muchProse {
		narrowToText(core, kind)
	}

	if root.text == 0 && root.controls == 0 { // the furniture is all that there is
		return 0
	}
	root.cut()
	lost = whole - root.text - landmarks.links - named.labels
	if !isWorthTelling(lost, root.text) && proseInDoubt-root.prose < muchProse {
		return 0
	}
	return lost
}

// isWorthTelling reports whether what was lost could be a real part of the content. Nearly every page loses a footer.
func isWorthTelling(lost, kept int) bool {
	const notableShare = 0.25
	return lost >= littleText && share(lost, kept) >= notableShare
}

// trustedMain returns the page's main landmark if it has one that is more than a token, and else root.
func trustedMain(root *box, kind pageKind) *box {
	mains := root.outermost(func(b *box) bool { return dom.IsMain(b.node) && b.text+b.controls > 0 })
	if len(mains) != 1 {
		return root
	}
	main, outside := mains[0], root.sentences-mains[0].sentences
	isAround := func(b *box) bool { return b.mains == 0 && (isLandmark(b) || isNamedFurniture(b, kind)) }
	for _, b := range root.outermost(func(b *box) bool { return b == main || isAround(b) }) {
		if b != main {
			outside -= b.sentences
		}
	}
	isToken := main.text < littleText && main.titles < root.titles
	if outside > 2*main.text && (isToken || outside > littleText) {
		return root
	}
	return main
}

// dropFurniture drops what a test picks from within, but for what is essential
// to core, whatever it is called. It returns the measure of what went.
func dropFurniture(within, core *box, isFurniture func(*box) bool) (gone amount) {
	found := within.outermost(func(b *box) bool { return !isEssential(b, core) && isFurniture(b) })
	rest := core.text
	for _, b := range found {
		if b.liesIn(core) {
			rest -= b.text
		}
	}
	for _, b := range found {
		if !b.liesIn(core) || !isIndex(b, core, rest) {
			gone.add(b.amount, 1)
			b.drop()
		}
	}
	return gone
}

// isEssential reports whether b holds the title, code, data or most of core's prose.
func isEssential(b, core *box) bool {
	if b.titles+b.mains+b.data > 0 || b.inTable {
		return true
	}
	return b.prose >= muchProse && 2*b.prose >= core.prose && b.liesIn(core)
}

// isIndex reports whether navigation is the content, since so little else would remain.
func isIndex(b, core *box, rest int) bool {
	const longIntroduction = 1000
	outweighs := b.anchors > 1 && b.text > rest && rest < longIntroduction
	isAll := b.text >= littleText && rest < littleText && core.controls == b.controls
	isListing := b.besideLabels() > 2*rest && !isLandmark(b)
	mayBeIndex := dom.IsMain(core.node) || isListing
	return isAll || outweighs && mayBeIndex
}

// dropComments leaves out an article's comments. It reports false if they dwarf
// a short text, as the replies to a question do.
func dropComments(core *box) (isArticle bool) {
	comments := core.outermost(func(b *box) bool {
		return b.hints()&comment != 0 && b.titles+b.mains == 0 && !isWithinText(b)
	})
	rest := core.sentences
	for _, b := range comments {
		rest -= b.sentences
	}
	const shortText = 2000
	if rest < shortText && 4*rest < core.sentences {
		return false
	}
	dropAll(comments)
	return true
}
