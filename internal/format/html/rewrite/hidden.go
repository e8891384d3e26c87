package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// A styler respells styles as plain HTML. When it is done, an element has the
// hidden attribute only if a reader can neither see nor open it.
type styler struct {
	sheets *cascade
	// opened has the elements that a control or a tab names as its target.
	opened map[*html.Node]bool
	// whole has the elements that hold the whole page, which a script is sure to show.
	whole map[*html.Node]bool
}

// applyStyles reports whether it applied all of the page's style sheets.
func applyStyles(page *html.Node, found *inventory) (isComplete bool) {
	st := &styler{opened: map[*html.Node]bool{}, whole: wholePage(page, found.mains)}
	for _, opener := range found.openers {
		for id := range strings.FieldsSeq(targetOf(opener)) {
			st.opened[found.ids[id]] = true
		}
	}
	sheets := slices.DeleteFunc(found.sheets, func(n *html.Node) bool { return dom.Closest(n, dom.Is(atom.Template)) != nil })
	st.sheets = newCascade(page, sheets)
	st.children(page, ink{})
	return !st.sheets.isSpent()
}

// targetOf returns the ids of what a control opens.
func targetOf(n *html.Node) string {
	for _, a := range n.Attr {
		switch a.Key {
		case "aria-controls", "popovertarget":
			return a.Val
		case "data-target", "data-bs-target":
			return strings.TrimPrefix(a.Val, "#")
		}
	}
	if id, isLocal := strings.CutPrefix(dom.Attr(n, "href"), "#"); isLocal {
		return id
	}
	return ""
}

// element styles n and all that is in it, and reports whether it has text in an ink that shows.
func (st *styler) element(n *html.Node, letters ink) (shows bool) {
	var s style
	isHidden := false
	rules := st.sheets.matching(nil, st.sheets.telling, n)
	s.read(n, rules)
	if letters.isUnseen() || s.isSet && s.isTelling() {
		s.read(n, st.sheets.matching(rules, st.sheets.others, n))
		letters, isHidden = st.judge(n, &s, letters)
	}
	dom.RemoveAttrs(n, "hidden")
	if !dom.IsUnreadable(n) {
		shows = st.children(n, letters)
	}
	switch {
	case isHidden:
		hide(n)
	case !letters.isUnseen():
	case !shows && dom.HasText(n, 1) && dom.First(n, dom.Is(atom.Img)) == nil:
		hide(n)
	default:
		hideOwnText(n)
	}
	if s.isSet {
		layOut(n, &s)
	}
	if isFormerPrice(n) {
		strike(n)
	}
	return shows && !isHidden
}

func (st *styler) children(parent *html.Node, letters ink) (shows bool) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if dom.IsElement(n) {
			shows = st.element(n, letters) || shows
		} else if !shows && !letters.isUnseen() {
			shows = dom.HasWords(n)
		}
	}
	return shows
}

// judge returns the ink of n, and whether its style hides all of it.
func (st *styler) judge(n *html.Node, s *style, inherited ink) (letters ink, isHidden bool) {
	letters = inherited.under(s)
	isShut := s.isShut() || letters.isInvisible && !inherited.isInvisible
	switch {
	case st.whole[n] || dom.Is(atom.Input, atom.Select, atom.Textarea)(n): // a styled control hides the real one
		return ink{}, false
	case s.isOutOfSight():
		return letters, !standsForPicture(n)
	case isShut && (st.canBeOpened(n) || isAnimated(n, s)):
		letters.isInvisible = false
		return letters, false
	}
	return letters, s.isShut() || s.isCamouflaged()
}

// isAnimated reports whether n says that a script brings it into view.
func isAnimated(n *html.Node, s *style) bool {
	if s.is(display, "none") {
		return false
	}
	return dom.ClassHasWord(n, "animate", "animated", "animation", "fade", "reveal", "scroll", "lazy") || dom.Has(n, "data-w-id") || dom.Has(n, "data-aos")
}

// canBeOpened reports whether n, which is shut, is a panel or an answer.
func (st *styler) canBeOpened(n *html.Node) bool {
	if st.opened[n] || isPanel(n) || isNamedPanel(n) {
		return true
	}
	control := dom.Previous(n)
	if control == nil || !dom.IsBlock(n) {
		return false
	}
	if dom.IsHeading(control) {
		control = cmp.Or(dom.First(control, dom.IsOpener), control)
	}
	opensNext := dom.IsOpener(control) || control.DataAtom == atom.Button && isNamedPanel(control)
	return opensNext && targetOf(control) == ""
}

func isNamedPanel(n *html.Node) bool {
	return dom.ClassHasWord(n, "tab", "tabcontent", "pane", "answer", "accordion", "collapse", "collapsed", "collapsible", "faq", "spoiler")
}

// standsForPicture reports whether n, which only a screen reader gets, says in a
// few words what ornate text beside it shows, or an icon that is alone in a cell.
func standsForPicture(n *html.Node) bool {
	const longLabel = 40
	if !dom.HasText(n, 1) || dom.HasText(n, longLabel) {
		return false
	}
	isOrnate := func(n *html.Node) bool { return n != nil && dom.Attr(n, "aria-hidden") == "true" && dom.HasText(n, 1) }
	if isOrnate(dom.Previous(n)) || isOrnate(dom.Next(n)) {
		return true
	}
	place := dom.Closest(n, dom.Is(atom.Td, atom.Th, atom.H1))
	return place != nil && !dom.HasText(place, longLabel) && dom.Text(place) == dom.Text(n)
}

func hide(n *html.Node) { n.Attr = append(n.Attr, html.Attribute{Key: "hidden"}) }

// hideOwnText hides the text that lies directly in parent.
func hideOwnText(parent *html.Node) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		if dom.HasWords(n) && !dom.IsUnreadable(parent) {
			span := dom.NewElement(atom.Span)
			parent.InsertBefore(span, n)
			span.AppendChild(dom.Detach(n))
			hide(span)
		}
	}
}

// wholePage returns the innermost wrapper that has all the text of a page, or of
// its only main landmark, with the elements around it.
func wholePage(page *html.Node, mains []*html.Node) map[*html.Node]bool {
	n := page
	if len(mains) == 1 {
		n = mains[0]
	}
	for inner := onlyWrapperIn(n); inner != nil; inner = onlyWrapperIn(n) {
		n = inner
	}
	whole := map[*html.Node]bool{}
	for ; n != nil; n = n.Parent {
		whole[n] = true
	}
	return whole
}

// onlyWrapperIn returns the child that has all of parent's text, or nil.
func onlyWrapperIn(parent *html.Node) (only *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case dom.IsUnreadable(n) || n.DataAtom == atom.Noscript:
		case !dom.HasWords(n) && !dom.HasText(n, 1):
		case only != nil || !dom.Is(atom.Html, atom.Body, atom.Div, atom.Article)(n):
			return nil
		default:
			only = n
		}
	}
	return only
}
