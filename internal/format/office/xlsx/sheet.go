package xlsx

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A sheet holds only the rows and columns that have a value, so that a far cell costs no more than a near one.
type sheet struct {
	book *workbook
	name string
	part *parts.Part
	// root is the sheet's XML, without its rows.
	root *parts.Node

	rows []row
	// columns are those in use, in order.
	columns []int
	// zeros are the formulas whose saved 0 may stand in for a result.
	zeros  map[address]string
	tables []declaredTable

	// links are where cells lead. Some come from linkFormulas, of which sharedLinks has those that fill other cells.
	links        map[address]string
	linkFormulas []linkFormula
	sharedLinks  map[string]linkFormula

	hidden, hidesCells, repeats, hasUnfollowed bool
	// damage is why it could not be read.
	damage error
}

// A row has its cells in the order of their columns.
type row struct {
	number int
	cells  []cell
}

func (r row) index(column int) (int, bool) {
	return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return cmp.Compare(c.column, column) })
}

func (s *sheet) read(partName string) {
	s.part = s.book.archive.Part(partName)
	s.zeros, s.links, s.sharedLinks = map[address]string{}, map[address]string{}, map[string]linkFormula{}
	number := 0
	s.root = s.part.Stream(s.part.Name, "sheetData", func(n *parts.Node) {
		number = cmp.Or(n.Int("r", 0), parseAddress(n.Child("c").Attr("r")).row, number+1)
		s.readRow(number, n)
	})
	s.order()
	used := map[int]bool{}
	filled := 0
	for _, r := range s.rows {
		filled += len(r.cells)
		for _, c := range r.cells {
			used[c.column] = true
		}
	}
	s.columns = slices.Sorted(maps.Keys(used))
	s.book.spend(len(s.rows)*len(s.columns)-filled, 0)
}

// readRow places each cell by its address, or else after the one before it.
func (s *sheet) readRow(number int, n *parts.Node) {
	r, column := row{number: number, cells: make([]cell, 0, len(n.Children()))}, 0
	for element := range n.All("c") {
		column = cmp.Or(parseAddress(element.Attr("r")).column, column+1)
		c := s.value(element)
		c.column = column
		if formula := element.Child("f"); formula != nil {
			s.noteResult(address{number, column}, formula, element.Child("v").Text())
			s.noteLink(address{number, column}, formula)
		}
		if strings.TrimSpace(c.text) != "" && s.book.spend(1, len(c.text)) {
			r.cells = append(r.cells, c)
		}
	}
	if len(r.cells) < cap(r.cells)/2 { // most were only formatted
		r.cells = slices.Clone(r.cells)
	}
	if len(r.cells) > 0 {
		s.rows = append(s.rows, r)
		s.hidesCells = s.hidesCells || n.Flag("hidden")
	}
}

// noteResult gathers the signs that a workbook was never calculated.
func (s *sheet) noteResult(at address, formula *parts.Node, result string) {
	switch {
	case !s.book.stale || result == "":
	case result == "0":
		s.zeros[at] = formulaText(formula.Text())
	default:
		s.book.calculated = true
	}
}

// order sorts rows and cells, and joins the pieces of a row, as some writers need.
func (s *sheet) order() {
	slices.SortStableFunc(s.rows, func(a, b row) int { return cmp.Compare(a.number, b.number) })
	joined := s.rows[:0]
	for _, r := range s.rows {
		if last := len(joined) - 1; last >= 0 && joined[last].number == r.number {
			joined[last].cells = append(joined[last].cells, r.cells...)
		} else {
			joined = append(joined, r)
		}
	}
	s.rows = joined
	for _, r := range s.rows {
		slices.SortStableFunc(r.cells, func(a, b cell) int { return cmp.Compare(a.column, b.column) })
	}
}

// settle does what has to wait until every sheet has been read.
func (s *sheet) settle() {
	for n := range s.root.Child("cols").All("col") {
		at, _ := slices.BinarySearch(s.columns, n.Int("min", 0))
		if isUsed := at < len(s.columns) && s.columns[at] <= n.Int("max", 0); isUsed && n.Flag("hidden") {
			s.hidesCells = true
		}
	}
	if !s.book.calculated { // a program that cannot calculate saved a 0 for every formula
		for at, formula := range s.zeros {
			if c := s.cell(at); c != nil {
				c.text, c.literal, c.uncalculated = formula, "", true
			}
		}
	}
	for merge := range s.root.Child("mergeCells").All("mergeCell") {
		s.merge(parseRange(merge.Attr("ref")))
	}
}

// merge repeats merged text in the rows that it labels, so that a filter finds
// them all. A number is not repeated, or a sum would count it again.
func (s *sheet) merge(from, to address) {
	top := s.cell(from)
	if top == nil {
		return
	}
	first, _ := slices.BinarySearch(s.columns, from.column)
	end, _ := slices.BinarySearch(s.columns, to.column+1)
	top.span = max(end-first-1, 0)
	if top.literal != "" {
		return
	}
	for r := range s.between(from.row+1, to.row) {
		if at, taken := r.index(from.column); !taken && s.book.spend(0, len(top.text)) {
			r.cells, s.repeats = slices.Insert(r.cells, at, *top), true
		}
	}
}

// between yields the rows with numbers from first to last. Each counts as a
// cell, since ranges could cover the same rows any number of times.
func (s *sheet) between(first, last int) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		at, _ := s.index(first)
		for ; at < len(s.rows) && s.rows[at].number <= last && s.book.spend(1, 0); at++ {
			if !yield(&s.rows[at]) {
				return
			}
		}
	}
}

func (s *sheet) index(number int) (int, bool) {
	return slices.BinarySearchFunc(s.rows, number, func(r row, number int) int { return cmp.Compare(r.number, number) })
}

// cells yields each cell that has a value.
func (s *sheet) cells(yield func(address, cell) bool) {
	for _, r := range s.rows {
		for _, c := range r.cells {
			if !yield(address{r.number, c.column}, c) {
				return
			}
		}
	}
}

func (s *sheet) hasUncalculated() bool {
	for _, c := range s.cells {
		if c.uncalculated {
			return true
		}
	}
	return false
}

// cell returns the cell at an address, or nil if it is empty.
func (s *sheet) cell(a address) *cell {
	if i, found := s.index(a.row); found {
		if j, found := s.rows[i].index(a.column); found {
			return &s.rows[i].cells[j]
		}
	}
	return nil
}

// spread returns what show makes of a row's cells, each in its own column of the table.
func spread[T any](s *sheet, r row, show func(cell) T) []T {
	shown := make([]T, len(s.columns))
	for _, c := range r.cells {
		at, _ := slices.BinarySearch(s.columns, c.column)
		shown[at] = show(c)
	}
	return shown
}
