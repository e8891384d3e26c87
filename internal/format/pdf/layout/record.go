package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// gather joins the rows into records. A band is the rows between two level rules.
func (t *table) gather() {
	const minRuledRecords = 4
	starts := t.cuts(t.isRuledOff)
	bands := len(starts) - 1
	isRuled := bands >= minRuledRecords || bands > 1 && len(t.upright) > 0
	pitch, drawn := t.recordPitch(), t.drawnRecords()
	for band := range bands {
		start, end := starts[band], starts[band+1]
		isHead := band == 0 && end < len(t.rows) && 2*end <= len(t.rows)+2
		isList := !isHead && t.isList(start, end) && (end-start > 2 || bands < minRuledRecords)
		isWhole := (isRuled || isHead) && !isList && !t.stacksFigures(start, end)
		for i := start; i < end; i++ {
			switch {
			case i == start, t.dividesSpan(i), t.startsAfterBlank(i):
			case isWhole, drawn[i] == inside, drawn[i] == unknown && t.goesOn(i, pitch):
				t.addToRecord(i)
				continue
			}
			t.cells = append(t.cells, make([][]piece, len(t.widths)))
			t.addToRecord(i)
		}
	}
}

func (t *table) isRuledOff(i int) bool {
	return len(within(t.level, t.rows[i-1].midY(), t.rows[i].midY())) > 0
}

func (t *table) addToRecord(i int) {
	record := t.cells[len(t.cells)-1]
	for column, p := range t.pieces[i] {
		if !p.isEmpty() {
			record[column] = append(record[column], p)
		}
	}
}

// cuts returns the first row, each later one that starts something, and the number of rows.
func (t *table) cuts(starts func(i int) bool) []int {
	cuts := []int{0}
	for i := 1; i < len(t.rows); i++ {
		if starts(i) {
			cuts = append(cuts, i)
		}
	}
	return append(cuts, len(t.rows))
}

// A standing is where a row is in its record.
type standing int

const (
	unknown standing = iota
	opening
	inside
)

// drawnRecords reads the order of drawing. Most programs draw a cell at a time,
// so rows whose words are interleaved, and that have one name, are one record.
func (t *table) drawnRecords() []standing {
	earliest := make([]int, len(t.rows)+1) // of a row and those below it
	earliest[len(t.rows)] = math.MaxInt
	for i, r := range slices.Backward(t.rows) {
		earliest[i] = min(earliest[i+1], r.phrases[0].first().order)
	}
	latest := 0
	starts := t.cuts(func(i int) bool {
		above := t.rows[i-1].phrases
		latest = max(latest, above[len(above)-1].last().order)
		return latest < earliest[i]
	})
	standings := make([]standing, len(t.rows))
	for i, start := range starts[:len(starts)-1] {
		end := starts[i+1]
		isNamed := t.count(start, end, func(i int) bool { return !t.stub(i).isEmpty() }) > 0
		isOne := t.count(start, end, t.startsAfresh) <= 1 && t.count(start, end, t.hasFigure) <= 1
		if end-start > 1 && isNamed && isOne {
			standings[start] = opening
			for j := start + 1; j < end; j++ {
				standings[j] = inside
			}
		}
	}
	return standings
}

// stub returns the first piece of a row, which names it.
func (t *table) stub(i int) piece { return t.pieces[i][0] }

func (t *table) hasFigure(i int) bool {
	return slices.ContainsFunc(t.pieces[i][1:], func(p piece) bool { return p.figure })
}

// stacksFigures reports whether a band has more rows of figures than one record would.
func (t *table) stacksFigures(start, end int) bool {
	named := t.count(start, end, func(i int) bool { return t.hasFigure(i) && t.startsAfresh(i) })
	return named > 1 || t.count(start, end, t.hasFigure) > 3
}

// startsAfresh reports whether a row has a name of its own, and more.
func (t *table) startsAfresh(i int) bool {
	return !t.stub(i).isEmpty() && len(t.rows[i].phrases) > 1 && !t.runsOn(i, 0)
}

func (t *table) count(start, end int, holds func(row int) bool) (count int) {
	for i := start; i < end; i++ {
		if holds(i) {
			count++
		}
	}
	return count
}

// isList reports whether nearly every row of a band starts afresh.
func (t *table) isList(start, end int) bool {
	fresh := t.count(start, end, t.startsAfresh)
	return fresh > 4 && 2*fresh > end-start || fresh == end-start
}

// recordPitch returns the usual distance to a row that starts afresh, from the row above it.
func (t *table) recordPitch() float32 {
	var pitches []float32
	for i := 1; i < len(t.rows); i++ {
		if t.startsAfresh(i) && !t.isRuledOff(i) {
			pitches = append(pitches, t.rows[i].base-t.rows[i-1].base)
		}
	}
	if len(pitches) == 0 {
		return 0
	}
	slices.Sort(pitches)
	return pitches[len(pitches)/2]
}

// startsAfterBlank reports whether a row has a name and more, and room for a line above it.
func (t *table) startsAfterBlank(i int) bool {
	const minPitch = 1.9
	r := t.rows[i]
	return r.base-t.rows[i-1].base > minPitch*r.size && len(r.phrases) > 1 && !t.stub(i).isEmpty()
}

// dividesSpan reports whether a row has several pieces under one of the record so far.
func (t *table) dividesSpan(i int) bool {
	for _, cell := range t.cells[len(t.cells)-1] {
		under := 0
		for _, p := range t.pieces[i] {
			if len(cell) > 0 && cell[0].span > 1 && !p.isEmpty() && p.gapTo(cell[0].Box) < 0 {
				under++
			}
		}
		if under > 1 {
			return true
		}
	}
	return false
}

// goesOn reports whether a row that no rule sets off is more of the record above it.
func (t *table) goesOn(i int, recordPitch float32) bool {
	const overlapping, loose, tighter = 0.8, 1.6, 0.85
	record, stub := t.cells[len(t.cells)-1], t.stub(i)
	pitch, size := t.rows[i].base-t.rows[i-1].base, max(t.rows[i].size, t.rows[i-1].size)
	hasFigure := slices.ContainsFunc(record[1:], func(cell []piece) bool { return len(cell) > 0 && cell[0].figure })
	onlyNamed := !slices.ContainsFunc(record[1:], isFilled)
	isHead := len(t.cells) == 1 && (len(record[0]) == 0 || stub.isEmpty())
	switch {
	case pitch < overlapping*size:
		return true
	case pitch > loose*size, t.hasFigure(i) && (hasFigure || t.stacks(i)):
		return false
	case pitch < tighter*recordPitch && !onlyNamed:
		return true
	case stub.isEmpty():
		return onlyNamed || !t.hasFigure(i) && (isHead || hasFigure || t.allRunOn(i))
	case len(record[0]) == 0:
		return isHead && !t.hasFigure(i)
	}
	return t.runsOn(i, 0) && (onlyNamed || len(t.rows[i].phrases) == 1 || t.allRunOn(i))
}

// stacks reports whether a named row has a figure under a cell of the record so far.
func (t *table) stacks(i int) bool {
	record := t.cells[len(t.cells)-1]
	for column, p := range t.pieces[i] {
		if column > 0 && p.figure && isFilled(record[column]) {
			return !t.stub(i).isEmpty()
		}
	}
	return false
}

func (t *table) allRunOn(i int) bool {
	for column, p := range t.pieces[i] {
		if !p.isEmpty() && !t.wraps(i, column) {
			return false
		}
	}
	return true
}

// above returns the piece just over that of a row, or an empty one.
func (t *table) above(i, column int) piece {
	const maxPitch = 1.6
	for j := i - 1; j >= 0 && t.rows[i].base-t.rows[j].base < maxPitch*t.rows[i].size; j-- {
		if p := t.pieces[j][column]; !p.isEmpty() {
			return p
		}
	}
	return piece{}
}

// wraps reports whether a piece's first word had no room on the line above it.
func (t *table) wraps(i, column int) bool {
	above, p := t.above(i, column), t.pieces[i][column]
	if above.isEmpty() || above.isLabel() || above.first().Bold != p.first().Bold {
		return false
	}
	indent := above.Left - t.rows[0].Left
	if column > 0 || indent < 0 {
		indent = 0
	}
	return indent+above.Width()+p.size/4+p.first().Width() > t.widths[column]
}

// runsOn reports whether a piece reads as the rest of the one above it.
func (t *table) runsOn(i, column int) bool {
	above, p := t.above(i, column), t.pieces[i][column]
	if above.isEmpty() || above.isLabel() || t.rows[i-1].isTerse() && len(t.rows[i].phrases) > 1 {
		return false
	}
	isUnfinished := strings.HasSuffix(above.last().Text, ",") || slices.Contains(joiners, above.last().Text)
	return isUnfinished || startsLow(p.phrase) && (!startsLow(above.phrase) || len(above.words) > 2 && t.wraps(i, column))
}

// isTerse reports whether r is several cells of one word each.
func (r row) isTerse() bool {
	return len(r.phrases) > 1 && !slices.ContainsFunc(r.phrases, func(p phrase) bool { return len(p.words) > 1 })
}

// joiners are words with which no name ends.
var joiners = []string{"&", "and", "or", "of", "for", "in", "to", "with", "the", "by"}

func startsLow(p phrase) bool {
	r, _ := utf8.DecodeRuneInString(p.first().Text)
	return unicode.IsLower(r) || r == '(' && !marker.MatchString(p.first().Text)
}
