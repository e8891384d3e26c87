package extract

import (
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// densest returns the innermost box that has most of core's prose, and of its text outside links.
// Only in an article may it lie apart from the title.
func densest(core *box, kind pageKind) *box {
	const ofProse, ofText = 0.7, 0.6
	for inner := core; ; {
		var best *box
		for child := range inner.children() {
			if share(child.prose, core.prose) >= ofProse && share(child.besideLinks(), core.besideLinks()) >= ofText {
				best = child
			}
		}
		if best == nil || isPartOfText(best, kind) {
			return inner
		}
		if kind != article && best.titles < inner.titles {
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
	isDistinctive := class != "" || b.node.DataAtom != atom.Div
	for sibling := range b.parent.children() {
		isAlike := isDistinctive && sibling.node.Data == b.node.Data && dom.Attr(sibling.node, "class") == class
		// The rows of an article's layout are alike too.
		saysMore := sibling.isMostlyProse() || kind != article && sibling.text > 0
		isParagraph := isFlow(sibling) && sibling.prose > 0
		continues := isAlike && saysMore || isParagraph
		if sibling != b && continues {
			return true
		}
	}
	return false
}

// isFlow picks the elements that authors write texts in.
func isFlow(b *box) bool {
	return dom.Is(atom.P, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dd, atom.Blockquote, atom.Pre)(b.node)
}

// narrowToMain drops what lies outside the main landmark, but for the title, and
// for the sections and long texts of a page that is no article.
func narrowToMain(root, main *box, kind pageKind) {
	narrow(root, main, func(b *box, _ bool) bool {
		isLongText := b.prose >= muchProse && b.isMostlyProse()
		return kind != article && (isSection(b) || isLongText)
	})
}

// narrowToText drops what lies in core and outside its text, but for the title,
// the lead, sections, code and data. An article also loses the teasers in its text. Another
// page keeps its replies, its forms, and each part with few links.
func narrowToText(core *box, kind pageKind) {
	text := densest(core, kind)
	if kind != article && !text.isMostlyProse() {
		return
	}
	narrow(core, text, func(b *box, followsTitle bool) bool {
		isLead := followsTitle && isPlainProse(b)
		isData := b.data > 0 && dom.Is(atom.Pre, atom.Table)(b.node)
		if isData || dom.IsMain(b.node) || isLead {
			return true
		}
		if kind == article {
			return isSection(b) && b.images == 0
		}
		isPart := b.headings+b.facts > 0 && b.linkShare() < fewLinks
		return isPart || isReply(b) || b.node.DataAtom == atom.Form
	})
	if kind == article && 2*text.prose > text.text {
		dropFurniture(text, text, isTeaser)
	}
}

// isSection picks a heading with sentences. A brief one must lie in the content, and have no link.
func isSection(b *box) bool {
	const someSentences, nextToNone = 300, 0.1
	isBrief := b.sentences > 0 && b.anchors+b.buttons == 0 && isInMarkedContent(b)
	isLong := b.sentences >= someSentences && b.linkShare() < nextToNone
	isTitled := b.headings > 0 && !dom.IsHeading(b.node)
	isText := isBrief || isLong
	return isTitled && isText && b.controls == 0
}

func isPlainProse(b *box) bool {
	return b.isMostlyProse() && b.titles+b.images == 0 && !b.within(atom.Figure)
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
			followsTitle = isBefore && (followsTitle || mayBeTitle)
			hasTitle = hasTitle || mayBeTitle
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
