package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// sampleRows is how many filled rows are looked at to find the header.
const sampleRows = 200

// span returns the columns that the table fills: those on which the most cells
// agree. Titles count for little, being narrow, and so does one ragged row.
func span(rows []Row) (start, end int) {
	votes := map[int]int{}
	for _, row := range rows {
		if row.isRemark() {
			continue
		}
		at := row.end()
		if votes[at] == 0 {
			votes[at] = 1
		} else {
			votes[at] += at
		}
		if cmp.Or(votes[at]-votes[end], at-end) > 0 {
			end = at
		}
	}
	start = end
	for _, row := range rows {
		if row.end() == end {
			start = min(start, row.start())
		}
	}
	return start, end
}

// firstRow returns the index of the table's first row, below any titles.
// The rows are filled, and there is at least one.
func firstRow(rows []Row) int {
	start, end := span(rows)
	for i, row := range rows[:len(rows)-1] {
		if opens(row, rows[i+1], end-start, end) {
			return i
		}
	}
	return max(0, slices.IndexFunc(rows, func(row Row) bool { return !row.isRemark() }))
}

// opens reports whether row can be the first of a table of that width and end.
func opens(row, next Row, width, end int) bool {
	filled, aboveData := len(row.texts()), slices.ContainsFunc(next.Cells, Cell.isFigure)
	switch {
	case row.isRemark(): // some programs write the header as the last comment
		isProse := row.isFact() || filled == 1 || strings.HasPrefix(row.cell(1).Text, " ")
		isLastRemark := row.end() >= end && !next.isRemark()
		return isLastRemark && (aboveData || !isProse)
	case row.end() >= end:
		return 2*filled >= width
	}
	// A header may leave its last columns unnamed.
	isWords := filled > 1 && !slices.ContainsFunc(row.Cells, startsWithDigit)
	headsNext := next.Number == row.Number+1 && (2*filled > width || aboveData)
	return isWords && headsNext
}

func startsWithDigit(c Cell) bool { return strings.IndexAny(c.Text, "0123456789") == 0 }

// isData reports whether a table's first row is no header: it is one of a list of
// facts, or has figures and no word where the next row has a number.
func isData(first, next Row) bool {
	if first.isFact() && next.isFact() {
		return true
	}
	for column, cell := range next.Cells {
		above := first.cell(column)
		isTitle := !above.isNumber() && (above.filled() || column == 0) // a header's corner may be empty
		if isTitle && cell.isNumber() {
			return false
		}
	}
	return slices.ContainsFunc(first.Cells, Cell.isFigure)
}

// hasUnits reports whether the first row below a header goes on with it: it has
// no number, and has a word above a column of nothing but numbers.
func hasUnits(rows []Row) bool {
	if len(rows) < 2 || slices.ContainsFunc(rows[0].Cells, Cell.isNumber) {
		return false
	}
	for column, cell := range rows[0].Cells {
		if cell.filled() && headsNumbers(cell, column, rows[1:]) {
			return true
		}
	}
	return false
}

// headsNumbers reports whether a word or a year stands above a column of nothing but numbers.
func headsNumbers(cell Cell, column int, below []Row) bool {
	first := below[0].cell(column)
	hasWord := func(row Row) bool { return row.cell(column).filled() && !row.cell(column).isNumber() }
	standsOut := first.isFigure() || first.isNumber() && !cell.isNumber()
	return standsOut && !slices.ContainsFunc(below, hasWord)
}

// names gives each column a key of its own.
type names struct {
	// owner is the column that has each key.
	owner map[string]int
	// suffix is the last number that was put after each name.
	suffix map[string]int
}

// newNames reserves the header's own names, so that no made-up one takes their place.
func newNames(header Row) names {
	n := names{owner: map[string]int{}, suffix: map[string]int{}}
	for column, cell := range slices.Backward(header.Cells) {
		n.owner[label(cell)] = column
	}
	return n
}

// label is a header cell on one line, as a filter would spell it.
func label(c Cell) string { return content.OneLine(c.Text) }

// claim returns the key of a column, whose header cell may be empty or a repeat.
func (n names) claim(header Cell, column int) string {
	base := cmp.Or(label(header), "column_"+strconv.Itoa(column+1))
	for name := base; ; name = base + "_" + strconv.Itoa(n.suffix[base]) {
		if owner, taken := n.owner[name]; !taken || owner == column {
			n.owner[name] = column
			return name
		}
		n.suffix[base] = max(n.suffix[base], 1) + 1
	}
}
