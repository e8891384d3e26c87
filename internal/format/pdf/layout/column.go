package layout

import (
	"cmp"
	"slices"
	"sort"
)

// A gutter is the room between two columns.
type gutter struct {
	left, right float32
	ruled       bool
}

func (g gutter) mid() float32 { return (g.left + g.right) / 2 }

// guttersOf finds the stretches that far fewer phrases cover than do the columns
// on each side. A few may, since a title can span columns. A row of one phrase tells nothing.
func guttersOf(rows []row) (gutters []gutter) {
	const contrast = 2.5
	type edge struct{ x, step float32 }
	var edges []edge
	for _, r := range rows {
		if len(r.phrases) > 1 {
			for _, p := range r.phrases {
				edges = append(edges, edge{p.Left, 1}, edge{p.Right, -1})
			}
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(b.step, a.step)) })
	var cover, peak, floor float32
	var valley gutter
	inValley := false
	for i := range len(edges) - 1 {
		cover += edges[i].step
		here := gutter{left: edges[i].x, right: edges[i+1].x}
		isLower := cover < floor || cover == floor && here.right-here.left > valley.right-valley.left
		switch {
		case inValley && cover > 0 && cover >= contrast*floor:
			gutters, inValley, peak = append(gutters, valley), false, cover
		case inValley && isLower, !inValley && contrast*cover <= peak:
			valley, floor, inValley = here, cover, true
		case !inValley:
			peak = max(peak, cover)
		}
	}
	return gutters
}

// ruledGutters returns a gutter for each place at which an upright rule has text on both sides.
func ruledGutters(rows []row, upright []rule) (gutters []gutter) {
	for _, r := range rows {
		for i := 1; i < len(r.phrases); i++ {
			for _, u := range within(upright, r.phrases[i-1].midX(), r.phrases[i].midX()) {
				if between(r.midY(), u.from, u.to) {
					gutters = append(gutters, gutter{u.at, u.at, true})
				}
			}
		}
	}
	slices.SortFunc(gutters, func(a, b gutter) int { return cmp.Compare(a.left, b.left) })
	return slices.CompactFunc(gutters, func(a, b gutter) bool { return abs(a.left-b.left) < 2*snap })
}

// withOpenGutters adds to the gutters of a grid those between columns that it does not rule off.
func withOpenGutters(ruled []gutter, rows []row) []gutter {
	gutters := slices.Clone(ruled)
	for column := range len(ruled) + 1 {
		var inside []row
		for _, r := range rows {
			r.phrases = slices.DeleteFunc(slices.Clone(r.phrases), func(p phrase) bool { return columnAt(ruled, p.midX()) != column })
			if len(r.phrases) > 0 {
				inside = append(inside, r)
			}
		}
		for _, g := range guttersOf(inside) {
			if partsFigures(g, inside) {
				gutters = append(gutters, g)
			}
		}
	}
	slices.SortFunc(gutters, func(a, b gutter) int { return cmp.Compare(a.left, b.left) })
	return gutters
}

// partsFigures reports whether many rows have a figure just after g, and more than a marker before it.
func partsFigures(g gutter, rows []row) bool {
	const minRows = 3
	count := 0
	for _, r := range rows {
		next := slices.IndexFunc(r.phrases, func(p phrase) bool { return p.Left >= g.mid() })
		if next > 0 && r.phrases[next].isFigure() && !r.phrases[next-1].isMarker() {
			count++
		}
	}
	return count >= minRows && 3*count >= len(rows)
}

func columnAt(gutters []gutter, x float32) int {
	return sort.Search(len(gutters), func(i int) bool { return gutters[i].mid() > x })
}

// reach returns the first and the last column that p lies in.
func reach(gutters []gutter, p phrase) (first, last int) {
	first = sort.Search(len(gutters), func(i int) bool { return gutters[i].left > p.Left+p.size/4 })
	last = sort.Search(len(gutters), func(i int) bool { return gutters[i].right > p.Right-p.size/4 })
	if first > last { // it lies in a gutter
		first = columnAt(gutters, p.midX())
		return first, first
	}
	return first, last
}

// splitAtRules cuts each phrase that an upright rule goes through, between two of its words.
func splitAtRules(rows []row, upright []rule) {
	isCut := func(before, after *word) bool {
		return !after.glued && parts(upright, before.Right-snap, after.Left+snap, before.midY())
	}
	for i, r := range rows {
		var phrases []phrase
		for _, p := range r.phrases {
			start := 0
			for end := 1; end <= len(p.words); end++ {
				if end == len(p.words) || isCut(&p.words[end-1], &p.words[end]) {
					phrases, start = append(phrases, newPhrase(p.words[start:end:end])), end
				}
			}
		}
		slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
		rows[i].phrases = phrases
	}
}

// maxTitleRows is how far down a table the titles of its columns are looked for.
const maxTitleRows = 3

// withoutTitleGutters joins a column that has only a title to the one beside it
// that has none, as when a title is set to the left and its figures to the right.
func withoutTitleGutters(gutters []gutter, rows []row) []gutter {
	top, bottom := make([]int, len(gutters)+1), make([]int, len(gutters)+1)
	hasData := make([]bool, len(gutters)+1)
	for i, r := range rows {
		for _, p := range r.phrases {
			if first, last := reach(gutters, p); first == last && len(r.phrases) > 1 {
				top[first], bottom[first] = cmp.Or(top[first], i+1), i+1
				isTitle := i < maxTitleRows && (!p.isFigure() || year.MatchString(p.text()))
				hasData[first] = hasData[first] || !isTitle
			}
		}
	}
	onlyHeads := func(title, body int) bool { return !hasData[title] && bottom[title] < top[body] }
	var kept []gutter
	joined := false
	for i, g := range gutters {
		namesHaveNoTitle := i == 0 && len(gutters) > 1 && onlyHeads(1, 2)
		headsLeft := onlyHeads(i+1, i) && !namesHaveNoTitle
		if joined = !joined && (onlyHeads(i, i+1) || headsLeft); !joined {
			kept = append(kept, g)
		}
	}
	return kept
}
