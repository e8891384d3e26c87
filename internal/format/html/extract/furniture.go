package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// isConcealed picks what is hidden, and too slight to be content.
func isConcealed(b *box) bool {
	n := b.node
	if len(n.Attr) == 0 || b.prose > 0 || b.text-b.links >= littleText {
		return false
	}
	if dom.IsHidden(n) {
		before := dom.Previous(n)
		mayOpen := dom.Is(atom.Dd, atom.Tr, atom.Td, atom.Th)(n) || dom.IsBlock(n) && before != nil && dom.IsHeading(before)
		return !mayOpen
	}
	// In a table, what is hidden from screen readers may be all that a cell says.
	return dom.Attr(n, "aria-hidden") == "true" && !b.inTable && b.titles+b.controls == 0 && b.sentences == 0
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
	case n.DataAtom == atom.Button || role == "button":
		return isMereButton(b)
	case n.DataAtom == atom.Header || n.DataAtom == atom.Footer || role == "banner" || role == "contentinfo":
		return isOfPage(n)
	case n.DataAtom == atom.Aside || role == "complementary":
		isNote := dom.HasToken(n, "role", "note", "doc-footnote") || dom.ClassHasWord(n, "footnote", "quote", "note")
		return !isNote && (b.isMostlyLinks() && b.anchors > 1 || isOfPage(n))
	}
	return false
}

// isMereButton picks a button whose label says only what it does.
func isMereButton(b *box) bool {
	const longLabel = 60
	n := b.node
	holdsState := dom.Has(n, "aria-checked") || dom.Has(n, "disabled") || dom.Attr(n, "role") == "tab"
	return b.text < longLabel && b.headings == 0 && !holdsState && !dom.IsOpener(n) && !dom.IsHeading(n.Parent) && !dom.IsSubmit(n) && !b.within(atom.Dt, atom.P)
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
	return core.prose >= muchProse && (kind == article || b.controls == 1 && dom.First(b.node, asksForEmail) != nil)
}

func isSearchBox(n *html.Node) bool {
	return n.DataAtom == atom.Input && (dom.InputType(n) == "search" || dom.HasToken(n, "name", "q", "s", "search", "query", "keywords"))
}

// isTeaser picks a block of links that is no part of an article's text, as a plain list of links is.
func isTeaser(b *box) bool {
	if !dom.IsBlock(b.node) || dom.IsHeading(b.node) || isFlow(b) || !b.isMostlyLinks() || b.prose > 0 {
		return false
	}
	return (b.images > 0 || dom.First(b.node, dom.Is(atom.Li, atom.Dt, atom.Td, atom.Code)) == nil) && b.anchors > 1 && !b.within(atom.Li, atom.Dl, atom.Td)
}
