package table

import (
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

// A tier is what a row and the next show of being two rows of one header.
// It is zero if they are apart, or if one is a title or data.
type tier struct {
	// merged is set if an upper cell is merged across several lower ones, and gap
	// if one is followed by a blank or a copy of itself, as a merged one would be.
	merged, gap bool
	// tall counts the upper cells with nothing new below them, and stacked the other unmerged ones.
	tall, stacked int
	// repeats is set if the lower row has a name twice.
	repeats bool
	// tallFirst is set if the first upper cell is tall, as that above the names of the records is.
	tallFirst bool
	// words and years count the lower names that stand above numbers.
	words, years int
}

func tierOf(rows []Row, at int) tier {
	upper, lower, below := rows[at], rows[at+1], rows[at+2:]
	isTitle := upper.isRemark() || len(upper.texts()) == 1 && upper.start() <= lower.start()
	if isTitle || len(below) == 0 || lower.Number != upper.Number+1 {
		return tier{}
	}
	var t tier
	seen, covered := map[string]bool{}, -1 // the last column of the upper merges so far
	for column := range max(upper.end(), lower.end()) {
		above, cell := upper.cell(column), lower.cell(column)
		isNew := cell.filled() && cell.Text != above.Text
		switch {
		case above.filled() && !isNew:
			t.tall++
			t.tallFirst = t.tallFirst || column == upper.start()
		case above.filled() && above.Span > 0:
			covered = column + above.Span
		case above.filled():
			t.stacked++
		}
		if !isNew {
			continue
		}
		t.merged = t.merged || !above.filled() && column <= covered
		if column > upper.start() && (!above.filled() || above == upper.cell(column-1)) {
			t.gap = true
		}
		t.repeats = t.repeats || seen[cell.Text]
		seen[cell.Text] = true
		switch {
		case !headsNumbers(cell, column, below):
		case cell.isNumber():
			t.years++
		default:
			t.words++
		}
	}
	// Sizes such as 250 and 500 can name columns, but only merges and an empty corner show that they do.
	isPlainlyHeader := t.merged && t.tallFirst
	if !isPlainlyHeader && slices.ContainsFunc(lower.Cells, Cell.isFigure) {
		return tier{}
	}
	return t
}

// headsNumbers reports whether a word or a year stands above a column of nothing but numbers.
func headsNumbers(cell Cell, column int, below []Row) bool {
	first := below[0].cell(column)
	hasWord := func(row Row) bool { return row.cell(column).filled() && !row.cell(column).isNumber() }
	standsOut := first.isFigure() || first.isNumber() && !cell.isNumber()
	return standsOut && !slices.ContainsFunc(below, hasWord)
}

// goesOn reports whether the lower row belongs to a header that has the upper.
// Words above numbers are not enough, since they may be a first record's "n/a".
func (t tier) goesOn() bool {
	switch {
	case t.merged:
		return t.stacked == 0 || t.tall > 0 || t.words+t.years > 0
	case t.words > 0:
		return t.gap || t.tallFirst
	}
	return t.gap && (t.years > 1 || t.tallFirst)
}

// needsUpper reports whether the upper row belongs to a header that has the lower, and is no title.
func (t tier) needsUpper() bool { return t.merged || t.gap && t.repeats }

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
