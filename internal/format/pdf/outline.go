package pdf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
)

const (
	maxTitle = 120
	maxLevel = 6
	// maxOffered is the most sections that an error lists.
	maxOffered = 40
)

func (f *file) outline(options format.Options) (*document.Document, error) {
	s, err := f.resolve(options.Section)
	if err != nil {
		return nil, err
	}
	marks, err := f.readContents()
	if err != nil {
		return nil, err
	}
	lines := marks.list(marks.within(s))
	switch {
	case len(marks.places) == 0:
		lines = []string{"There are no bookmarks or headings."}
	case len(lines) == 0:
		lines = []string{"No section starts on " + pageRange(s.from.page, s.lastPage) + "."}
	}
	text := f.describePages() + "\n" + strings.Join(lines, "\n")
	return &document.Document{Text: text, Notes: slices.Concat(f.notes, marks.names.Notes)}, nil
}

func (f *file) describePages() string {
	if f.pageCount == 1 {
		return `The PDF has 1 page: section "page=1".`
	}
	return fmt.Sprintf(`The PDF has %d pages: section takes "page=1", or a range such as "page=1-%d".`, f.pageCount, min(f.pageCount, 3))
}

// offer helps a reader who asked for a section that is not there.
func (f *file) offer(marks *contents) string {
	headings := marks.names.Headings
	if len(headings) == 0 {
		return f.describePages() + " There are no bookmarks or headings."
	}
	rest := ""
	if len(headings) > maxOffered {
		headings = slices.DeleteFunc(slices.Clone(headings), func(h document.Section) bool { return h.Level > 1 })
		headings, rest = headings[:min(len(headings), maxOffered)], "\n"+`… view "outline" lists the rest.`
	}
	return f.describePages() + " The sections are:\n" + strings.Join(marks.list(headings), "\n") + rest
}

// within returns a span's heading and those under it, or those that lead to its pages.
func (c *contents) within(s span) []document.Section {
	headings := c.names.Headings
	if s.heading == nil {
		return slices.DeleteFunc(slices.Clone(headings), func(h document.Section) bool {
			return c.places[h.Start].page < s.from.page || c.places[h.Start].page > s.lastPage
		})
	}
	end := s.heading.Start + 1
	for end < len(headings) && headings[end].Level > s.heading.Level {
		end++
	}
	return headings[s.heading.Start:end]
}

// list gives a line for each heading, with its anchor only where its title would not pick it.
func (c *contents) list(headings []document.Section) []string {
	lines := make([]string, len(headings))
	for i, h := range headings {
		name := content.Abridge(h.Title, maxTitle)
		if h.Anchor != "" && c.titled(name) != h.Start {
			name += " {#" + h.Anchor + "}"
		}
		lines[i] = fmt.Sprintf("%s %s (page %d)", strings.Repeat("#", min(h.Level, maxLevel)), name, c.places[h.Start].page)
	}
	return lines
}
