package table

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// maxStack is the most rows that a header may have.
const maxStack = 4

// stack returns the range of rows that make one header with the row at first,
// as "Sales" and "Returns" do above "kg" and "EUR".
func stack(rows []Row, first int) (top, end int) {
	top, end = first, first+1
	for end-top < maxStack && end < len(rows) && tierOf(rows, end-1).goesOn() {
		end++
	}
	for end-top < maxStack && top > 0 && tierOf(rows, top-1).needsUpper() {
		top--
	}
	return top, end
}

// A tier is the signs that a row and the next are two rows of one header.
// It is zero if they are apart, or if one is a title or data.
type tier struct {
	// grouped is set if an upper cell stands over several lower names, and merged if the file says so.
	grouped, merged bool
	// repeats is set if two groups have a name in common, and numbers if a whole group stands above numbers.
	repeats, numbers bool
	// tallFirst is set if nothing new stands below the first upper cell, and stacked
	// if something does below another that is no group.
	tallFirst, stacked bool
	// units is set if every lower name stands above numbers.
	units bool
}

func tierOf(rows []Row, at int) tier {
	upper, lower, below := rows[at], rows[at+1], rows[at+2:]
	isTitle := upper.isRemark() || len(upper.texts()) == 1 && upper.start() <= lower.start()
	if isTitle || len(below) == 0 || lower.Number != upper.Number+1 {
		return tier{}
	}
	t := tier{units: true}
	inGroups := map[string]bool{}
	for from, to := range upper.groups(lower.end()) {
		names, numbers := map[string]bool{}, true
		for column := from; column < to; column++ {
			if cell := lower.cell(column); cell.filled() && cell.Text != upper.cell(column).Text {
				names[cell.Text], numbers = true, numbers && headsNumbers(cell, column, below)
				t.repeats = t.repeats || inGroups[cell.Text]
			}
		}
		t.units = t.units && numbers
		switch len(names) {
		case 0:
			t.tallFirst = t.tallFirst || from == upper.start()
		case 1:
			t.stacked = true
		default:
			t.grouped = true
			t.merged = t.merged || upper.cell(from).Span > 0
			t.numbers = t.numbers || numbers
			maps.Copy(inGroups, names)
		}
	}
	// Sizes such as 250 and 500 can name columns, but only merges and an empty corner show that they do.
	isPlainlyHeader := t.merged && t.tallFirst
	if !isPlainlyHeader && slices.ContainsFunc(lower.Cells, Cell.isFigure) {
		return tier{}
	}
	return t
}

// groups yields the range of columns that each filled cell stands over: its own, and
// those of the blanks and copies after it, as a merged cell leaves. The last runs on to width.
func (r Row) groups(width int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := r.start()
		for column := from + 1; column < r.end(); column++ {
			if cell := r.Cells[column]; cell.filled() && cell != r.Cells[from] {
				if !yield(from, column) {
					return
				}
				from = column
			}
		}
		yield(from, max(width, r.end()))
	}
}

// goesOn reports whether the lower row belongs to a header that has the upper.
// A first record can show any one sign by chance, so two are needed.
func (t tier) goesOn() bool {
	if !t.grouped {
		return t.tallFirst && t.stacked && t.units
	}
	signs := 0
	for _, shows := range []bool{t.merged, t.repeats, t.numbers, t.tallFirst, !t.stacked} {
		if shows {
			signs++
		}
	}
	return signs >= 2
}

// needsUpper reports whether the upper row belongs to a header that has the lower, and is no title.
func (t tier) needsUpper() bool { return t.merged || t.repeats }

// joined returns one header that has, for each column, the words of all rows.
func joined(rows []Row) Row {
	last := rows[len(rows)-1]
	width := 0
	for _, row := range rows {
		width = max(width, row.reach())
	}
	words := make([][]string, width)
	for i, row := range rows {
		hasMerges := slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Span > 0 })
		spreads := !hasMerges && i < len(rows)-1 // over the blanks to its right, as if it were merged
		var over Cell                            // the cell that covers the column
		for column := range width {
			switch cell := row.cell(column); {
			case cell.filled():
				over = cell
			case over.Span > 0:
				over.Span--
			case !spreads || !last.cell(column).filled() || beginsAt(rows[:i], column):
				over = Cell{}
			}
			words[column] = append(words[column], label(over))
		}
	}
	header := Row{Number: rows[0].Number, Cells: make([]Cell, width)}
	for column, parts := range words {
		header.Cells[column].Text = strings.TrimSpace(strings.Join(slices.Compact(parts), " "))
	}
	return header
}

// beginsAt reports whether one of rows starts a group at column, which ends those below it.
func beginsAt(rows []Row, column int) bool {
	return slices.ContainsFunc(rows, func(row Row) bool { return row.cell(column).filled() })
}
