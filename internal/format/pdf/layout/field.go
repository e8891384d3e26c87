package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// addFields puts each field among the words, as if it had been drawn in its line.
func (s *sheet) addFields(fields []Field) {
	if len(fields) == 0 {
		return
	}
	byHeight := slices.SortedStableFunc(slices.Values(s.words), func(a, b word) int { return cmp.Compare(a.midY(), b.midY()) })
	added := make([]word, len(fields))
	for i, f := range fields {
		f.Box = f.Box.turned(s.angle)
		added[i] = fieldWord(f, byHeight)
	}
	slices.SortStableFunc(added, func(a, b word) int { return cmp.Or(cmp.Compare(a.base, b.base), cmp.Compare(a.Left, b.Left)) })
	for i := range s.words {
		s.words[i].order = s.words[i].order*slots + labelSlot
	}
	s.words = slices.DeleteFunc(s.words, func(w word) bool { return w.leader && isWrittenOn(w, added) })
	s.words = append(s.words, added...)
	slices.SortStableFunc(s.words, func(a, b word) int { return cmp.Compare(a.order, b.order) })
}

// isWrittenOn reports whether a blank, such as a row of underscores, has been filled in.
func isWrittenOn(blank word, values []word) bool {
	return slices.ContainsFunc(values, func(v word) bool { return v.isLevelWith(blank.Box) && v.gapTo(blank.Box) < 0 })
}

// The places that a word of the page has around it in the order.
const (
	beforeSlot = iota
	labelSlot
	afterSlot
	belowSlot
	slots
)

// fieldWord makes a field a word beside its label, which is the nearest word on its
// line. With none it follows the line above, under its own name.
func fieldWord(f Field, byHeight []word) word {
	const defaultSize = 10
	at := func(y float32) int {
		i, _ := slices.BinarySearchFunc(byHeight, y, func(w word, y float32) int { return cmp.Compare(w.midY(), y) })
		return i
	}
	first := at(f.Box.Top - 1)
	w := word{Span: markdown.Span{Text: f.Value}, value: f.Value}
	if label, found := labelOf(f, byHeight[first:max(at(f.Box.Bottom+1), first)]); found {
		w.setOn(label.base, label.Size)
		w.order = label.order*slots + afterSlot
		if label.midX() > f.Box.Left {
			w.order = label.order*slots + beforeSlot
		}
	} else {
		w.Text = markdown.Label(strings.TrimSpace("Field "+f.Name), f.Value)
		w.setOn(f.Box.midY()+waist*defaultSize, defaultSize)
		if first > 0 {
			w.order = byHeight[first-1].order*slots + belowSlot
		}
	}
	w.Left = f.Box.Left
	w.Right = min(f.Box.Right, w.Left+float32(utf8.RuneCountInString(f.Value))*w.Size/2)
	return w
}

// labelOf returns the nearest of the words, and of two as near the higher.
func labelOf(f Field, words []word) (label word, found bool) {
	distance := func(w word) float32 { return max(w.gapTo(f.Box), 0) + (w.midY() - f.Box.Top) }
	for _, w := range words {
		if !w.leader && (!found || distance(w) < distance(label)) {
			label, found = w, true
		}
	}
	return label, found
}
