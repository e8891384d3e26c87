package pptx

import (
	"cmp"
	"math"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// maxArranged is the most boxes among which rows and columns are looked for.
const maxArranged = 1000

// An axis is a direction on a slide.
type axis int

const (
	across axis = iota
	down
)

// An extent is a range of one axis.
type extent struct{ from, to float64 }

func (e extent) length() float64 { return e.to - e.from }

// inner leaves out the edges, since boxes often overlap where their text does not.
func (e extent) inner() extent {
	margin := e.length() / 8
	return extent{e.from + margin, e.to - margin}
}

// A rectangle has an extent on each axis.
type rectangle [2]extent

// A box is a shape that has something to say, and where it stands.
type box struct {
	shape *parts.Node
	at    rectangle
	look  look
}

// readingOrder puts boxes in the order in which a person reads them: by rows and
// columns, whichever keeps a heading or a label with its text.
func readingOrder(boxes []box) []box {
	if len(boxes) < 2 {
		return boxes
	}
	rows, columns := split(boxes, down), split(boxes, across)
	var groups [][]box
	switch {
	case len(boxes) > maxArranged:
		return slices.Concat(rows...)
	case len(rows) == 1 && len(columns) == 1: // the first lies behind or across the others
		groups = [][]box{rows[0][:1], rows[0][1:]}
	case len(rows) == 1:
		groups = columns
	case len(columns) == 1:
		groups = betweenWideRows(rows)
	case len(rows) == len(boxes) || !readsDown(rows, columns):
		groups = rows
	default:
		groups = tiersOfCards(rows)
		if groups == nil {
			groups = columns
		}
	}
	var ordered []box
	for _, group := range groups {
		ordered = append(ordered, readingOrder(group)...)
	}
	return ordered
}

// split parts boxes at each gap that runs through all of them.
func split(boxes []box, along axis) (bands [][]box) {
	boxes = slices.SortedStableFunc(slices.Values(boxes), func(a, b box) int { return cmp.Compare(a.at[along].from, b.at[along].from) })
	end := math.Inf(-1)
	for _, b := range boxes {
		inner := b.at[along].inner()
		if inner.from > end || bands == nil {
			bands = append(bands, nil)
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], b)
		end = max(end, inner.to)
	}
	return bands
}

// betweenWideRows joins the rows that have columns in common, such as those below a line across the slide.
func betweenWideRows(rows [][]box) [][]box {
	groups := [][]box{rows[0]}
	for _, row := range rows[1:] {
		last := groups[len(groups)-1]
		if joined := slices.Concat(last, row); len(last) > 1 && len(split(joined, across)) > 1 {
			groups[len(groups)-1] = joined
		} else {
			groups = append(groups, row)
		}
	}
	return groups
}

// readsDown reports whether a box in a grid belongs with the one below it, and not
// with the one beside it. A heading looks unlike its text, or else stands nearer to it.
func readsDown(rows, columns [][]box) bool {
	const plainly = 0.75
	if isTable := mean(columns[0], figure) == 0 && mean(columns[1], figure) > 0.5; isTable {
		return false
	}
	if by := unlikeness(rows[0], rows[1]) - unlikeness(columns[0], columns[1]); math.Abs(by) >= plainly {
		return by > 0
	}
	return slices.Min(gaps(rows, down)) < slices.Min(gaps(columns, across))
}

// gaps returns the room between each band and the next.
func gaps(bands [][]box, along axis) []float64 {
	room := make([]float64, len(bands)-1)
	for i := range room {
		last := slices.MaxFunc(bands[i], func(a, b box) int { return cmp.Compare(a.at[along].to, b.at[along].to) })
		room[i] = max(bands[i+1][0].at[along].from-last.at[along].to, 0)
	}
	return room
}

// tiersOfCards joins rows in equal groups that are set well apart, or returns nil if there are none.
func tiersOfCards(rows [][]box) (tiers [][]box) {
	room := gaps(rows, down)
	widest := slices.Max(room)
	size := slices.IndexFunc(room, func(gap float64) bool { return gap > widest/2 }) + 1
	if size < 2 || len(rows)%size != 0 {
		return nil
	}
	for i, gap := range room {
		if endsTier := (i+1)%size == 0; endsTier != (gap > widest/2) {
			return nil
		}
	}
	for tier := range slices.Chunk(rows, size) {
		tiers = append(tiers, slices.Concat(tier...))
	}
	return tiers
}
