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
	var pagers []*html.Node
	labelled := ""
	for n := range dom.All(page) {
		isLink := dom.Is(atom.Link, atom.A)(n) && leadsAway(n)
		switch {
		case isLink && dom.HasToken(n, "rel", "next"):
			return dom.Attr(n, "href")
		case isLink && labelled == "" && hasNextLabel(n):
			labelled = dom.Attr(n, "href")
		case isPager(n) && dom.Closest(n, isPager) == nil:
			pagers = append(pagers, n)
		}
	}
	for _, pager := range pagers {
		if next := nextIn(pager); next != nil {
			return dom.Attr(next, "href")
		}
	}
	return labelled
}

func leadsAway(link *html.Node) bool {
	href := dom.Attr(link, "href")
	return href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:")
}

func hasNextLabel(link *html.Node) bool {
	const maxLabel = 30
	if dom.HasText(link, maxLabel) {
		return false
	}
	switch strings.ToLower(strings.Trim(dom.Text(link), " >›»→«←")) {
	case "next", "next page", "older", "older posts", "older entries":
		return true
	}
	return false
}

func isPager(n *html.Node) bool {
	if n.FirstChild == nil || dom.Is(atom.Body, atom.Html, atom.A)(n) {
		return false
	}
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		isName := a.Key == "class" || a.Key == "id" || a.Key == "aria-label"
		return isName && strings.Contains(a.Val, "ag") && dom.HasWord(a.Val, "pagination", "paginator", "pager", "paging")
	})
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
	if hasNextLabel(link) || slices.Contains([]string{"›", ">", "→"}, dom.Text(link)) {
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
