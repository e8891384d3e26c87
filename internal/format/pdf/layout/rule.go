package layout

import (
	"cmp"
	"slices"
	"sort"
)

// A rule is a line. If it is level, at is its height, and from and to are its left and right.
type rule struct{ at, from, to float32 }

func (r rule) length() float32 { return r.to - r.from }

// A ruling is some rules, each kind sorted by where they are at.
type ruling struct{ level, upright []rule }

const (
	// snap is how far apart, in points, two rules may be and still meet.
	snap = 2
	// maxRules bounds each kind. More are a drawing.
	maxRules = 2000
)

func newRuling(boxes []Box) ruling {
	var level, upright []rule
	for _, b := range boxes {
		if b.Width() >= b.Height() {
			level = append(level, rule{b.midY(), b.Left, b.Right})
		}
		if b.Height() >= b.Width() {
			upright = append(upright, rule{b.midX(), b.Top, b.Bottom})
		}
	}
	return ruling{joinRules(level), joinRules(upright)}
}

// joinRules makes one rule of pieces that continue each other, as do the borders of cells and the dots of a line.
func joinRules(pieces []rule) (rules []rule) {
	const minLength = 4 // points
	slices.SortFunc(pieces, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for len(pieces) > 0 {
		n := 1
		for n < len(pieces) && pieces[n].at-pieces[0].at < snap*0.75 {
			n++
		}
		at, inLine := pieces[n/2].at, pieces[:n]
		slices.SortFunc(inLine, func(a, b rule) int { return cmp.Compare(a.from, b.from) })
		for i, piece := range inLine {
			if last := len(rules) - 1; i > 0 && piece.from <= rules[last].to+snap {
				rules[last].to = max(rules[last].to, piece.to)
			} else {
				rules = append(rules, rule{at, piece.from, piece.to})
			}
		}
		pieces = pieces[n:]
	}
	if rules = slices.DeleteFunc(rules, func(r rule) bool { return r.length() < minLength }); len(rules) > maxRules {
		return nil
	}
	return rules
}

// within returns the rules that are at low, at high or between them.
func within(rules []rule, low, high float32) []rule {
	first := sort.Search(len(rules), func(i int) bool { return rules[i].at >= low })
	rules = rules[first:]
	return rules[:sort.Search(len(rules), func(i int) bool { return rules[i].at > high })]
}

// parts reports whether a rule between low and high passes the given place along it.
func parts(rules []rule, low, high, along float32) bool {
	return slices.ContainsFunc(within(rules, low, high), func(r rule) bool { return between(along, r.from, r.to) })
}

// turnsCorner reports whether a level rule ends where an upright one does, as the side of a box would.
func (r ruling) turnsCorner(level rule) bool {
	endsAtLevel := func(upright rule) bool { return min(abs(upright.from-level.at), abs(upright.to-level.at)) <= snap }
	return slices.ContainsFunc(within(r.upright, level.from-snap, level.from+snap), endsAtLevel) ||
		slices.ContainsFunc(within(r.upright, level.to-snap, level.to+snap), endsAtLevel)
}

// A grid is rules that meet each other.
type grid struct {
	Box
	ruling
}

// grids returns the sets of rules that meet and are more than a frame, smallest first, so that a table comes before a frame around it.
func (r ruling) grids() (grids []grid) {
	sets := make([]int, len(r.level)+len(r.upright))
	for i := range sets {
		sets[i] = i
	}
	find := func(i int) int {
		for sets[i] != i {
			sets[i] = sets[sets[i]]
			i = sets[i]
		}
		return i
	}
	for i, level := range r.level {
		for j, upright := range r.upright {
			if between(upright.at, level.from-snap, level.to+snap) && between(level.at, upright.from-snap, upright.to+snap) {
				sets[find(len(r.level)+j)] = find(i)
			}
		}
	}
	index := map[int]int{}
	gridOf := func(i int, b Box) *grid {
		at, known := index[find(i)]
		if !known {
			at, grids = len(grids), append(grids, grid{Box: b})
			index[find(i)] = at
		}
		grids[at].Box = grids[at].Union(b)
		return &grids[at]
	}
	for i, level := range r.level {
		g := gridOf(i, Box{level.from, level.at, level.to, level.at})
		g.level = append(g.level, level)
	}
	for j, upright := range r.upright {
		g := gridOf(len(r.level)+j, Box{upright.at, upright.from, upright.at, upright.to})
		g.upright = append(g.upright, upright)
	}
	grids = slices.DeleteFunc(grids, func(g grid) bool {
		return len(g.level) == 0 || len(within(g.upright, g.Left+2*snap, g.Right-2*snap)) == 0
	})
	slices.SortStableFunc(grids, func(a, b grid) int { return cmp.Compare(a.Width()*a.Height(), b.Width()*b.Height()) })
	return grids
}
