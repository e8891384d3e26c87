package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A table is rows of text that have been set in columns.
type table struct {
	rows    []row
	gutters []gutter
	ruling
	// pieces has, for each row, what it has in each column.
	pieces [][]piece
	// widths are those of the widest piece in each column.
	widths []float32
	// cells has, for each record and column, the lines of the cell.
	cells [][][]piece
}

// A piece is one line of a cell, or nothing.
type piece struct {
	phrase
	// span is the number of columns that it lies in.
	span   int
	figure bool
	// gappy says that it has a gap where there is no gutter.
	gappy bool
}

func (p piece) isEmpty() bool { return p.span == 0 }

func newTable(rows []row, gutters []gutter, rules ruling) *table {
	t := &table{rows: rows, gutters: gutters, ruling: rules, widths: make([]float32, len(gutters)+1)}
	for _, r := range rows {
		pieces := make([]piece, len(t.widths))
		for _, p := range r.phrases {
			first, last := reach(gutters, p)
			gappy := !pieces[first].isEmpty()
			if gappy {
				p = pieces[first].join(p)
			}
			pieces[first] = piece{p, last - first + 1, p.isFigure(), gappy}
			if first == last {
				t.widths[first] = max(t.widths[first], p.Width())
			}
		}
		t.pieces = append(t.pieces, pieces)
	}
	return t
}

// gather joins the rows into records. A band is the rows between two level rules.
func (t *table) gather() {
	var starts []int
	for i := range t.rows {
		if i == 0 || len(within(t.level, t.rows[i-1].midY(), t.rows[i].midY())) > 0 {
			starts = append(starts, i)
		}
	}
	ends := append(slices.Clone(starts[1:]), len(t.rows))
	const minRuledRecords = 4
	isRuled := len(starts) >= minRuledRecords || len(starts) > 1 && len(t.upright) > 0
	pitch := t.recordPitch()
	for band, start := range starts {
		end := ends[band]
		isHead := band == 0 && end < len(t.rows) && 2*end <= len(t.rows)+2
		isList := !isHead && t.isList(start, end) && (end-start > 2 || len(starts) < minRuledRecords)
		isWhole := (isRuled || isHead) && !isList && !t.stacksFigures(start, end)
		for i := start; i < end; i++ {
			isInRecord := i > start && !t.dividesSpan(i) && !t.startsAfterBlank(i)
			if !isInRecord || !isWhole && !t.goesOn(i, pitch) {
				t.cells = append(t.cells, make([][]piece, len(t.widths)))
			}
			record := t.cells[len(t.cells)-1]
			for column, p := range t.pieces[i] {
				if !p.isEmpty() {
					record[column] = append(record[column], p)
				}
			}
		}
	}
	if len(t.upright) > 0 {
		t.joinTallCells()
	}
}

// stub returns the first piece of a row, which names it.
func (t *table) stub(i int) piece { return t.pieces[i][0] }

func (t *table) hasFigure(i int) bool {
	return slices.ContainsFunc(t.pieces[i][1:], func(p piece) bool { return p.figure })
}

// stacksFigures reports whether a band has several rows with both a name and figures.
func (t *table) stacksFigures(start, end int) bool {
	named, bare := 0, 0
	for i := start; i < end; i++ {
		switch {
		case !t.hasFigure(i):
		case !t.stub(i).isEmpty() && (named == 0 || !t.runsOn(i, 0)):
			named++
		default:
			bare++
		}
	}
	return named > 1 || named+bare > 3
}

// isList reports whether nearly every row of a band starts afresh, with a name and more.
func (t *table) isList(start, end int) bool {
	fresh := 0
	for i := start; i < end; i++ {
		if !t.stub(i).isEmpty() && len(t.rows[i].phrases) > 1 && !t.runsOn(i, 0) {
			fresh++
		}
	}
	return fresh > 4 && 2*fresh > end-start || fresh == end-start
}

// recordPitch returns the usual distance to a row that has a name and more, from the row above it.
func (t *table) recordPitch() float32 {
	var pitches []float32
	for i := 1; i < len(t.rows); i++ {
		if stub := t.stub(i); !stub.isEmpty() && len(t.rows[i].phrases) > 1 && !startsLow(stub.phrase) {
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
	if above.isEmpty() || above.isLabel() {
		return false
	}
	isUnfinished := strings.HasSuffix(above.last().Text, ",") || slices.Contains(joiners, above.last().Text)
	return isUnfinished || startsLow(p.phrase) && (!startsLow(above.phrase) || len(above.words) > 2 && t.wraps(i, column))
}

// joiners are words with which no name ends.
var joiners = []string{"&", "and", "or", "of", "for", "in", "to", "with", "the", "by"}

func startsLow(p phrase) bool {
	r, _ := utf8.DecodeRuneInString(p.first().Text)
	return unicode.IsLower(r) || r == '(' && !marker.MatchString(p.first().Text)
}

// joinTallCells puts the text of a ruled cell that spans records in the first of them.
func (t *table) joinTallCells() {
	tops := make([]float32, len(t.cells))
	for i, record := range t.cells {
		tops[i] = t.rows[len(t.rows)-1].midY()
		for _, p := range slices.Concat(record...) {
			tops[i] = min(tops[i], p.midY())
		}
	}
	for column := range t.widths {
		x := t.middleOf(column)
		for start, end := 0, 1; start < len(t.cells); start, end = end, end+1 {
			for end < len(t.cells) && len(within(t.level, tops[end-1], tops[end])) > 0 && !parts(t.level, tops[end-1], tops[end], x) {
				end++
			}
			joinCell(t.cells[start:end], column)
		}
	}
}

func (t *table) middleOf(column int) float32 {
	const inset = 3 * snap
	if column == 0 {
		return t.gutters[0].left - inset
	}
	return t.gutters[column-1].right + inset
}

// joinCell leaves a column as it is if its lines are not one paragraph: it only lacks its rules.
func joinCell(records [][][]piece, column int) {
	const maxPitch = 1.5
	var lines []piece
	filled := 0
	for _, record := range records {
		lines = append(lines, record[column]...)
		filled += min(len(record[column]), 1)
	}
	for i := 1; i < len(lines); i++ {
		if lines[i].base-lines[i-1].base > maxPitch*lines[i].size || lines[i].figure && lines[i-1].figure {
			return
		}
	}
	if filled > 2 && filled == len(records) {
		return
	}
	for _, record := range records {
		record[column] = nil
	}
	records[0][column] = lines
}

// block returns the table without its empty rows and columns.
func (t *table) block() Block {
	first, last := t.rows[0].phrases[0].first(), t.rows[len(t.rows)-1]
	b := Block{Kind: Table, Opens: true, Start: first.Box, order: first.order, typ: Type{Size: last.size}}
	isUsed := make([]bool, len(t.widths))
	for _, record := range t.cells {
		for column, lines := range record {
			isUsed[column] = isUsed[column] || len(lines) > 0
		}
	}
	for _, record := range t.cells {
		var cells []Cell
		for column, lines := range record {
			if isUsed[column] {
				cells = append(cells, cellOf(lines))
			}
		}
		if slices.ContainsFunc(cells, func(c Cell) bool { return len(c) > 0 }) {
			b.Rows = append(b.Rows, cells)
		}
	}
	return b
}

func cellOf(lines []piece) (cell Cell) {
	for i, p := range lines {
		var text spanBuilder
		var before *word
		for j := range p.words {
			text.add(spacesBetween(before, &p.words[j]), &p.words[j])
			before = &p.words[j]
		}
		if i > 0 && hangs(lines[i-1].last(), p.first()) {
			cell = new(vocabulary).mend(cell, text.finish())
			continue
		}
		if i > 0 {
			cell = append(cell, Cell{{Text: " "}}...)
		}
		cell = append(cell, text.finish()...)
	}
	return cell
}
