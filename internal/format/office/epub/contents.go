package epub

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// An entry is a line of the table of contents.
type entry struct {
	level int
	title string
	// id is its place in its part, or "" for the start.
	id string
}

// readContents reads the navigation page of EPUB 3, or else the NCX of EPUB 2.
func (b *book) readContents() {
	var page, ncx string
	for item := range b.root.Child("manifest").All("item") {
		switch {
		case slices.Contains(strings.Fields(item.Attr("properties")), "nav"):
			page = b.partOf(item)
		case item.Attr("media-type") == "application/x-dtbncx+xml":
			ncx = b.partOf(item)
		}
	}
	if b.Has(page) {
		for n := range b.page(page).Descendants() {
			if n.DataAtom == atom.Nav && hasRole(n, "toc") {
				b.readLinks(page, n, 0)
				break
			}
		}
	}
	if len(b.contents) == 0 && b.Has(ncx) {
		b.readPoints(ncx, b.Tree(ncx), 1)
	}
}

func (b *book) readLinks(base string, parent *html.Node, level int) {
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.A:
			b.addEntry(base, dom.Attr(n, "href"), dom.RawText(n), max(level, 1))
		case atom.Li:
			b.readLinks(base, n, level+1)
		default:
			b.readLinks(base, n, level)
		}
	}
}

func (b *book) readPoints(base string, parent *parts.Node, level int) {
	for point := range parent.All("navPoint") {
		b.addEntry(base, point.Child("content").Attr("src"), point.Child("navLabel", "text").Text(), level)
		b.readPoints(base, point, level+1)
	}
}

func (b *book) addEntry(base, href, title string, level int) {
	title = content.OneLine(title)
	if title != "" && href != "" {
		name := b.Resolve(base, href)
		b.contents[name] = append(b.contents[name], entry{level: min(level, 6), title: title, id: fragment(href)})
	}
}

func fragment(href string) string {
	_, id, _ := strings.Cut(href, "#")
	if decoded, err := url.PathUnescape(id); err == nil {
		return decoded
	}
	return id
}
