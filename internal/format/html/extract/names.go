package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// A hint is what the words in a class or an id suggest.
type hint uint8

const (
	// menu suggests links or buttons, and so never prose.
	menu hint = 1 << iota
	// aside suggests what stands beside the content, and may be prose.
	aside
	// footer is an aside that documentation tools add too.
	footer
	author
	comment
	reply
)

var hintOfWord = byWord(map[hint]string{
	menu: "nav navbar navigation menu mainmenu submenu megamenu breadcrumb breadcrumbs pagination pager toolbar skip " +
		"ad share sharing social tags actions upsell dropdown filter",
	aside: "sidebar sphinxsidebar related recommended similar trending newsletter subscribe signup cookie consent gdpr modal popup " +
		"ads advert advertisement sponsored copyright",
	footer:  "footer navheader navfooter",
	author:  "author bio",
	comment: "comment comments commentlist respond",
	reply:   "comment comments reply replies answer answers",
})

func byWord(lists map[hint]string) map[string]hint {
	hints := map[string]hint{}
	for h, words := range lists {
		for word := range strings.FieldsSeq(words) {
			hints[word] |= h
		}
	}
	return hints
}

// hints gathers what the names of b suggest.
func (b *box) hints() hint {
	n := b.node
	if b.hasHints || len(n.Attr) == 0 {
		return b.hint
	}
	b.hasHints = true
	for class := range dom.Classes(n) {
		b.hint |= hintsOf(class)
	}
	if byID := hintsOf(dom.Attr(n, "id")); byID != 0 && !isIDOfSubject(b) {
		b.hint |= byID
	}
	if b.hint != 0 && isNamedBySubject(n) {
		b.hint = 0
	}
	if dom.IsHidden(n) && b.text >= littleText {
		b.hint |= aside
	}
	return b.hint
}

// hintsOf reads a name up to a word that changes the sense of the rest: has-sidebar
// is no sidebar, and the footer of a card or of a comment is not the page's.
func hintsOf(name string) (all hint) {
	for word := range dom.Words(name) {
		all |= hintOfWord[word]
		switch word {
		case "has", "with", "no", "tag", "category", "card", "item", "tile":
			return all
		case "comment":
			return all | hintsOf(name[strings.Index(strings.ToLower(name), word)+len(word):])&menu
		}
	}
	return all
}

// isIDOfSubject reports whether b's id is likely to be made from its subject, for links to lead to.
func isIDOfSubject(b *box) bool {
	n := b.node
	isSection := n.DataAtom == atom.Section && !dom.Has(n, "class") || dom.HasClass(n, "section")
	if isSection || dom.ClassHasWord(n, "detail", "sect", "chapter", "refentry", "refsect") {
		return b.headings > 0
	}
	return dom.Is(atom.A, atom.P, atom.Tr, atom.Table)(n)
}

// isNamedBySubject picks a heading, a definition and a part of a sentence, whose names suggest nothing.
func isNamedBySubject(n *html.Node) bool {
	if dom.IsHeading(n) || dom.Is(atom.Dl, atom.Dt, atom.Dd, atom.Code)(n) {
		return true
	}
	block := dom.Closest(n, dom.IsBlock)
	if dom.IsBlock(n) || block == nil {
		return false
	}
	return dom.Is(atom.P, atom.Dt, atom.Dd)(block) || dom.IsHeading(block)
}

// isNamedFurniture picks what a name calls furniture, if what it holds or where it stands bears that out.
func isNamedFurniture(b *box, kind pageKind) bool {
	h := b.hints() & (menu | aside | footer)
	if kind == article && isBiography(b) {
		h |= aside
	}
	switch {
	case h == 0 || isMainForm(b) || isSubmitRow(b):
		return false
	case kind == manual && h&footer == 0:
		return isMenuOfManual(b)
	case h == menu && outgrowsMenu(b):
		return false
	case b.isMostlyLinks() && !isCitation(b) || saysNothing(b):
		return true
	case h != menu && isPrompt(b):
		return true
	}
	return !isAmongContent(b)
}

// isBiography tells a box about the author from a byline, which stays.
func isBiography(b *box) bool { return b.hints()&author != 0 && (b.prose > 0 || b.anchors > 2) }

// isMenuOfManual trusts no name but that of a menu or a sidebar, since the others are the author's own.
func isMenuOfManual(b *box) bool {
	if b.hints()&menu != 0 && b.sentences == 0 && b.anchors > 1 {
		return true
	}
	isNamed := b.hints()&menu != 0 || dom.ClassHasWord(b.node, "sidebar", "sphinxsidebar")
	return isNamed && b.isMostlyLinks() && !isFlow(b)
}

// outgrowsMenu reports whether b has prose, or more than labels in its links.
func outgrowsMenu(b *box) bool {
	hasProse := b.prose > 0 && !b.isMostlyLinks()
	return hasProse || b.text > muchProse && !b.isMostlyLabels()
}

// saysNothing reports whether b has just a word or two, or the caption of some links.
func saysNothing(b *box) bool {
	return b.facts == 0 && (b.anchors+b.buttons > 0 || len(strings.Fields(dom.Text(b.node))) <= 2)
}

// isCitation reports whether b is a sentence around one link.
func isCitation(b *box) bool { return b.anchors == 1 && b.facts > 0 }

// isPrompt reports whether b is a few sentences that ask for an address, or for a click outside the content.
func isPrompt(b *box) bool {
	asks := b.controls > 0 || b.buttons > 0 && !isInMarkedContent(b)
	return asks && b.text < muchProse
}

// isMainForm reports whether b has fields to fill in and little beside it, as on a page for signing up.
func isMainForm(b *box) bool {
	return b.controls > 1 && b.anchors <= b.controls && b.root().text-b.text < littleText
}

// isSubmitRow reports whether b holds just the buttons of a form around it.
func isSubmitRow(b *box) bool {
	if b.hints() != menu || b.isMostlyLinks() {
		return false
	}
	return b.within(atom.Form) && dom.First(b.node, dom.Is(atom.Button, atom.Input)) != nil
}

func isReply(b *box) bool { return b.text > b.links && b.hints()&reply != 0 }
