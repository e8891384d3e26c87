package table

import (
	"fmt"
	"iter"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxNotes is how many notes on single tables are given.
const maxNotes = 12

// Tables gives the Markdown tables that start within a range of d as one JSON
// array: [{"heading":"May","rows":[{"Tea":"Oolong","kg":"7"}]}]. The heading is the
// nearest above the table, or "". Its notes are about the tables, and do not repeat d's.
// If d marks its headers, as a web page does, a row that Markdown shows as one is never taken for data.
func Tables(d *document.Document, within document.Section, marksHeaders bool) (*document.Document, error) {
	var tables, notes []string
	size, hasLinks := 0, false
	for _, g := range grids(d.Text[:within.End]) {
		if g.start < within.Start {
			continue
		}
		b := builder{unit: "row", blank: `""`, isGrid: true}
		objects, err := b.build(g.rows(marksHeaders))
		if err != nil {
			return nil, err
		}
		if isGuess := marksHeaders && !b.header.Marked; isGuess && objects.Notes == nil {
			objects.Notes = []string{"No row is marked as the header, so the first gives the keys."}
		}
		heading, _ := d.HeadingAt(g.start)
		table := `{"heading":` + jsonx.Quote(heading.Title) + `,"rows":` + objects.Text + "}"
		size += len(table)
		if size > maxJSON {
			return nil, errTooLarge()
		}
		for _, note := range objects.Notes {
			notes = append(notes, fmt.Sprintf("Table .[%d]: %s", len(tables), note))
		}
		tables = append(tables, table)
		hasLinks = hasLinks || strings.Contains(strings.Join(g.lines, ""), "](")
	}
	return &document.Document{
		Text:  "[" + strings.Join(tables, ",") + "]",
		Notes: append([]string{overview(len(tables), hasLinks)}, FirstNotes(notes)...),
	}, nil
}

// overview says what jq sees, which is far from all that the document has.
func overview(tables int, hasLinks bool) string {
	if tables == 0 {
		return "jq sees only tables, and there is none here: read the text without jq, with section or find."
	}
	note := fmt.Sprintf("jq sees the tables (%d), each as {heading, rows}. Cells are strings.", tables)
	if hasLinks {
		note += " Links keep only their words."
	}
	return note
}

// FirstNotes shortens a list of the notes on many tables.
func FirstNotes(notes []string) []string {
	if more := len(notes) - maxNotes; more > 0 {
		return append(notes[:maxNotes:maxNotes], fmt.Sprintf(`There are %d more such notes; view "auto" without jq shows every cell.`, more))
	}
	return notes
}

// rows leaves out the empty header that Markdown needs of a table with none.
func (g grid) rows(marksHeader bool) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		number := 0
		for i, line := range g.lines {
			row := Row{Number: number + 1}
			for _, cell := range splitRow(line) {
				row.Cells = append(row.Cells, Cell{Text: plain(cell)})
			}
			if i == 0 && row.start() < 0 {
				continue
			}
			isTitle := row.end() == 1 && len(row.Cells) > 1
			row.Marked = marksHeader && i == 0 && !isTitle
			number++
			if !yield(row) {
				return
			}
		}
	}
}
