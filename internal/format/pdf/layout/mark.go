package layout

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
)

// A letterIndex finds letters by their height. It has runs that share a baseline, from the top down.
type letterIndex [][]letter

func newLetterIndex(letters []letter) (index letterIndex) {
	for len(letters) > 0 {
		n := 1
		for n < len(letters) && letters[n].base == letters[0].base {
			n++
		}
		index, letters = append(index, letters[:n]), letters[n:]
	}
	slices.SortFunc(index, func(a, b []letter) int { return cmp.Compare(a[0].base, b[0].base) })
	return index
}

// across yields the letters between the sides of area whose height above the baseline,
// in ems, is from low to high at some level of the area.
func (index letterIndex) across(area Box, low, high float32) iter.Seq[*letter] {
	const maxRise = 40 // points
	return func(yield func(*letter) bool) {
		first := sort.Search(len(index), func(i int) bool { return index[i][0].base >= area.Top })
		for _, run := range index[first:] {
			if run[0].base > area.Bottom+maxRise {
				return
			}
			if run[0].base-high*run[0].Size > area.Bottom || run[0].base-low*run[0].Size < area.Top {
				continue
			}
			for i := range run {
				if between((run[i].left+run[i].right)/2, area.Left, area.Right) && !yield(&run[i]) {
					return
				}
			}
		}
	}
}

// waist is how far the middle of a small letter is above its baseline, in ems.
const waist = 0.3

// mark finds the letters that are linked, struck out or only there to lead the eye.
// The rules that strike nothing out are kept for tables.
func (s *sheet) mark(p Page) {
	markLeaders(s.letters)
	index := newLetterIndex(s.letters)
	for i, link := range p.Links {
		for l := range index.across(link.Box.turned(s.angle), waist, waist) {
			l.link = int32(i + 1) //nolint:gosec // a page has far fewer
		}
	}
	for _, area := range s.turn(p.Struck) {
		for l := range index.across(area, waist, waist) {
			l.struck = true
		}
	}
	if s.angle%90 != 0 {
		return
	}
	s.rules = newRuling(s.turn(p.Rules))
	s.rules.level = slices.DeleteFunc(s.rules.level, func(r rule) bool {
		return !s.rules.turnsCorner(r) && index.strike(Box{r.from, r.at, r.to, r.at})
	})
	slants := s.turn(p.Slants)
	for i, slant := range slants {
		if slant.Width() > slant.Height() && standsAlone(slants, i) {
			index.strike(slant)
		}
	}
}

// standsAlone tells a single stroke from a piece of a curve, which touches the next piece.
func standsAlone(slants []Box, at int) bool {
	touches := func(other Box) bool { return other != slants[at] && other.Meets(slants[at]) }
	return !slices.ContainsFunc(slants[max(at-1, 0):min(at+2, len(slants))], touches)
}

// strike marks the letters that a stroke goes through, and reports whether there
// are any. A line that runs on far past them belongs to a chart or a table.
func (index letterIndex) strike(stroke Box) bool {
	const lowest, highest, maxOverrun, maxRise = 0.12, 0.55, 2, 1.5
	crossed := slices.Collect(index.across(Box{stroke.Left, stroke.midY(), stroke.Right, stroke.midY()}, lowest, highest))
	if len(crossed) == 0 {
		return false
	}
	left, right, size := stroke.Right, stroke.Left, crossed[0].Size
	for _, l := range crossed {
		left, right = min(left, l.left), max(right, l.right)
	}
	overrun := stroke.Width() - (right - left)
	if overrun > max(maxOverrun*size, (right-left)/2) || stroke.Height() > maxRise*size {
		return false
	}
	for _, l := range crossed {
		l.struck = true
	}
	return true
}

// markLeaders marks rows of dots, dashes or underscores.
func markLeaders(letters []letter) {
	const minRun = 4
	for start, end := 0, 1; start < len(letters); start, end = end, end+1 {
		first := letters[start]
		for end < len(letters) && letters[end].Rune == first.Rune && letters[end].left-letters[end-1].right < first.Size {
			end++
		}
		if end-start >= minRun && letters[end-1].base == first.base && strings.ContainsRune(".·…_-–—−=─", first.Rune) {
			for i := start; i < end; i++ {
				letters[i].leader = true
			}
		}
	}
}
