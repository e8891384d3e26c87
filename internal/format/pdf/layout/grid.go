package layout

import "slices"

// takeGrids takes the tables that have upright rules.
func (s *sheet) takeGrids() {
	const maxGrids = 100
	grids := s.rules.grids()
	for _, g := range grids[:min(len(grids), maxGrids)] {
		var inside []phrase
		for _, p := range s.phrases {
			if g.holds(p.Box) {
				inside = append(inside, p)
			}
		}
		if t := gridTable(g, inside); t != nil {
			s.take(t)
		}
	}
}

// gridTable returns nil if the phrases in a grid are no table.
func gridTable(g grid, phrases []phrase) *table {
	rows := rowsOf(phrases)
	splitAtRules(rows, g.upright)
	ruled := ruledGutters(rows, g.upright)
	if len(ruled) == 0 {
		return nil
	}
	// A title or a note may be inside the frame.
	isInside := func(r row) bool {
		return len(r.phrases) > 1 || parts(g.upright, ruled[0].left-snap, ruled[len(ruled)-1].right+snap, r.midY())
	}
	rows = rows[slices.IndexFunc(rows, isInside):]
	for !isInside(rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
	t := newTable(rows, withOpenGutters(ruled, rows), g.ruling)
	t.widenTitles()
	t.gather()
	t.raiseTallCells()
	isFramedProse := len(g.level) < 3 && t.isProse()
	if isFramedProse || len(t.cells) < 2 || t.fullRecords() < min(len(t.cells)-1, 2) {
		return nil
	}
	return t
}

// widenTitles moves a title that stands in the middle of several columns to the first of them, where Markdown has it.
func (t *table) widenTitles() {
	for i, pieces := range t.pieces[:min(len(t.pieces)-1, maxTitleRows)] {
		isRuled := func(g gutter) bool { return parts(t.upright, g.left-2*snap, g.right+2*snap, t.rows[i].midY()) }
		first := 0 // of the cell
		for column := 1; column < len(pieces); column++ {
			switch g := t.gutters[column-1]; {
			case isRuled(g):
				first = column
			case first > 0 && pieces[first].isEmpty() && g.ruled:
				pieces[first], pieces[column] = pieces[column], piece{}
			}
		}
	}
}

// raiseTallCells moves a cell that spans several records to the first of them, where Markdown has it.
func (t *table) raiseTallCells() {
	for at, record := range t.cells {
		for column, cell := range record {
			if !isFilled(cell) {
				continue
			}
			if top := t.topOfSpan(at, column); top > 0 && top < at {
				t.cells[top][column], record[column] = cell, nil
			}
		}
	}
}

// topOfSpan returns the first record that a cell lies in. It spans those whose rules stop short of it, if it is their only text there.
func (t *table) topOfSpan(at, column int) int {
	x := t.cells[at][column][0].midX()
	isOpenAbove := func(record int) bool {
		if record == 0 || record == len(t.cells) {
			return false
		}
		row := t.firstRows[record]
		return t.isRuledOff(row) && !parts(t.level, t.rows[row-1].midY(), t.rows[row].midY(), x)
	}
	for below := at + 1; isOpenAbove(below); below++ {
		if isFilled(t.cells[below][column]) {
			return at
		}
	}
	top := at
	for isOpenAbove(top) {
		if top--; isFilled(t.cells[top][column]) {
			return at
		}
	}
	return top
}

// fullRecords counts the records that have several cells.
func (t *table) fullRecords() (count int) {
	for _, record := range t.cells {
		if first := slices.IndexFunc(record, isFilled); first >= 0 && slices.ContainsFunc(record[first+1:], isFilled) {
			count++
		}
	}
	return count
}

func isFilled(cell []piece) bool { return len(cell) > 0 }

func boundsOf(rows []row) Box {
	bounds := rows[0].Box
	for _, r := range rows {
		bounds = bounds.Union(r.Box)
	}
	return bounds
}
