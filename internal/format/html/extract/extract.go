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
	// muchProse is enough to say where on a page its text lies.
	muchProse = 500
)

// Prune removes from a page what surrounds its main content, and returns how
// many bytes of sentences went with that.
func Prune(page *html.Node) (lost int) {
	body := dom.First(page, dom.Is(atom.Body))
	if body == nil {
		return 0
	}
	root, kind := measure(body), kindOf(page)
	before := root.sentences

	dropAll(root.outermost(isConcealed))
	core := trustedMain(root, kind)
	narrowToMain(root, core, kind)
	dropFurniture(core, isLandmark)
	dropFurniture(core, func(b *box) bool { return isNamedFurniture(b, kind) })
	dropFurniture(core, func(b *box) bool { return isSideForm(b, core, kind) })
	if kind == article {
		dropComments(core)
	}
	if kind == article && core.prose >= muchProse {
		dropFurniture(core, isArticleExtra)
	}
	if kind != manual && core.prose >= muchProse {
		text := densest(core, kind)
		narrowToText(core, text, kind)
		if kind == article && 2*text.prose > text.text {
			dropFurniture(text, isTeaser)
		}
	}

	if root.text == 0 && root.controls == 0 { // the furniture is all that there is
		return 0
	}
	root.cut()
	return before - root.sentences
}

// trustedMain returns the page's main landmark if it has one that is more than a token, and else root.
func trustedMain(root *box, kind pageKind) *box {
	mains := root.outermost(func(b *box) bool { return dom.IsMain(b.node) && b.text+b.controls > 0 })
	if len(mains) != 1 {
		return root
	}
	main, outside := mains[0], root.sentences
	for _, b := range root.outermost(func(b *box) bool { return b == main || b.mains == 0 && (isLandmark(b) || isNamedFurniture(b, kind)) }) {
		outside -= b.sentences
	}
	if isToken := main.text < littleText && main.titles < root.titles; outside > 2*main.text && (isToken || outside > littleText) {
		return root
	}
	return main
}

// dropFurniture drops what a test picks from core, but for what holds a title,
// code, data or much of the prose, whatever it is called.
func dropFurniture(core *box, isFurniture func(*box) bool) {
	const mostOfProse, longIntroduction = 0.5, 1000
	found := core.outermost(func(b *box) bool {
		isSlight := share(b.prose, core.prose) < mostOfProse || b.prose < muchProse
		return b.titles == 0 && b.mains == 0 && b.data == 0 && !b.inTable && isSlight && isFurniture(b)
	})
	rest := core.text
	for _, b := range found {
		rest -= b.text
	}
	for _, b := range found {
		// On an index page the navigation is the content.
		isIndex := dom.IsMain(core.node) && b.text > rest && rest < longIntroduction && b.anchors > 1 || b.text >= littleText && rest < littleText && core.controls == b.controls
		if !isIndex {
			b.drop()
		}
	}
}

// dropComments leaves out an article's comments, unless there is little else.
func dropComments(core *box) {
	comments := core.outermost(func(b *box) bool { return b.titles == 0 && b.mains == 0 && b.hints()&comment != 0 })
	rest := core.sentences
	for _, b := range comments {
		rest -= b.sentences
	}
	if rest >= muchProse {
		dropAll(comments)
	}
}
