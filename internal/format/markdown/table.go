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
		} else {
			w.endLine()
		}
		for _, cell := range row {
			w.write("| ")
			if cell != "" {
				w.write(inCell(cell), " ")
			}
		}
		w.write(strings.Repeat("| ", width-len(row)), "|")
		if header && !w.nested {
			w.write("\n", strings.Repeat("|---", width), "|")
		}
		header = false
	}
}

func inCell(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "|", `\|`), "\n", "<br>")
}
