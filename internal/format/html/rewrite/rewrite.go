// Package rewrite respells the idioms of the web as plain HTML, so that what
// styles and scripts would show can be read from tags and text alone.
package rewrite

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/html/formula"
)

// Page rewrites a page in place. An element that carries content stays the same
// node, so one that was picked before can still be shown. Afterwards the hidden
// attribute marks what a reader can neither see nor open, unless the page's
// style sheets were too large to apply in full, which is reported.
func Page(page *html.Node) (isStyled bool) {
	found := survey(page)
	for _, root := range found.shadowRoots {
		attachShadow(root)
	}
	for _, segment := range found.segments {
		placeSegment(segment, found.ids)
	}
	labelTabs(page, found)
	isStyled = applyStyles(page, found)
	rewriter{}.children(page)
	return isStyled
}

// An inventory lists the elements whose meaning reaches elsewhere in the page.
type inventory struct {
	ids                                                 map[string]*html.Node
	shadowRoots, segments, sheets, tabs, openers, mains []*html.Node
}

func survey(page *html.Node) *inventory {
	found := &inventory{ids: map[string]*html.Node{}}
	isHost := map[*html.Node]bool{}
	for n := range dom.All(page) {
		if id := dom.Attr(n, "id"); id != "" && found.ids[id] == nil {
			found.ids[id] = n
		}
		switch {
		case n.DataAtom == atom.Style:
			found.sheets = append(found.sheets, n)
		case dom.IsMain(n):
			found.mains = append(found.mains, n)
		case len(n.Attr) == 0:
		case isShadowRoot(n) && !isHost[n.Parent]: // only a host's first counts
			found.shadowRoots, isHost[n.Parent] = append(found.shadowRoots, n), true
		case isSegment(n):
			found.segments = append(found.segments, n)
		case isTab(n):
			found.tabs = append(found.tabs, n)
		case targetOf(n) != "" && !dom.Has(n, "aria-haspopup"):
			found.openers = append(found.openers, n)
		}
	}
	return found
}

// maxIconLabel is the most that an icon can show. A reader does not see a longer label.
const maxIconLabel = 80

// A rewriter makes the changes that each concern one element.
type rewriter struct {
	// These are set inside a table's cell, a link or a button, and a code block.
	inCell, inControl, inPre bool
}

func (r rewriter) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if dom.IsElement(n) {
			r.element(n)
		}
	}
}

func (r rewriter) element(n *html.Node) {
	if isOrnament(n) {
		dom.Empty(n)
		return
	}
	if text := formula.Read(n); text != "" {
		setFormula(n, text)
		return
	}
	if label := r.iconLabel(n); label != "" && !isCaptioned(n, label) {
		dom.Rename(n, atom.Span)
		dom.RemoveAttrs(n, "aria-hidden")
		dom.SetText(n, " "+label+" ")
		if len(label) > maxIconLabel {
			hide(n)
		}
		return
	}
	unmaskEmail(n)
	spellRole(n)
	switch n.DataAtom {
	case atom.Td, atom.Th:
		r.inCell = true
	case atom.A, atom.Button:
		r.inControl = true
	case atom.Table:
		moveFooterLast(n)
		joinSourceTable(n)
	case atom.Iframe:
		inlineFrame(n)
	}
	if dom.IsUnreadable(n) {
		return
	}
	if !r.inPre && isCodeBlock(n) {
		dom.Rename(n, atom.Pre)
	}
	if n.DataAtom == atom.Pre && !r.inPre {
		r.inPre = true
		removeLineNumbers(n)
	}
	r.children(n)
	spellOut(n)
}

func setFormula(n *html.Node, text string) {
	tag := atom.Span
	if dom.IsBlock(n) {
		tag = n.DataAtom
	} else if strings.HasPrefix(text, "$$") {
		tag = atom.Div
	}
	dom.Rename(n, tag)
	dom.RemoveAttrs(n, "class", "style", "aria-hidden")
	dom.SetText(n, text)
}

// isOrnament picks what generators add to a text, and no view of it wants.
func isOrnament(n *html.Node) bool {
	if dom.HasClass(n, "linenos", "lineno") {
		return isNumbers(dom.Text(n)) // numbered code has these classes too
	}
	return isPermalink(n) || dom.HasClass(n, "mw-editsection") || formula.IsPreview(n)
}

// isPermalink recognises the ¶ or # that generators put beside a heading.
func isPermalink(link *html.Node) bool {
	if link.DataAtom != atom.A || !strings.Contains(dom.Attr(link, "href"), "#") {
		return false
	}
	return dom.First(link, func(n *html.Node) bool {
		isSign := strings.Trim(n.Data, "¶§#🔗\u200b \n\t") == "" || n.Parent.Namespace == "svg"
		return n.DataAtom == atom.Img || n.Type == html.TextNode && !isSign
	}) == nil
}
