package layout

import "slices"

// takeGrids takes the tables that have upright rules. Their titles may be turned, and so be on other sheets.
func (s *sheet) takeGrids(others []*sheet) {
	const maxGrids = 100
	grids := s.rules.grids()
	for _, g := range grids[:min(len(grids), maxGrids)] {
		var inside []phrase
		for _, p := range s.phrases {
			if g.holds(p.Box) {
				inside = append(inside, p)
			}
		}
		if len(inside) == 0 {
			continue
		}
		t := gridTable(g, inside)
		if t == nil || s.isChart(g.Box) || s.goesOnBelow(t, g) {
			continue
		}
		if guests := s.turnedIn(g.Box, others); len(guests) > 0 {
			if whole := gridTable(g, slices.Concat(inside, guests)); whole != nil {
				t = whole
			}
		}
		s.take(t, others...)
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
	gutters := withOpenGutters(ruled, rows)
	splitAtGutters(rows, gutters)
	t := newTable(rows, gutters, g.ruling)
	t.widenTitles()
	t.gather()
	t.joinTallCells()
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

// isChart reports whether an area has more slanting strokes than the corners of a table would.
func (s *sheet) isChart(area Box) bool {
	const maxCorner, maxLength = 8, 1.5
	var length float32
	for _, slant := range s.slants {
		if area.holds(slant) && max(slant.Width(), slant.Height()) > maxCorner {
			length += slant.Width() + slant.Height()
		}
	}
	return length > maxLength*area.Width()
}

// goesOnBelow reports whether a grid is only the head of a table whose body has no upright rules.
func (s *sheet) goesOnBelow(t *table, g grid) bool {
	const maxDrop = 3
	if len(t.cells) > maxTitleRows {
		return false
	}
	below := Box{g.Left, g.Bottom, g.Right, g.Bottom + maxDrop*t.rows[0].size}
	figures := 0
	for _, p := range s.phrases {
		if below.holds(p.Box) && p.isFigure() {
			figures++
		}
	}
	return figures >= max(len(t.gutters), 2)
}

// turnedIn returns the phrases of other sheets that lie in an area, each as one word of this sheet.
func (s *sheet) turnedIn(area Box, others []*sheet) (guests []phrase) {
	for _, other := range others {
		for _, p := range other.phrases {
			if box := p.turned(s.angle - other.angle); other.angle%90 == 0 && area.holds(box) {
				w := *p.first()
				w.Box, w.Text, w.glued = box, p.text(), false
				w.setOn(box.midY(), w.Size)
				guests = append(guests, newPhrase([]word{w}))
			}
		}
	}
	return guests
}

// take makes a table a block of s, and removes its phrases from the sheets that had them.
func (s *sheet) take(t *table, others ...*sheet) {
	taken := map[int]bool{}
	for _, r := range t.rows {
		for _, p := range r.phrases {
			for i := range p.words {
				taken[p.words[i].order] = true
			}
		}
	}
	bounds := boundsOf(t.rows)
	s.phrases = slices.DeleteFunc(s.phrases, func(p phrase) bool {
		return taken[p.first().order] || p.isLeader() && bounds.holds(p.Box)
	})
	for _, other := range others {
		other.phrases = slices.DeleteFunc(other.phrases, func(p phrase) bool { return taken[p.first().order] })
	}
	s.tables = append(s.tables, t.block())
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
