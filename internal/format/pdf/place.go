package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

// A place is where a section starts, or a link leads.
type place struct {
	// page is 0 for nowhere.
	page int
	// left and top are as in a [layout.Box], and 0 if the place does not say.
	left, top float32
	// title is that of the heading that should be there.
	title string
	// block counts from 1, and is 0 unless the heading itself was found.
	block int
}

// A span is the part of a file that a section's name picks.
type span struct {
	from     place
	lastPage int
	// until is where on the last page the next section starts, if one does.
	until *place
	// heading is nil for a span of whole pages.
	heading *document.Section
}

func pageSpan(first, last int) span { return span{from: place{page: first}, lastPage: last} }

// cut takes from the pages of s what lies before it on the first, and after it on the last.
func (s span) cut(pages []page) []page {
	first, last := &pages[0], &pages[len(pages)-1]
	start, _ := s.from.locate(*first)
	if s.until != nil {
		switch _, end := s.until.locate(*last); {
		case end == 0 && last != first:
			pages = pages[:len(pages)-1]
		case end > start || last != first:
			last.blocks = last.blocks[:end]
		}
	}
	first.blocks = first.blocks[start:]
	return pages
}

// locate returns the first and the last block at which the section of p may
// start. In doubt they differ, so that sections overlap and neither loses text.
func (p place) locate(pg page) (earliest, latest int) {
	const near = 60 // points between a destination and its heading
	if p.block > 0 {
		return p.block - 1, p.block - 1
	}
	var titled []int
	title := lettersAndDigits(p.title)
	for i, b := range pg.blocks {
		if title != "" && isHeading(lettersAndDigits(b.Text()), title) {
			titled = append(titled, i)
		}
		if p.follows(b.Start) {
			latest = i + 1
		}
	}
	if p.top != 0 && len(titled) > 0 {
		distance := func(i int) float64 { return math.Abs(float64(pg.blocks[i].Start.Top - p.top)) }
		nearest := slices.MinFunc(titled, func(i, j int) int { return cmp.Compare(distance(i), distance(j)) })
		if distance(nearest) < near {
			return nearest, nearest
		}
	}
	switch {
	case latest > 0: // columns and footers put lines out of the order of their heights
		for earliest < latest && pg.blocks[earliest].Start.Bottom < p.top {
			earliest++
		}
		return earliest, latest
	case len(titled) > 0:
		return titled[0], titled[len(titled)-1]
	}
	return 0, 0
}

// follows reports whether a block starts above p, or in an earlier column.
func (p place) follows(start layout.Box) bool {
	const minColumn = 120 // points
	return p.top != 0 && (start.Top < p.top || start.Left < p.left-minColumn)
}

// isHeading reports whether a line is a title, with a number before it or not, or the start of a long one.
func isHeading(line, title string) bool {
	const minWrapped = 20
	for _, text := range []string{line, strings.TrimLeftFunc(line, unicode.IsDigit)} {
		if text == title || len(text) >= minWrapped && strings.HasPrefix(title, text) {
			return true
		}
	}
	return false
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
