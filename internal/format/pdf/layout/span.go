package layout

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// spacesBetween returns 0 or 1 for two words that are read in turn.
func spacesBetween(before, w *word) int {
	switch {
	case before == nil:
		return 0
	case w.order == before.order+1:
		if w.glued {
			return 0
		}
	case before.isLevelWith(w.Box) && abs(before.gapTo(w.Box)) < minSpace*w.Size:
		return 0
	}
	return 1
}

// columns returns how many characters of a width fit in a distance.
func columns(distance, width float32) int {
	const maxColumns = 200
	return int(min(max(distance/max(width, 1)+0.5, 0), maxColumns))
}

// A spanBuilder joins words into as few spans as their styles allow.
type spanBuilder struct {
	spans []markdown.Span
	open  markdown.Span
	text  []byte
	// closed is the length of spans' text.
	closed int
}

func (b *spanBuilder) length() int { return b.closed + len(b.text) }

func (b *spanBuilder) add(spaces int, w *word) {
	if w.Style != b.open.Style || w.Link != b.open.Link {
		shared := markdown.Span{Style: w.Style & b.open.Style}
		if w.Link == b.open.Link {
			shared.Link = w.Link
		}
		b.start(shared)
		b.text = append(b.text, strings.Repeat(" ", spaces)...)
		b.start(w.Span)
	} else {
		b.text = append(b.text, strings.Repeat(" ", spaces)...)
	}
	b.text = append(b.text, w.Text...)
}

func (b *spanBuilder) start(next markdown.Span) {
	if next.Style != b.open.Style || next.Link != b.open.Link {
		b.finish()
		b.open = next
	}
}

func (b *spanBuilder) finish() []markdown.Span {
	if len(b.text) > 0 {
		b.open.Text = string(b.text)
		b.spans, b.closed, b.text = append(b.spans, b.open), b.length(), b.text[:0]
	}
	return b.spans
}
