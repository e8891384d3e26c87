package document

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/redact"
)

// Redact masks the secrets in d, and moves its sections to fit. A heading that
// held one gets a new anchor, since the old one may have been made from its words.
func (d *Document) Redact(r *redact.Redactor) {
	if r == nil {
		return
	}
	for i, note := range d.Notes {
		d.Notes[i] = r.Shown(note)
	}
	d.CutNote = r.Shown(d.CutNote)
	spans := r.Spans(d.Text)
	d.Text = redact.Apply(d.Text, spans)
	moved := mover(spans)
	// mask reports whether s may keep its anchor.
	mask := func(s *Section) bool {
		s.Title, s.Start, s.End = r.Shown(s.Title), moved(s.Start), moved(s.End)
		if strings.Contains(s.Title, redact.Mask) || r.Shown(s.Anchor) != s.Anchor {
			s.Anchor = ""
			return false
		}
		return true
	}
	renamed := false
	for _, sections := range [][]Section{d.Headings, d.Terms} {
		for i := range sections {
			if !mask(&sections[i]) {
				renamed = true
			}
		}
	}
	for _, id := range slices.Collect(maps.Keys(d.Anchors)) {
		if s := d.Anchors[id]; mask(&s) && r.Shown(id) == id {
			d.Anchors[id] = s
		} else {
			delete(d.Anchors, id)
		}
	}
	if renamed {
		d.NameHeadings()
	}
}

// mover returns where each offset lies once spans are replaced. One inside a span moves to its end.
func mover(spans []redact.Span) func(offset int) int {
	shifts := make([]int, len(spans)+1) // after so many spans
	for i, span := range spans {
		shifts[i+1] = shifts[i] + len(span.Mask) - (span.End - span.Start)
	}
	return func(offset int) int {
		begun := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= offset })
		if begun > 0 {
			offset = max(offset, spans[begun-1].End)
		}
		return offset + shifts[begun]
	}
}
