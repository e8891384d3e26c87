package epub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// addHeadings makes a heading of each entry that does not lead to one, as in
// the many books whose chapters start with a styled paragraph or a picture.
func addHeadings(page *html.Node, entries []entry) {
	// A heading may follow a little text, such as the chapter's number.
	const maxLeadIn = 100
	byID := map[string]entry{}
	for _, e := range entries {
		byID[e.id] = e // of a part and its first chapter, the chapter
	}
	var open *entry
	var start *html.Node
	leadIn := 0
	settle := func() {
		if open != nil && leadIn > 0 {
			insertHeading(start, *open)
		}
		open = nil
	}
	for _, n := range slices.Collect(page.Descendants()) {
		id := cmp.Or(dom.Attr(n, "id"), dom.Attr(n, "name"))
		if _, listed := byID[""]; listed && n.DataAtom == atom.Body {
			id = ""
		}
		if e, listed := byID[id]; listed && (id != "" || n.DataAtom == atom.Body) {
			settle()
			open, start, leadIn = &e, n, 0
			delete(byID, id)
		}
		switch {
		case open == nil:
		case dom.IsHeading(n) && strings.TrimSpace(dom.RawText(n)) != "", dom.IsHeading(n.Parent) && n == start:
			open = nil
		case n.Type == html.TextNode:
			leadIn += len(strings.TrimSpace(n.Data))
			if leadIn > maxLeadIn {
				settle()
			}
		}
	}
	settle()
}

func insertHeading(at *html.Node, e entry) {
	name := "h" + strconv.Itoa(e.level)
	heading := &html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Lookup([]byte(name))}
	dom.SetText(heading, e.title)
	if at.DataAtom == atom.Body {
		at.InsertBefore(heading, at.FirstChild)
	} else {
		at.Parent.InsertBefore(heading, at)
	}
}
