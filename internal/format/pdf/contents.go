package pdf

import (
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

// contents are the sections of a file, in its order: its bookmarks or, if it has none, its headings.
type contents struct {
	// names has a heading for each, whose Start is its index here and in places.
	names  document.Document
	places []place
}

func (f *file) readContents() (*contents, error) {
	if f.contents != nil {
		return f.contents, nil
	}
	c := &contents{}
	if f.hasBookmarks {
		if walk := (bookmarkWalk{file: f, found: c}); !walk.readChildren(0, 1) {
			note := fmt.Sprintf("The bookmarks are left out: they form a loop, or number more than %d.", maxBookmarks)
			c = &contents{names: document.Document{Notes: []string{note}}}
		}
	} else {
		pages, err := f.readPages(1, f.pageCount)
		if err != nil {
			return nil, err
		}
		c.addHeadings(pages)
	}
	c.names.NameHeadings()
	f.contents = c
	return c, nil
}

func (c *contents) add(level int, p place) {
	c.names.Headings = append(c.names.Headings, document.Section{Level: level, Title: p.title, Start: len(c.places)})
	c.places = append(c.places, p)
}

func (c *contents) addHeadings(pages []page) {
	for _, p := range pages {
		for at, b := range p.blocks {
			if b.Kind == layout.Heading {
				c.add(b.Level, place{page: p.number, title: b.Text(), block: at + 1})
			}
		}
	}
}

// span runs from a heading to the next of its level or above that is not on an earlier page.
func (c *contents) span(at, pageCount int) span {
	s := span{from: c.places[at], lastPage: pageCount, heading: &c.names.Headings[at]}
	for _, next := range c.names.Headings[at+1:] {
		if to := c.places[next.Start]; next.Level <= s.heading.Level && to.page >= s.from.page {
			s.lastPage, s.until = to.page, &to
			break
		}
	}
	return s
}

// titled returns the first heading with exactly this title, or -1.
func (c *contents) titled(title string) int {
	return slices.IndexFunc(c.names.Headings, func(h document.Section) bool { return h.Title == title })
}
