package layout

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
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
	// firstRows has the row with which each record starts.
	firstRows []int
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
	for i, r := range rows {
		pieces := make([]piece, len(t.widths))
		for _, p := range r.phrases {
			first, last := reach(gutters, p)
			gappy := !pieces[first].isEmpty()
			if gappy {
				p = pieces[first].join(p)
			}
			pieces[first] = piece{p, last - first + 1, p.isFigure() && !endsCode(t.above(i, first), p), gappy}
			if first == last {
				t.widths[first] = max(t.widths[first], p.Width())
			}
		}
		t.pieces = append(t.pieces, pieces)
	}
	return t
}

// endsCode reports whether p is the rest of a code such as AX-484, which a line end broke. A sum may end in a minus.
func endsCode(above piece, p phrase) bool {
	return !above.isEmpty() && !above.isFigure() && hangs(above.last(), p.first())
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
	records := t.cells
	if t.lacksTitles() {
		records = slices.Insert(records, 0, make([][]piece, len(t.widths)))
	}
	for _, record := range records {
		var cells []Cell
		for column, lines := range record {
			if isUsed[column] {
				cells = append(cells, cellOf(lines))
			}
		}
		if len(b.Rows) == 0 || slices.ContainsFunc(record, isFilled) {
			b.Rows = append(b.Rows, cells)
		}
	}
	return b
}

var (
	amount = lazy.Regexp(`^[^\pL\d]*\d[\d.,]*[^\pL\d]*$`)
	year   = lazy.Regexp(`^\D*(19|20)\d\d\D*$`)
)

// lacksTitles reports whether the first record is like the rest, as when a table goes on from the page before.
func (t *table) lacksTitles() bool {
	amounts, words := 0, 0
	for column, cell := range t.cells[0] {
		headsFigures := slices.ContainsFunc(t.cells[1:], func(record [][]piece) bool { return isFilled(record[column]) && record[column][0].figure })
		switch {
		case column == 0 || !isFilled(cell) || !headsFigures:
		case amount.MatchString(cell[0].text()) && !year.MatchString(cell[0].text()) && !cell[0].first().Bold:
			amounts++
		default:
			words++
		}
	}
	return amounts > words
}

func cellOf(lines []piece) (cell Cell) {
	for i, p := range lines {
		switch {
		case i == 0:
			cell = p.spans()
		case hangs(lines[i-1].last(), p.first()):
			cell = new(vocabulary).mend(cell, p.spans())
		default:
			cell = append(append(cell, Cell{{Text: " "}}...), p.spans()...)
		}
	}
	return cell
}
