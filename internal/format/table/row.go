// Package table reads CSV and its kin, the rows of a sheet and the tables of a
// document as arrays of objects keyed by the header.
package table

import (
	"slices"
	"strconv"
	"strings"
)

// A Cell is one value of a table. The zero Cell is empty.
type Cell struct {
	Text string
	// Literal marks Text as a JSON number or boolean, and not a string.
	Literal bool
	// Span is how many of the next columns it is merged across.
	Span int
	// Link is the address that it leads to, if Text does not say.
	Link string
}

func (c Cell) filled() bool { return strings.TrimSpace(c.Text) != "" }

// isNumber is lenient, since tables have signs, units and decimal commas.
func (c Cell) isNumber() bool {
	digits := strings.Trim(c.Text, " +-.,%$€£")
	return digits != "" && strings.Trim(digits, "0123456789.,") == ""
}

// isFigure reports whether c is a number that is unlikely to name a column, as a year may.
func (c Cell) isFigure() bool {
	year, err := strconv.Atoi(strings.TrimSpace(c.Text))
	isYear := err == nil && 1800 <= year && year < 2200
	return c.isNumber() && !isYear
}

// A Row is the cells of one row, from the first column on.
type Row struct {
	// Number is where the reader would find the row, counting from 1.
	Number int
	Cells  []Cell
	// Marked is set if the file itself says that the header starts here, and Sole if it is this row alone.
	Marked, Sole bool
}

// cell returns the cell in a column, which may lie past the row's end.
func (r Row) cell(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

// start returns the first filled column, or -1 for an empty row.
func (r Row) start() int { return slices.IndexFunc(r.Cells, Cell.filled) }

// end returns the column after the last filled one.
func (r Row) end() int {
	end := len(r.Cells)
	for end > 0 && !r.Cells[end-1].filled() {
		end--
	}
	return end
}

// reach is [Row.end] with the columns that the last cell is merged across.
func (r Row) reach() int {
	end := r.end()
	return end + r.cell(max(end-1, 0)).Span
}

// texts returns what the filled cells hold.
func (r Row) texts() []string {
	var texts []string
	for _, cell := range r.Cells {
		if cell.filled() {
			texts = append(texts, strings.TrimSpace(cell.Text))
		}
	}
	return texts
}

// isCopyOf reports whether r has just the cells of another row.
func (r Row) isCopyOf(other Row) bool {
	return slices.Equal(r.Cells[:r.end()], other.Cells[:other.end()])
}

// isRemark reports whether r is a comment or a fact, which tables have above them.
func (r Row) isRemark() bool {
	first := r.cell(0).Text
	return strings.HasPrefix(first, "# ") || strings.HasPrefix(first, "##") || r.isFact()
}

// isFact reports whether r is a label and its value, as "Account:" and a number are.
func (r Row) isFact() bool {
	return strings.HasSuffix(r.cell(0).Text, ":") && !strings.HasSuffix(r.cell(1).Text, ":") && r.end() <= 2
}

// isTotal reports whether r is labelled as the sum of the rows above.
func (r Row) isTotal() bool {
	name := strings.Trim(r.cell(max(0, r.start())).Text, " :")
	return slices.ContainsFunc([]string{"total", "totals", "subtotal", "grand total", "sum"}, func(label string) bool { return strings.EqualFold(name, label) })
}
