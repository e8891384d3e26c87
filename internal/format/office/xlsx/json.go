package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/table"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// JSON gives an object of sheet names to arrays of objects keyed by the header.
func JSON(src format.Source, _ format.Options) (*document.Document, error) {
	b := open(src)
	if err := b.archive.Err(); err != nil {
		return nil, err
	}
	var sheets jsonx.Members
	var notes []string
	for _, s := range b.sheets {
		if s.damage != nil {
			continue
		}
		objects, err := table.Objects(s.tableRows)
		if err != nil {
			return nil, err
		}
		sheets.Add(s.name, objects.Text)
		for _, note := range slices.Concat(s.struckNotes(), s.tableNotes(), objects.Notes) {
			notes = append(notes, "Sheet "+jsonx.Quote(s.name)+": "+note)
		}
	}
	return &document.Document{Text: sheets.Object(), Notes: append(b.notes(), table.FirstNotes(notes)...)}, nil
}

func (s *sheet) tableRows(yield func(table.Row) bool) {
	main := s.mainTable()
	for _, r := range s.rows {
		if main != nil && r.number == main.from.row {
			header := s.tableRow(main.header(s, r))
			header.Marked, header.Sole = true, true
			if !yield(header) {
				return
			}
			if main.names == nil {
				continue
			}
		}
		if !yield(s.tableRow(r)) {
			return
		}
	}
}

func (s *sheet) tableRow(r row) table.Row {
	return table.Row{Number: r.number, Cells: spread(s, r, func(c cell) table.Cell {
		link := s.links[address{r.number, c.column}]
		if strings.TrimPrefix(link, "mailto:") == c.text {
			link = ""
		}
		return table.Cell{Text: cmp.Or(c.literal, c.text), Literal: c.literal != "", Span: c.span, Link: link}
	})}
}

// struckNotes names the struck-out numbers, which have no mark in JSON.
func (s *sheet) struckNotes() []string {
	var struck []string
	for at, c := range s.cells {
		if c.struck && c.literal != "" {
			struck = append(struck, at.String())
		}
	}
	if struck == nil {
		return nil
	}
	return []string{"Struck-out text is marked ~~so~~. Struck-out numbers have no mark, and a sum counts them: " +
		content.Abridge(strings.Join(struck, ", "), maxQuoted) + "."}
}

// tableNotes warns of the rows below the sheet's own table, which jq takes for its records.
func (s *sheet) tableNotes() []string {
	main := s.mainTable()
	if main == nil {
		return nil
	}
	end, _ := s.index(main.to.row + 1)
	if end == len(s.rows) {
		return nil
	}
	start, hasFirstRow := s.index(main.from.row)
	if hasFirstRow && main.names == nil {
		start++
	}
	return []string{fmt.Sprintf("Its table ends at row %d. What lies below, such as a footnote or another table, has the same keys: .[:%d] leaves it out.",
		main.to.row, end-start)}
}
