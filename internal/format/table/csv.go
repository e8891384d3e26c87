package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// Format is CSV, TSV and their like. Every value stays a string, so 00501 keeps its zeros.
var Format = &format.Format{Name: "CSV", Textual: true, Is: is, JSON: toJSON}

func toJSON(src format.Source, _ format.Options) (*document.Document, error) {
	usual, _ := labelled(src)
	s := newScanner(string(src.Data), usual)
	b := builder{unit: "line", blank: `""`}
	d, err := b.build(s.rows)
	if s.broken.count > 0 {
		return nil, fmt.Errorf(`a quote on line %d is not closed where its cell ends, so the cells cannot be told apart `+
			`(a quote inside quotes is written ""); find still reads it as text`, s.broken.first)
	}
	if err != nil {
		return nil, err
	}
	d.Notes = append(s.notes(), d.Notes...)
	return d, nil
}

func (s *scanner) notes() []string {
	separator := string(rune(s.separator))
	if s.padded {
		separator += " "
	}
	notes := []string{fmt.Sprintf("Cells are split at %q and are strings.", separator)}
	if s.strays.count > 0 {
		notes = append(notes, fmt.Sprintf("Quotes that enclose no whole cell are kept as text in %s.", s.strays.where("line")))
	}
	if s.spaced.count > 0 {
		notes = append(notes, fmt.Sprintf("Values keep the spaces around them in %s: trim removes them.", s.spaced.where("line")))
	}
	return notes
}

// labelled reports whether the type or the name is that of a table, and gives the separator to expect.
func labelled(src format.Source) (separator byte, ok bool) {
	_, subtype, _ := strings.Cut(string(src.Type), "/")
	subtype, ext := strings.TrimPrefix(subtype, "x-"), src.Ext()
	if slices.Contains([]string{"tab-separated-values", "tsv"}, subtype) || slices.Contains([]string{".tsv", ".tab"}, ext) {
		return '\t', true
	}
	// Windows gives CSV the type of the program that opens it.
	return ',', slices.Contains([]string{"csv", "comma-separated-values", "vnd.ms-excel"}, subtype) || ext == ".csv" || ext == ".psv"
}

func is(src format.Source) bool {
	const headBytes = 16 << 10
	head := string(src.Data[:min(len(src.Data), headBytes)])
	if line, _, _ := strings.Cut(head, "\n"); jsonx.IsContainer(line) {
		return false
	}
	if _, ok := labelled(src); ok {
		return true
	}
	if src.IsProse() {
		return false
	}
	if len(src.Data) > headBytes {
		head = head[:strings.LastIndexAny(head, "\r\n")+1]
	}
	_, _, declared := cutDeclaration(head)
	// Bars are left out, since Markdown has tables of them.
	return declared || slices.ContainsFunc([]byte(",\t;"), func(separator byte) bool {
		rows, _ := sample(head, separator)
		return isRegular(rows)
	})
}

// isRegular reports whether rows are plainly a table: all of one width, under
// names that are not themselves values, as the first line of a log has.
func isRegular(rows []Row) bool {
	const fewestCells = 6
	if len(rows) < 2 || len(rows[0].texts()) < 2 || len(rows)*len(rows[0].Cells) < fewestCells {
		return false
	}
	header := rows[0]
	for _, row := range rows[1:] {
		if len(row.Cells) != len(header.Cells) || row.Cells[0].filled() && row.Cells[0] == header.Cells[0] {
			return false
		}
	}
	return !slices.ContainsFunc(header.Cells, func(c Cell) bool { return !isName(c) })
}

// isName reports whether c is empty, a year or a few words, and no piece of a sentence or of code.
func isName(c Cell) bool {
	const mostWords = 5
	if c.Text == "" || c.isNumber() {
		return !c.isFigure()
	}
	first := []rune(c.Text)[0]
	startsAsWord := unicode.IsLetter(first) || first == '_'
	isCode := strings.ContainsAny(c.Text, ":={}<>\";`") || strings.Count(c.Text, "(") != strings.Count(c.Text, ")")
	return startsAsWord && !isCode && len(strings.Fields(c.Text)) <= mostWords
}
