package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

const (
	// maxHeadingLines and maxHeading, in characters, bound a heading.
	maxHeadingLines, maxHeading = 3, 160
	// larger is the ratio of two sizes that a reader can tell apart.
	larger = 1.12
)

// A Nesting is the headings that are open at some point of a document. Its zero value has none.
type Nesting struct{ open []rank }

// A rank is how prominent a heading is.
type rank struct {
	Type
	// depth is the number of parts in its number, as 2 for 4.1, or 0 if it has none.
	depth int
}

func (r rank) isAbove(other rank) bool {
	const sameSize = 0.4 // points
	switch {
	case r.depth > 0 && other.depth > 0 && r.depth != other.depth:
		return r.depth < other.depth
	case abs(r.Size-other.Size) > sameSize:
		return r.Size > other.Size
	}
	return r.Bold && !other.Bold
}

// MarkHeadings returns the blocks of a document's next page, with each run of lines that is a heading made one block.
func (n *Nesting) MarkHeadings(blocks []Block, norm Norm) []Block {
	var marked []Block
	for at := 0; at < len(blocks); {
		lines := blocks[at : at+runLength(blocks[at:])]
		if norm.isHeading(blocks[:at], lines, blocks[at+len(lines):]) {
			marked = addHeading(marked, lines)
		} else {
			marked = append(marked, lines...)
		}
		at += len(lines)
	}
	for i, b := range marked {
		if b.Kind == Heading {
			marked[i].Level = n.enter(rank{b.typ, depthOf(b.Text())})
		}
	}
	return marked
}

// addHeading also settles a lesser heading just before the new one, whose section would be empty.
func addHeading(blocks, lines []Block) []Block {
	h := lines[0]
	if last := len(blocks) - 1; last >= 0 && blocks[last].Kind == Heading && !(rank{Type: blocks[last].typ}).isAbove(rank{Type: h.typ}) {
		if text := blocks[last].Text(); chapter.MatchString(text) {
			lines, blocks = slices.Concat(blocks[last:], lines), blocks[:last]
		} else if !strings.Contains(text, " ") {
			blocks[last].Kind = Prose
		}
	}
	h.Kind, h.Start, h.Spans = Heading, lines[0].Start, joined(lines)
	return append(blocks, h)
}

// joined returns lines as one, without their gaps.
func joined(lines []Block) (spans []markdown.Span) {
	for _, l := range lines {
		for _, span := range l.Spans {
			span.Text = spaces.Get().ReplaceAllString(span.Text, " ")
			spans = append(spans, span)
		}
		spans = append(spans, markdown.Span{Text: " "})
	}
	return spans[:len(spans)-1]
}

// enter returns the level of the next heading.
func (n *Nesting) enter(r rank) int {
	for len(n.open) > 0 && !n.open[len(n.open)-1].isAbove(r) {
		n.open = n.open[:len(n.open)-1]
	}
	n.open = append(n.open, r)
	return len(n.open)
}

var (
	spaces = lazy.Regexp(`  +`)
	// chapter is a line that only numbers the heading under it.
	chapter = lazy.Regexp(`^(\pL+ +)?(\d+|[A-Z]|[IVX]+)\.?$`)
	number  = lazy.Regexp(`^(\d\d?|[A-Z]\.\d+)(\.\d+)*\.? `)
	// caption names a table, a figure or an aside.
	caption = lazy.Regexp(`(?i)^((table|fig(ure|\.)?|chart|exhibit|listing) +[A-Z]?[-.]?\d|(note|tip|caution|warning|important):?$)`)
)

func depthOf(title string) int {
	if found := number.Get().FindString(title); found != "" {
		return 1 + strings.Count(strings.TrimRight(found, ". "), ".")
	}
	return 0
}

// runLength counts the lines at the start that are set alike, with nothing between them.
func runLength(blocks []Block) int {
	first, n := blocks[0], 1
	for ; n < len(blocks) && first.Kind != Table; n++ {
		b := blocks[n]
		isAlike := b.Kind != Table && b.typ.Bold == first.typ.Bold && abs(b.typ.Size-first.typ.Size) < 0.3
		if !isAlike || b.Opens || depthOf(b.Text()) > 1 {
			break
		}
	}
	return n
}

// isHeading judges lines by their type, and those that are only bold by their surroundings too.
func (n Norm) isHeading(before, lines, after []Block) bool {
	first, body := lines[0], n.body
	isLarge := first.typ.Size >= larger*body.Size
	isBold := first.typ.Bold && !body.Bold && first.typ.Size > 0.95*body.Size
	if isProminent := isLarge || isBold; !isProminent || first.Kind == Table {
		return false
	}
	if len(lines) > maxHeadingLines || slices.ContainsFunc(lines, func(l Block) bool { return l.spread || l.aside }) {
		return false
	}
	title := textOf(joined(lines))
	switch {
	case !readsAsTitle(title), n.running[runnerOf(first)]:
		return false
	case isLarge, depthOf(title) > 1:
		return true
	}
	standsOff := first.Opens || depthOf(title) > 0 || strings.HasSuffix(before[len(before)-1].Text(), ".")
	opening, _ := utf8.DecodeRuneInString(title)
	isSentence := unicode.IsLower(opening) || strings.ContainsAny(title[len(title)-1:], ".,;")
	headsText := first.Kind == Prose && len(after) > 0
	return standsOff && headsText && !isSentence
}

func readsAsTitle(text string) bool {
	letters, text := 0, text[len(number.Get().FindString(text)):]
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	length := utf8.RuneCountInString(text)
	isWords := letters >= 2 && 3*letters > length
	return isWords && length <= maxHeading && !caption.MatchString(text)
}
