package layout

import (
	"slices"
	"strconv"
	"strings"
)

// A census is what one column of a table has.
type census struct {
	pieces, figures, long, markers, labels, fields, aligned int
}

func (c census) mostly(count int) bool { return 2*count > c.pieces }

func (t *table) census() (columns []census, all census) {
	columns = make([]census, len(t.widths))
	for column := range columns {
		var pieces []piece
		for i, row := range t.pieces {
			if p := row[column]; !p.isEmpty() && len(t.rows[i].phrases) > 1 {
				pieces = append(pieces, p)
			}
		}
		headsFigures := len(pieces) > 1 && !pieces[0].figure && pieces[1].figure
		for i, p := range pieces {
			neighbours := slices.Concat(pieces[max(i-2, 0):i], pieces[i+1:min(i+3, len(pieces))])
			needsNoMatch := headsFigures && (i == 0 || len(pieces) == 2) // a title, or the only figure under it
			isAligned := !p.gappy && (needsNoMatch || slices.ContainsFunc(neighbours, p.isAlignedWith))
			columns[column].add(p, isAligned)
			all.add(p, isAligned)
		}
	}
	return columns, all
}

func (c *census) add(p piece, isAligned bool) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	c.pieces++
	count(&c.figures, p.figure)
	count(&c.long, p.isLong())
	count(&c.markers, p.isMarker())
	count(&c.labels, p.isLabel())
	count(&c.fields, p.first().value != "")
	count(&c.aligned, isAligned)
}

func (p piece) isAlignedWith(other piece) bool {
	return min(abs(p.Left-other.Left), abs(p.Right-other.Right), abs(p.midX()-other.midX())) < p.size/3
}

// isTable tells a table that has no grid from what else has gaps: prose in
// columns, lists, code, formulas, forms, contents and the labels of charts.
func (s *sheet) isTable(t *table) bool {
	columns, all := t.census()
	full := t.countRows(func(r row) bool { return len(r.phrases) > 1 })
	code := t.countRows(func(r row) bool { return isCode(r.phrases) })
	isRuled := len(t.level) >= 2
	hasFigures := slices.ContainsFunc(columns[1:], func(c census) bool { return c.figures >= 2 && c.mostly(c.figures) })
	isSparse := 5*all.pieces < 2*full*len(columns) && len(t.rows[0].phrases) < len(columns)-1
	isRagged := 3*all.aligned < 2*all.pieces || full < 6 && 5*all.aligned < 4*all.pieces
	switch {
	case isSparse, isRagged:
		return false
	case t.isProse(), t.isContents(columns), t.isFormulas(), isForm(columns):
		return false
	case 5*code >= 4*len(t.rows):
		isPlainlyOne := full >= 3 && (hasFigures || len(columns) > 2)
		return isPlainlyOne && s.isTypewritten()
	case full < 3:
		isData := all.figures > 0 && all.long == 0
		return len(columns) > 2 && (isRuled || isData)
	case len(columns) == 2 && columns[0].mostly(columns[0].markers):
		return false
	case len(columns) == 2:
		isTerse := columns[1].long == 0 && !columns[0].mostly(columns[0].long) && 4*full >= 3*len(t.rows)
		return isRuled || hasFigures || isTerse
	}
	return true
}

// isForm reports whether the columns are pairs of a label and its value, of which none heads the rest.
func isForm(columns []census) bool {
	for i := 0; i+1 < len(columns); i += 2 {
		label, value := columns[i], columns[i+1]
		isFilledIn := value.mostly(value.fields) && label.fields == 0
		isChecklist := len(columns) == 2 && label.mostly(label.fields)
		if !label.mostly(label.labels) && !isFilledIn && !isChecklist {
			return false
		}
	}
	return len(columns)%2 == 0
}

// isFormulas reports whether the rows are equations or assignments, lined up by their signs or their numbers.
func (t *table) isFormulas() bool {
	isSign := func(w word) bool { return w.Text == "=" || w.Text == "<-" || w.Text == ":=" }
	hasSign := func(p phrase) bool { return slices.ContainsFunc(p.words, isSign) }
	formulas := t.countRows(func(r row) bool { return slices.ContainsFunc(r.phrases, hasSign) })
	figures := t.countRows(func(r row) bool {
		last := r.phrases[len(r.phrases)-1]
		return last.isFigure() && !last.isMarker() && !hasSign(last)
	})
	return 4*formulas >= len(t.rows) && 2*figures < len(t.rows)
}

func (t *table) countRows(holds func(row) bool) int {
	return t.count(0, len(t.rows), func(i int) bool { return holds(t.rows[i]) })
}

// isTypewritten reports whether nearly all of a sheet is in a fixed font, which then is no sign of code.
func (s *sheet) isTypewritten() bool {
	others := 0
	for i := range s.words {
		if !s.words[i].fixed {
			others++
		}
	}
	return 5*others <= len(s.words)
}

// isProse reports whether every column is lines of running text.
func (t *table) isProse() bool {
	for column, width := range t.widths {
		lines, wordy := 0, 0
		for _, row := range t.pieces {
			if p := row[column]; !p.isEmpty() {
				lines++
				isClause := len(p.words) > 3 || len(p.words) == 3 && startsLow(p.phrase)
				if p.isLong() || isClause && p.Width() > 0.7*width {
					wordy++
				}
			}
		}
		if 2*wordy <= lines {
			return false
		}
	}
	return true
}

// isContents reports whether the rows are a table of contents or an index: titles
// that end in pages, which rise or have leaders, and no two columns of figures together.
func (t *table) isContents(columns []census) bool {
	isFigures := func(c census) bool { return c.mostly(c.figures) }
	titles := slices.IndexFunc(columns, func(c census) bool { return !isFigures(c) })
	for i := titles + 1; i < len(columns); i++ {
		if titles < 0 || isFigures(columns[i]) && isFigures(columns[i-1]) {
			return false
		}
	}
	led := t.countRows(func(r row) bool { return r.led })
	var pages []int
	for _, r := range t.rows {
		if page, err := strconv.Atoi(r.lastWord()); err == nil {
			pages = append(pages, page)
		}
	}
	hasTitles := len(t.rows[0].phrases) > 1 && strings.Trim(t.rows[0].lastWord(), "0123456789ivx") != ""
	rise := len(pages) > 3 && slices.IsSorted(pages) && !hasTitles
	return 2*len(pages) > len(t.rows) && (3*led > len(t.rows) || rise)
}

func (r row) lastWord() string {
	return r.phrases[len(r.phrases)-1].last().Text
}
