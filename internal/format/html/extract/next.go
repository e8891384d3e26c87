package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// NextPage returns the reference of the page that continues this one, or "".
func NextPage(page *html.Node) string {
	next := dom.First(page, func(n *html.Node) bool {
		return dom.Is(atom.Link, atom.A)(n) && dom.HasToken(n, "rel", "next") && leadsAway(n)
	})
	if next != nil {
		return dom.Attr(next, "href")
	}
	for _, pager := range dom.Outermost(page, isPager) {
		if next := nextIn(pager); next != nil {
			return dom.Attr(next, "href")
		}
	}
	for _, link := range dom.Outermost(page, dom.Is(atom.A)) {
		if !dom.HasText(link, maxLabel) && isNextLabel(dom.Text(link)) && leadsAway(link) {
			return dom.Attr(link, "href")
		}
	}
	return ""
}

// maxLabel is longer than the label of a link to the next page.
const maxLabel = 30

func leadsAway(link *html.Node) bool {
	href := dom.Attr(link, "href")
	return href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:")
}

func isNextLabel(text string) bool {
	switch strings.ToLower(strings.Trim(text, " >›»→«←")) {
	case "next", "next page", "older", "older posts", "older entries":
		return true
	}
	return false
}

func isPager(n *html.Node) bool {
	if len(n.Attr) == 0 || n.DataAtom == atom.Body || n.DataAtom == atom.Html {
		return false
	}
	for _, key := range []string{"class", "id", "aria-label"} {
		if dom.HasWord(dom.Attr(n, key), "pagination", "paginator", "pager", "paging") {
			return true
		}
	}
	return false
}

// nextIn returns the link of a pager that is named next, or has the number after the current one.
func nextIn(pager *html.Node) *html.Node {
	var numbered *html.Node
	current := 0
	for n := range dom.Readable(pager) {
		if n.DataAtom == atom.A && leadsAway(n) && isNamedNext(n) {
			return n
		}
		if n.Type != html.TextNode {
			continue
		}
		number, err := strconv.Atoi(strings.TrimSpace(n.Data))
		switch link := dom.Closest(n, dom.Is(atom.A)); {
		case err != nil || numbered != nil:
		case link == nil || leadsToCurrent(link):
			current = number
		case current > 0 && number == current+1:
			numbered = link
		}
	}
	return numbered
}

func isNamedNext(link *html.Node) bool {
	label := dom.Text(link)
	if isNextLabel(label) || slices.Contains([]string{"›", ">", "→"}, label) {
		return true
	}
	return dom.ClassHasWord(link, "next") || dom.ClassHasWord(link.Parent, "next") || dom.HasWord(dom.FirstAttr(link, "aria-label", "title"), "next")
}

func leadsToCurrent(link *html.Node) bool {
	isCurrent := func(n *html.Node) bool {
		return dom.Has(n, "aria-current") || dom.ClassHasWord(n, "current", "active", "selected")
	}
	return !leadsAway(link) || isCurrent(link) || isCurrent(link.Parent)
}
