package layout

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// follow settles how w stands to the word before it: raised, lowered, touching or apart.
func follow(before, w *word, beforeOpensLine bool) {
	const maxKern, maxScriptGap = 0.2, 0.3
	gap, size := before.gapTo(w.Box), max(before.Size, w.Size)
	// The A of LaTeX is small and high, but is tucked into the L.
	isNear := gap < maxScriptGap*size && (before.isScript() || gap > -size/4)
	opensNote := beforeOpensLine && gap < size && before.Size < w.Size
	switch script := scriptOf(w, before); {
	case isNear && script != 0 && !w.leader:
		w.glued = gap < minSpace*size || !before.isScript() && gap < maxKern*size
		w.Style |= script
		w.setOn(before.base, before.Size)
	case opensNote && scriptOf(before, w) == markdown.Superscript:
		before.Style |= markdown.Superscript
		before.setOn(w.base, w.Size)
		w.glued = false
	case gap > maxTracking*size || !before.isLevelWith(w.Box):
		w.glued = false
	case before.isScript():
		wouldMerge := isFigure(before.Text) && unicode.IsDigit(rune(w.Text[0])) // as in log_2 8
		w.glued = gap < minSpace*size && !wouldMerge
	case w.base != before.base:
		w.glued = w.glued || gap < minSpace*size
	}
}

// scriptOf returns the style of w, if it is raised or lowered beside other.
func scriptOf(w, other *word) markdown.Style {
	rise, scale := (other.base-w.base)/other.Size, w.Size/other.Size
	switch {
	case between(scale, 0.45, 0.92):
		return markdown.Superscript.If(between(rise, 0.18, 0.7)) | markdown.Subscript.If(between(rise, -0.5, -0.08))
	case between(scale, 0.92, 1): // the E of TeX is lowered by less
		return markdown.Superscript.If(between(rise, 0.25, 0.55)) | markdown.Subscript.If(between(rise, -0.45, -0.24))
	}
	return 0
}

// adoptScripts moves raised or lowered text that was drawn apart, as a footnote's mark may be, to the word that it touches.
func (s *sheet) adoptScripts() {
	ends := make(map[tile]*word, len(s.words))
	for i := range s.words {
		s.words[i].order = 2 * i // which leaves a place after each
		ends[tileAt(s.words[i].Right, s.words[i].base)] = &s.words[i]
	}
	for _, p := range phrasesOf(s.words) {
		if w := p.first(); len(p.words) == 1 {
			if host := hostOf(w, ends); host != nil {
				follow(host, w, false)
				w.order = host.order + 1
			}
		}
	}
	slices.SortStableFunc(s.words, func(a, b word) int { return cmp.Compare(a.order, b.order) })
}

// A tile is a square of a sheet, about as wide as a small letter.
type tile struct{ x, y int }

func tileAt(x, y float32) tile {
	const side = 4 // points
	return tile{int(x / side), int(y / side)}
}

// hostOf returns the larger word at whose end w is raised or lowered, or nil.
func hostOf(w *word, ends map[tile]*word) *word {
	start := tileAt(w.Left, w.base)
	for y := start.y - 1; y <= start.y+2; y++ {
		for x := start.x - 1; x <= start.x+1; x++ {
			host := ends[tile{x, y}]
			if host == nil || host.Size <= w.Size {
				continue
			}
			if abs(w.Left-host.Right) < host.Size/4 && scriptOf(w, host) != 0 {
				return host
			}
		}
	}
	return nil
}
