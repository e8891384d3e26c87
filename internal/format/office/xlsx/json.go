package xlsx

import (
	"cmp"
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/table"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxSheetNotes is how many notes on single sheets are given.
const maxSheetNotes = 12

// JSON gives an object of sheet names to arrays of objects keyed by the header.
func JSON(src format.Source, _ format.Options) (*document.Document, error) {
	b := open(src)
	if err := b.archive.Err(); err != nil {
		return nil, err
	}
	var sheets jsonx.Members
	var notes []string
	for _, s := range b.sheets {
		objects, err := table.Objects(s.tableRows)
		if err != nil {
			return nil, err
		}
		sheets.Add(s.name, objects.Text)
		for _, note := range objects.Notes {
			notes = append(notes, "Sheet "+jsonx.Quote(s.name)+": "+note)
		}
	}
	if more := len(notes) - maxSheetNotes; more > 0 {
		notes = append(notes[:maxSheetNotes], fmt.Sprintf(`There are %d more such notes; view "auto" without jq shows every cell.`, more))
	}
	return &document.Document{Text: sheets.Object(), Notes: append(b.notes(), notes...)}, nil
}

func (s *sheet) tableRows(yield func(table.Row) bool) {
	for _, r := range s.rows {
		cells := spread(s, r, func(c cell) table.Cell { return table.Cell{Text: cmp.Or(c.literal, c.text), Literal: c.literal != ""} })
		if !yield(table.Row{Number: r.number, Cells: cells}) {
			return
		}
	}
}
