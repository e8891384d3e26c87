package layout

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

// gather joins the rows into records. A band is the rows between two level rules.
func (t *table) gather() {
	const minRuledRecords = 4
	starts := t.cuts(t.isRuledOff)
	bands := len(starts) - 1
	isRuled := bands >= minRuledRecords || bands > 1 && len(t.upright) > 0
	drawn := t.drawnRecords()
	for band := range bands {
		start, end := starts[band], starts[band+1]
		isHead := band == 0 && end < len(t.rows) && 2*end <= len(t.rows)+2
		isPair := end-start == 2 && bands >= minRuledRecords // two lines are too few to be a list
		isRecord := isRuled && (isPair || !t.isList(start, end))
		isWhole := (isHead || isRecord) && !t.stacksFigures(start, end)
		for i := start; i < end; i++ {
			switch {
			case i == start, t.dividesSpan(i), t.startsAfterBlank(i):
			case isWhole, drawn[i] == inside, drawn[i] == unknown && t.goesOn(i):
				t.addToRecord(i)
				continue
			}
			t.cells, t.firstRows = append(t.cells, make([][]piece, len(t.widths))), append(t.firstRows, i)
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
	named := t.count(start, end, func(i int) bool {
		first := slices.IndexFunc(t.pieces[i], func(p piece) bool { return !p.isEmpty() })
		if first == 0 {
			return t.hasFigure(i) && !t.runsOn(i)
		}
		return t.hasFigure(i) && !t.pieces[i][first].figure
	})
	return named > 1 || t.count(start, end, t.hasFigure) > 3
}

// startsAfresh reports whether a row has a name of its own, and more.
func (t *table) startsAfresh(i int) bool {
	return !t.stub(i).isEmpty() && len(t.rows[i].phrases) > 1 && !t.runsOn(i)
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

// startsAfterBlank reports whether a row has a name and more, and room for a line above it.
// In a grid, a record's first name may stand in the middle of a tall cell.
func (t *table) startsAfterBlank(i int) bool {
	const minPitch = 1.9
	if awaitsName := len(t.upright) > 0 && !isFilled(t.cells[len(t.cells)-1][0]); awaitsName {
		return false
	}
	return pitchAt(t.rows, i) > minPitch && len(t.rows[i].phrases) > 1 && !t.stub(i).isEmpty()
}

// dividesSpan reports whether a row has several pieces under one of the record so far.
func (t *table) dividesSpan(i int) bool {
	for _, cell := range t.cells[len(t.cells)-1] {
		if !isFilled(cell) || cell[0].span == 1 {
			continue
		}
		under := 0
		for _, p := range t.pieces[i] {
			if !p.isEmpty() && p.gapTo(cell[0].Box) < 0 {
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
func (t *table) goesOn(i int) bool {
	const overlapping, loose = 0.8, 1.45
	record, isNamed := t.cells[len(t.cells)-1], !t.stub(i).isEmpty()
	hasFigure := slices.ContainsFunc(record[1:], func(cell []piece) bool { return isFilled(cell) && cell[0].figure })
	onlyNamed := !slices.ContainsFunc(record[1:], isFilled)
	isHead := len(t.cells) == 1
	switch pitch := pitchAt(t.rows, i); {
	case pitch < overlapping:
		return true
	case pitch > loose:
		return false
	case onlyNamed:
		return !isNamed || t.runsOn(i)
	case t.hasFigure(i):
		return false
	case !isNamed:
		return isHead || hasFigure || t.allWrap(i)
	case !isFilled(record[0]):
		return isHead
	}
	return t.runsOn(i) && (len(t.rows[i].phrases) == 1 || t.allWrap(i))
}

func (t *table) allWrap(i int) bool {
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

// runsOn reports whether a row's name reads as the rest of the one above it.
func (t *table) runsOn(i int) bool {
	above, p := t.above(i, 0), t.stub(i)
	if above.isEmpty() || above.isLabel() {
		return false
	}
	if hangs(above.last(), p.first()) {
		return true
	}
	if t.rows[i-1].isTerse() && len(t.rows[i].phrases) > 1 {
		return false
	}
	isFull := len(above.words) > 2 && t.wraps(i, 0)
	caseTells := isFull || !startsLow(above.phrase)
	return caseTells && startsLow(p.phrase)
}

// isTerse reports whether r is several cells of one word each.
func (r row) isTerse() bool {
	return len(r.phrases) > 1 && !slices.ContainsFunc(r.phrases, func(p phrase) bool { return len(p.words) > 1 })
}

func startsLow(p phrase) bool {
	r, _ := utf8.DecodeRuneInString(p.first().Text)
	return unicode.IsLower(r) || r == '(' && !marker.MatchString(p.first().Text)
}
