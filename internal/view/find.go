package view

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
)

const (
	maxMatches = 2000
	// shortLine is the longest line that is shown whole. In a longer one a match
	// has contextBytes on each side, and up to as many again to finish a word.
	shortLine    = 500
	contextBytes = 100
	maxExcerpt   = 1000
)

// Matches are the outcome of a search.
type Matches struct {
	// Text lists them for a reader.
	Text  string
	Count int
}

// Find lists the matches of a pattern in a section of doc, under their headings.
// Their offsets count from the section's start. It stops when ctx ends.
func Find(ctx context.Context, expression string, doc *document.Document, within document.Section) (Matches, error) {
	text := doc.Text[within.Start:within.End]
	p, err := compilePattern(expression, doc.Wrapped)
	if err == nil {
		err = p.checkCost(len(text))
	}
	if err != nil {
		return Matches{}, err
	}
	found := listing{doc: doc, origin: within.Start}
	if err := found.add(newSearch(ctx, p, text), 0, 0, len(text)+1); err != nil {
		return Matches{}, err
	}
	matches := found.matches(len(text))
	if found.count == 0 && !doc.Wrapped && matchesLoosely(ctx, expression, text) {
		matches.Text += ` There are some with \s+ for each space, which also matches a line end.`
	}
	return matches, nil
}

func matchesLoosely(ctx context.Context, expression, text string) bool {
	if !strings.Contains(expression, " ") {
		return false
	}
	p, err := compilePattern(expression, true)
	if err != nil || p.checkCost(len(text)) != nil {
		return false
	}
	_, found := newSearch(ctx, p, text).next(0)
	return found
}

// A listing gathers the matches in a text, which may be searched in pieces.
type listing struct {
	// doc, if it is not nil, has the headings, and the text starts at its offset origin.
	doc     *document.Document
	origin  int
	heading document.Section

	lines     strings.Builder
	count     int
	shortened bool
	// end is that of the last match, and shown that of the last excerpt.
	end, shown int
}

// add lists the matches that start between from and to in a piece, which starts at the text's offset base.
func (l *listing) add(piece *search, base, from, to int) error {
	for m := range piece.matches(from) {
		if m.start >= to || l.count > maxMatches {
			break
		}
		l.count, l.end = l.count+1, base+m.end
		if inLastExcerpt := l.count > 1 && l.end <= l.shown; inLastExcerpt || l.count > maxMatches {
			continue
		}
		l.enterSection(base + m.start)
		line, shown := excerpt(piece.text, m)
		l.shown = base + shown
		fmt.Fprintf(&l.lines, "\noffset %d: %s", base+m.start, line)
	}
	l.shortened = l.shortened || piece.shortened
	return piece.ctx.Err()
}

func (l *listing) enterSection(offset int) {
	if l.doc == nil {
		return
	}
	if heading, ok := l.doc.HeadingAt(l.origin + offset); ok && heading != l.heading {
		l.heading = heading
		fmt.Fprintf(&l.lines, "\n\n## %s", sectionName(heading))
	}
}

func (l *listing) matches(textSize int) Matches {
	text := tally(l.count, textSize) + l.lines.String()
	if l.shortened {
		text = fmt.Sprintf("The pattern looks far ahead, so matches over %d bytes long may be missing.\n%s", shortReach, text)
	}
	return Matches{text, l.count}
}

func tally(matches, size int) string {
	switch {
	case matches == 0:
		return fmt.Sprintf("No matches in %d bytes.", size)
	case matches == 1:
		return "1 match:"
	case matches > maxMatches:
		return fmt.Sprintf("More than %d matches; these are the first. Narrow the pattern for the rest:", maxMatches)
	}
	return fmt.Sprintf("%d matches:", matches)
}

// excerpt returns a match with its line, or with the words around it if the
// line is long, and where in text that ends.
func excerpt(text string, m match) (_ string, shown int) {
	const lineEnds = "\r\n"
	isCut := m.end-m.start > maxExcerpt
	m.end = m.start + len(strings.TrimRight(content.Cut(text[m.start:m.end], maxExcerpt), lineEnds))

	before := text[len(content.Cut(text, max(m.start-shortLine-1, 0))):m.start]
	before = before[strings.LastIndexAny(before, lineEnds)+1:]
	after := content.Cut(text[m.end:], shortLine+utf8.UTFMax)
	if lineEnd := strings.IndexAny(after, lineEnds); lineEnd >= 0 {
		after = after[:lineEnd]
	}
	left, right := before, after
	if len(before)+len(after) > shortLine {
		left, right = lastWords(before), firstWords(after)
	}
	if isCut {
		right = ""
	}
	shown = m.end + len(right)
	line := text[m.start-len(left) : shown]
	if len(left) < len(before) {
		line = "…" + line
	}
	if len(right) < len(after) || isCut {
		line += "…"
	}
	return line, shown
}

// wordBreaks end a word in prose, in code and in JSON.
const wordBreaks = " \t,;\"<>"

func firstWords(text string) string {
	if len(text) <= 2*contextBytes {
		return text
	}
	kept := content.Cut(text, contextBytes)
	return text[:len(kept)+max(strings.IndexAny(text[len(kept):2*contextBytes], wordBreaks), 0)]
}

func lastWords(text string) string {
	if len(text) <= 2*contextBytes {
		return text
	}
	from, earliest := len(content.Cut(text, len(text)-contextBytes)), len(text)-2*contextBytes
	if at := strings.LastIndexAny(text[earliest:from], wordBreaks); at >= 0 {
		from = earliest + at + 1
	}
	return text[from:]
}
