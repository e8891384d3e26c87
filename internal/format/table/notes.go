package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxQuoted is how much of a table one note may repeat.
const maxQuoted = 160

// findings are what a table has that a clean one does not.
type findings struct {
	titles                                     []Row
	headless                                   bool
	empty, repeats, long, short, units, totals tally
	// footer is the rows of one cell at the end, and hasBody says that fuller rows lie above them.
	footer  tally
	hasBody bool
}

// A tally counts rows, each once, and knows the number of the first.
type tally struct{ count, first, last int }

func (t *tally) add(row Row) {
	if row.Number == t.last {
		return
	}
	t.last = row.Number
	t.count++
	if t.count == 1 {
		t.first = row.Number
	}
}

// where spells the rows for a note: "line 4 and 2 more".
func (t *tally) where(unit string) string {
	if t.count == 1 {
		return fmt.Sprintf("%s %d", unit, t.first)
	}
	return fmt.Sprintf("%s %d and %d more", unit, t.first, t.count-1)
}

// watch looks for rows that are written as objects and may not be records.
func (b *builder) watch(row Row) {
	if row.isTotal() {
		b.totals.add(row)
	}
	if row.start() == row.end()-1 {
		b.footer.add(row)
	} else {
		b.footer, b.hasBody = tally{}, true
	}
}

func (b *builder) notes() []string {
	var notes []string
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if len(b.titles) > 0 {
		var texts []string
		for _, title := range b.titles {
			texts = append(texts, strings.Join(title.texts(), " "))
		}
		titles := tally{count: len(b.titles), first: b.titles[0].Number}
		note("Skipped as a title above the table: %s, %s.", titles.where(b.unit), jsonx.Quote(content.Abridge(strings.Join(texts, " / "), maxQuoted)))
	}
	switch {
	case b.headless:
		note("The table seems to have no header, so its first row is data and the keys are column_1 and so on.")
	case len(b.headerRows) > 1:
		note("The header is taken to be %ss %d to %d, whose words are joined in each key.", b.unit, b.header.Number, b.headerRows[len(b.headerRows)-1].Number)
	case !b.header.Marked && slices.ContainsFunc(b.header.Cells, Cell.isFigure):
		note("The header is taken to be %s %d, though it has numbers and may be data.", b.unit, b.header.Number)
	}
	if renamed := b.renamed(); renamed != "" && !b.headless {
		note("Columns with no name, or a repeated one, have the keys %s.", renamed)
	}
	if b.long.count > 0 {
		note("Cells lie past the table's last column in %s, so values there may be under the wrong keys.", b.long.where(b.unit))
	}
	if b.short.count > 0 {
		note("Cells are missing in %s, and the last keys there are empty.", b.short.where(b.unit))
	}
	if b.units.count > 0 {
		note("The first object, from %s, may be units or more of the header: .[1:] leaves it out.", b.units.where(b.unit))
	}
	if b.footer.count > 0 && b.hasBody {
		note("The table ends in lone cells, from %s %d, which may be footnotes: .[:-%d] leaves them out.", b.unit, b.footer.first, b.footer.count)
	}
	if b.totals.count > 0 {
		note("Labelled as a total, and kept among the objects: %s. Leave totals out of a sum.", b.totals.where(b.unit))
	}
	if b.repeats.count > 0 {
		note("Skipped as a repeat of the header: %s.", b.repeats.where(b.unit))
	}
	if b.empty.count > 0 {
		note("Skipped as empty: %s.", b.empty.where(b.unit))
	}
	return notes
}

// renamed lists the keys that the header does not have.
func (b *builder) renamed() string {
	var keys []string
	for at, column := range b.columns {
		if column.used && column.name != label(b.header.cell(at)) {
			keys = append(keys, jsonx.Quote(column.name))
		}
	}
	return content.Abridge(strings.Join(keys, ", "), maxQuoted)
}
