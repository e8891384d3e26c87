package layout

import (
	"slices"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// combining has the mark for each accent that TeX draws apart from its letter.
var combining = map[rune]rune{
	'`': '\u0300', '´': '\u0301', 'ˆ': '\u0302', '˜': '\u0303', '¯': '\u0304', '˘': '\u0306', '˙': '\u0307',
	'¨': '\u0308', '˚': '\u030A', '˝': '\u030B', 'ˇ': '\u030C', '¸': '\u0327', '˛': '\u0328',
}

func isAccent(g Glyph) bool { return (g.Rune == '`' || g.Rune >= '¨') && combining[g.Rune] != 0 }

// joinAccents turns Schr¨odinger into Schrödinger.
func joinAccents(glyphs []Glyph) []Glyph {
	// An accent is drawn just before its letter, or after the run of text that has it.
	const ahead, behind = 2, 150
	if !slices.ContainsFunc(glyphs, isAccent) {
		return glyphs
	}
	kept, afterAccent := glyphs[:0], false
	for at := range glyphs {
		g := glyphs[at]
		if isAccent(g) && (putAccent(g, glyphs[at+1:min(at+1+ahead, len(glyphs))]) || putAccent(g, kept[max(len(kept)-behind, 0):])) {
			afterAccent = true
			continue
		}
		if afterAccent && len(kept) > 0 {
			g.AfterSpace = kept[len(kept)-1].Box.turned(g.Angle).gapTo(g.Box.turned(g.Angle)) > minSpace*g.Size
		}
		kept, afterAccent = append(kept, g), false
	}
	return kept
}

// putAccent joins an accent to the letter that it is over or under, if there is one character for the two.
func putAccent(accent Glyph, letters []Glyph) bool {
	mark := accent.Box.turned(accent.Angle)
	for i, letter := range letters {
		box := letter.Box.turned(accent.Angle)
		if !box.isLevelWith(mark) || !between(mark.midX(), box.Left, box.Right) {
			continue
		}
		if letter.Rune == 'ı' {
			letter.Rune = 'i'
		}
		if joined := []rune(norm.NFC.String(string([]rune{letter.Rune, combining[accent.Rune]}))); len(joined) == 1 {
			letters[i].Rune = joined[0]
			return true
		}
	}
	return false
}

// standColumnsUp treats East Asian text that is written downwards as a line that is turned.
func standColumnsUp(glyphs []Glyph) {
	const minRun = 4
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		for end < len(glyphs) && isBeneath(&glyphs[end], &glyphs[end-1]) {
			end++
		}
		if run := glyphs[start:end]; len(run) >= minRun && slices.ContainsFunc(run, func(g Glyph) bool { return isUnspaced(g.Rune) }) {
			for i := range run {
				run[i].Angle, run[i].X = 270, run[0].Box.Left
			}
		}
	}
}

func isBeneath(g, above *Glyph) bool {
	drop := g.Box.Top - above.Box.Top
	return !g.AfterSpace && between(drop, g.Size/3, 1.5*g.Size) && abs(g.Box.midX()-above.Box.midX()) < g.Size/3
}

// isUnspaced reports whether r is of a script that has no spaces between its words.
func isUnspaced(r rune) bool {
	return r >= '⺀' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

func isRightToLeft(r rune) bool {
	return r >= '\u0590' && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana)
}
