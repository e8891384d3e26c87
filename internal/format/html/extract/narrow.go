package extract

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// densest returns the innermost box that has most of core's prose and text.
// Only in an article may it lie apart from the title.
func densest(core *box, kind pageKind) *box {
	const ofProse, ofText = 0.7, 0.5
	for inner := core; ; {
		var best *box
		for child := range inner.children() {
			if share(child.prose, core.prose) >= ofProse && share(child.text, core.text) >= ofText {
				best = child
			}
		}
		if best == nil || isPartOfText(best, kind) || kind != article && best.titles < inner.titles {
			return inner
		}
		inner = best
	}
}

// isPartOfText reports whether b is a piece of a text, or one of a series, and so no container of the whole.
func isPartOfText(b *box, kind pageKind) bool {
	if b.inTable || isFlow(b) || b.data == b.prose {
		return true
	}
	class := dom.Attr(b.node, "class")
	for sibling := range b.parent.children() {
		isAlike := sibling.node.Data == b.node.Data && dom.Attr(sibling.node, "class") == class && (class != "" || b.node.DataAtom != atom.Div)
		// The rows of an article's layout are alike too.
		continues := isAlike && sibling.text > 0 && (kind != article || sibling.isMostlyProse())
		if sibling != b && (continues || isFlow(sibling) && sibling.sentences > 0) {
			return true
		}
	}
	return false
}

// isFlow picks the elements that authors write texts in.
func isFlow(b *box) bool {
	return dom.Is(atom.P, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dd, atom.Blockquote, atom.Pre)(b.node)
}

// narrowToMain drops what lies outside the main landmark, but for the title and the replies.
func narrowToMain(root, main *box, kind pageKind) {
	narrow(root, main, func(b *box, _ bool) bool { return kind != article && isReply(b) })
}

// narrowToText drops what lies in core and outside its text, but for the title,
// the lead, code and data. A page that is no article also keeps its replies, its
// forms, and each part that has a heading and few links.
func narrowToText(core, text *box, kind pageKind) {
	const fewLinks = 0.3
	narrow(core, text, func(b *box, followsTitle bool) bool {
		isLead := followsTitle && b.isMostlyProse() && b.titles == 0 && b.images == 0 && !b.within(atom.Figure)
		if isLead || b.data > 0 && (b.node.DataAtom == atom.Pre || b.node.DataAtom == atom.Table) || dom.IsMain(b.node) {
			return true
		}
		return kind != article && (isReply(b) || b.node.DataAtom == atom.Form || b.headings > 0 && b.linkShare() < fewLinks)
	})
}

// narrow drops what lies in outer and beside inner. It keeps the nearest title
// before inner, if inner has none, and the boxes that are wanted.
func narrow(outer, inner *box, isWanted func(b *box, followsTitle bool) bool) {
	needsTitle := inner.titles == 0 && outer.titles > 0
	for b := inner; b != outer; b = b.parent {
		// If no sibling has the title, it lies further out and so before them all.
		isBefore, followsTitle := true, needsTitle && b.parent.titles == 0
		hasTitle := false
		for sibling := range b.parent.children() {
			if sibling == b {
				isBefore = false
				continue
			}
			mayBeTitle := needsTitle && isBefore && sibling.titles > 0
			followsTitle, hasTitle = isBefore && (followsTitle || mayBeTitle), hasTitle || mayBeTitle
			keepOnly(sibling, func(b *box) bool { return mayBeTitle && b.node.DataAtom == atom.H1 || isWanted(b, followsTitle) })
		}
		needsTitle = needsTitle && !hasTitle
	}
}

// keepOnly drops all of b but the parts that are wanted.
func keepOnly(b *box, isWanted func(*box) bool) (keptAny bool) {
	if isWanted(b) {
		return true
	}
	for child := range b.children() {
		keptAny = keepOnly(child, isWanted) || keptAny
	}
	if !keptAny {
		b.drop()
	}
	return keptAny
}
