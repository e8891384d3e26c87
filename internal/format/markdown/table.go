package markdown

import (
	"iter"
	"slices"
	"strings"
)

// Table writes rows of cells, of which the first is the header.
func (w *Writer) Table(rows [][]string) {
	rows = slices.DeleteFunc(rows, func(row []string) bool { return strings.Join(row, "") == "" })
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	w.Rows(width, slices.Values(rows))
}

// Rows is [Writer.Table] for rows that are made one at a time, and are no longer than width.
func (w *Writer) Rows(width int, rows iter.Seq[[]string]) {
	header := true
	for row := range rows {
		if !w.fits(width) {
			return
		}
		if header {
			w.begin()
		}
		w.Row(width, func(column int) {
			if column < len(row) && row[column] != "" {
				w.write(strings.ReplaceAll(escapePipes(row[column]), "\n", cellLineEnd))
			}
		})
		if header && !w.nested {
			w.HeaderRule(width)
		}
		header = false
	}
}

// Row writes a row of a table, with what cell writes in each of its columns.
func (w *Writer) Row(width int, cell func(column int)) {
	w.Markup("|")
	for column := range width {
		start := w.Len() + len(" ")
		w.onOneLine(" ", cellLineEnd, func() { cell(column) })
		if w.Len() > start {
			w.write(" ")
		}
		w.write("|")
	}
	w.EndLine()
}

// HeaderRule makes the row before it the header of a table.
func (w *Writer) HeaderRule(width int) {
	w.Markup(strings.Repeat("|---", width) + "|")
	w.EndLine()
}

// cellLineEnd stands for a line end inside a cell.
const cellLineEnd = "<br>"

// InCell reports whether w is inside a cell of a table.
func (w *Writer) InCell() bool { return w.lineEnd == cellLineEnd }

func escapePipes(text string) string { return strings.ReplaceAll(text, "|", `\|`) }
