package xlsx

import (
	"fmt"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/drawing"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// Document gives a section for each sheet, with its table and then its comments and drawings.
func Document(src format.Source, options format.Options) (*document.Document, error) {
	b := open(src)
	w := markdown.NewWriter(options.Plain, b.archive.Fail)
	for _, s := range b.sheets {
		if b.archive.Err() != nil {
			break
		}
		w.Heading(1, s.name, s.name) // made-up anchors would confuse sheets such as "1.1" and "11"
		if s.damage != nil {
			w.Paragraph("This sheet is damaged, and cannot be read.")
			continue
		}
		s.writeCells(w)
		_ = b.try("A comment or a drawing of sheet "+jsonx.Quote(s.name), func() { // the notes tell of a failure
			s.writeComments(w)
			s.writeDrawing(w)
		})
	}
	if err := b.archive.Err(); err != nil {
		return nil, err
	}
	d := w.Document()
	d.Notes = append(b.notes(), d.Notes...)
	return d, nil
}

// writeCells starts a new table at each that the sheet declares, so that it has its own header.
func (s *sheet) writeCells(w *markdown.Writer) {
	if len(s.rows) == 0 {
		w.Paragraph("No cell has a value.")
		return
	}
	starts := []int{s.titles()}
	for _, t := range s.tables {
		if start, isFilled := s.index(t.from.row); isFilled {
			starts[0] = min(starts[0], start)
			starts = append(starts, start)
		}
	}
	for _, title := range s.rows[:starts[0]] {
		w.Paragraph(s.shown(w, title, title.cells[0]))
	}
	for i, end := range append(starts[1:], len(s.rows)) {
		s.writeTable(w, s.rows[starts[i]:end])
	}
}

func (s *sheet) writeTable(w *markdown.Writer, rows []row) {
	if len(rows) == 0 {
		return
	}
	s.writeExtent(w, rows)
	w.Rows(len(s.columns), func(yield func([]string) bool) {
		for _, r := range rows {
			if !yield(spread(s, r, func(c cell) string { return s.shown(w, r, c) })) {
				return
			}
		}
	})
}

// shown returns the text of a cell with its link.
func (s *sheet) shown(w *markdown.Writer, r row, c cell) string {
	text, link := markdown.Clean(c.text), s.links[address{r.number, c.column}]
	if isFormula(link) {
		return text + " (" + link + ")"
	}
	return w.Link(text, link)
}

// titles counts the rows of one text that stand above a table, and would otherwise be its header.
func (s *sheet) titles() int {
	const maxTitles = 10
	count := slices.IndexFunc(s.rows, func(r row) bool {
		namesColumn := len(s.columns) == 2 && r.cells[0].column == s.columns[1]
		return len(r.cells) > 1 || r.cells[0].literal != "" || namesColumn
	})
	if count < 0 || count > maxTitles || len(s.rows[count].cells) == 1 {
		return 0
	}
	return count
}

// writeExtent says where a table lies, unless its cells can be counted from A1.
func (s *sheet) writeExtent(w *markdown.Writer, rows []row) {
	from, to := address{rows[0].number, s.columns[0]}, address{rows[len(rows)-1].number, s.columns[len(s.columns)-1]}
	switch {
	case to.row-from.row >= len(rows) || to.column-from.column >= len(s.columns):
		w.Paragraph(fmt.Sprintf("Cells %s:%s, without empty rows and columns:", from, to))
	case from != address{1, 1}:
		w.Paragraph(fmt.Sprintf("Cells %s:%s:", from, to))
	}
}

func (s *sheet) writeComments(w *markdown.Writer) {
	if name := s.part.OfKind("comments"); s.part.Has(name) {
		for comment := range s.part.Tree(name).All("comment") {
			w.Paragraph("Comment on " + comment.Attr("ref") + ": " + markdown.Clean(readString(comment.Child("text")).in(font{})))
		}
	}
}

// writeDrawing writes text boxes, and names the charts, whose data is in the cells.
func (s *sheet) writeDrawing(w *markdown.Writer) {
	name := s.part.Target(s.root.Child("drawing").Ref("id"))
	if !s.part.Has(name) {
		return
	}
	part, root := s.part.Part(name), s.part.Tree(name)
	for body := range root.All("txBody") {
		drawing.Text(w, part, body)
	}
	for chart := range root.All("chart") {
		w.Paragraph(drawing.ChartLabel(part.Tree(part.Target(chart.Ref("id")))))
	}
}
