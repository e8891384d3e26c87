package extract

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// isBriefAndHidden picks short hidden text, but for an answer, a row or a cell that a script may show.
func isBriefAndHidden(b *box) bool {
	n := b.node
	if !dom.IsHidden(n) {
		return isOrnate(b)
	}
	if b.prose > 0 || b.text >= littleText {
		return false
	}
	before := dom.Previous(n)
	isAnswer := dom.IsBlock(n) && before != nil && dom.HeadingLevel(before) > 1
	return !isAnswer && !dom.Is(atom.Dd, atom.Tr, atom.Td, atom.Th)(n)
}

// isOrnate picks a word or two that screen readers are spared: the name of an
// icon, or a number that is also written plainly beside it.
func isOrnate(b *box) bool {
	isBrief := b.text > 0 && b.text < shortSentence && !b.inTable
	if !isBrief || dom.Attr(b.node, "aria-hidden") != "true" || dom.IsBlock(b.node) {
		return false
	}
	digits := digitsOf(b.node)
	isRead := func(n *html.Node) bool { return n != nil && !dom.IsHidden(n) && !dom.Has(n, "aria-hidden") }
	for _, twin := range []*html.Node{dom.Previous(b.node), dom.Next(b.node)} {
		if isRead(twin) && !dom.HasText(twin, shortSentence) && digitsOf(twin) == digits {
			return true
		}
	}
	return digits == "" && b.facts+b.images == 0
}

func digitsOf(n *html.Node) string {
	return strings.Join(strings.FieldsFunc(dom.Text(n), func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

var furnitureRoles = []string{"navigation", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "tooltip"}

// isLandmark picks what its tag or its role calls furniture.
func isLandmark(b *box) bool {
	n := b.node
	switch role := dom.Attr(n, "role"); {
	case slices.Contains(furnitureRoles, role) || dom.Is(atom.Nav, atom.Dialog, atom.Search)(n):
		return true
	case n.DataAtom == atom.Noscript:
		return b.text < littleText && strings.Contains(strings.ToLower(dom.Text(n)), "javascript")
	case n.DataAtom == atom.Button || role == "button" || isCallToAction(b):
		return isMereButton(b)
	case dom.Is(atom.Header, atom.Footer)(n) || role == "banner" || role == "contentinfo":
		return isOfPage(n)
	case n.DataAtom == atom.Aside || role == "complementary":
		isNote := dom.HasToken(n, "role", "note", "doc-footnote") || dom.ClassHasWord(n, "footnote", "quote", "note")
		isMenu := b.linkShare() > fewLinks && b.anchors > 1
		return !isNote && (isMenu || isOfPage(n))
	}
	return false
}

// isMereButton picks a button whose label says only what it does.
func isMereButton(b *box) bool {
	const longLabel = 60
	n := b.node
	holdsState := dom.Has(n, "aria-checked") || dom.Has(n, "disabled") || dom.Attr(n, "role") == "tab"
	if b.text >= longLabel || holdsState || dom.IsSubmit(n) {
		return false
	}
	isTitle := b.headings > 0 || dom.IsHeading(n.Parent) || dom.IsOpener(n)
	return !isTitle && !b.within(atom.Dt, atom.P)
}

// isCallToAction picks a link that is styled as a button on a page of prose, unless it gives a file.
func isCallToAction(b *box) bool {
	n := b.node
	if n.DataAtom != atom.A || !dom.ClassHasWord(n, "btn", "button") || b.root().prose < muchProse {
		return false
	}
	address, _, _ := strings.Cut(dom.Attr(n, "href"), "?")
	isPage := slices.Contains([]string{"", ".html", ".htm", ".php", ".aspx"}, path.Ext(address))
	return isPage && !strings.Contains(strings.ToLower(dom.Text(n)), "download")
}

// isOfPage reports whether a header, a footer or an aside belongs to the page, and not to a part of its content.
func isOfPage(n *html.Node) bool {
	return dom.Closest(n, func(n *html.Node) bool {
		return dom.Is(atom.Article, atom.Section, atom.Blockquote)(n) || dom.IsMain(n)
	}) == nil
}

// isSideForm picks a search box, and a sign-up on a page that is about something else.
func isSideForm(b, core *box, kind pageKind) bool {
	const fewControls = 2
	switch {
	case b.node.DataAtom == atom.Input:
		return isSearchBox(b.node) && !b.within(atom.Form)
	case b.node.DataAtom != atom.Form || b.prose > littleText || b.controls > fewControls:
		return false
	case dom.First(b.node, isSearchBox) != nil:
		return core.text > b.text || core.controls > b.controls
	}
	asksForEmail := func(n *html.Node) bool { return dom.InputType(n) == "email" && dom.Attr(n, "value") == "" }
	isSignUp := b.controls == 1 && dom.First(b.node, asksForEmail) != nil
	return core.prose >= muchProse && (kind == article || isSignUp)
}

func isSearchBox(n *html.Node) bool {
	return n.DataAtom == atom.Input && (dom.InputType(n) == "search" || dom.HasToken(n, "name", "q", "s", "search", "query", "keywords"))
}

// isTeaser picks a block of links with pictures or headings, which is no part of an article's text.
func isTeaser(b *box) bool {
	isContainer := dom.IsBlock(b.node) && !dom.IsHeading(b.node) && !isFlow(b)
	isLinks := b.anchors > 1 && b.isMostlyLinks() && b.prose == 0
	if !isContainer || !isLinks || b.within(atom.Li, atom.Dl, atom.Td) {
		return false
	}
	return b.images+b.headings > 0
}
