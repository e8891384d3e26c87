package table

import (
	"iter"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	maxCells   = 10_000_000
	maxColumns = 100_000
	// maxJSON bounds what a long header makes of many short rows.
	maxJSON = 256 << 20
)

func errTooLarge() error {
	return fault.Limit.Errorf("as JSON it is larger than the limit of %s", content.Size(maxJSON))
}

// Objects gives the rows of a sheet as one JSON array of objects keyed by the
// header, with notes on what was skipped or guessed. An empty cell is null, and the
// link of a cell has a key of its own, such as "Tea_link".
// Empty rows may be left out. It keeps the cells of the first rows, so they must not be reused.
func Objects(rows iter.Seq[Row]) (*document.Document, error) {
	b := builder{unit: "row", blank: "null", isGrid: true}
	return b.build(rows)
}

// A builder writes one table.
type builder struct {
	// unit is what a row's number counts, and blank is the JSON of an empty cell.
	unit, blank string
	// In a grid, unlike in CSV, a header may have several rows, and a short row has lost nothing.
	isGrid bool

	// header has the words of all of headerRows.
	header     Row
	headerRows []Row
	names      names
	columns    []column
	// width is how many columns a row is expected to have.
	width int

	out   []byte
	cells int
	findings
}

type column struct {
	// key and linkKey are spelled as JSON, and linkKey only once it is needed.
	name, key, linkKey string
	// A spare column has no name in the header, and is left out where it is empty.
	spare bool
	used  bool
}

func (b *builder) build(rows iter.Seq[Row]) (*document.Document, error) {
	b.out = append(b.out, '[')
	var sample []Row
	for row := range rows {
		var err error
		switch {
		case len(row.Cells) > maxColumns:
			err = fault.Limit.Errorf("its %s %d has more than the limit of %d columns", b.unit, row.Number, maxColumns)
		case row.start() < 0:
			b.empty.add(row)
		case len(sample) == sampleRows:
			err = b.write(row)
		default:
			sample = append(sample, row)
			if len(sample) == sampleRows {
				err = b.begin(sample)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if 0 < len(sample) && len(sample) < sampleRows {
		if err := b.begin(sample); err != nil {
			return nil, err
		}
	}
	return &document.Document{Text: string(append(b.out, ']')), Notes: b.notes()}, nil
}

// begin finds the header among the first rows, and writes those below it.
func (b *builder) begin(rows []Row) error {
	top, end := b.findHeader(rows)
	b.titles, b.headerRows, rows = rows[:top], rows[top:end], rows[end:]
	b.headless = top == end
	var start int
	if b.headless {
		start, b.width = span(rows)
	} else {
		b.header = joined(b.headerRows)
		b.header.Marked = b.headerRows[0].Marked
		b.width = b.header.end()
		if hasUnits(rows) && !b.headerRows[0].Sole {
			b.units.add(rows[0])
		}
	}
	b.names = newNames(b.header)
	b.widen(b.width)
	for i := range b.columns {
		b.columns[i].spare = i < start || !b.headless && !b.header.cell(i).filled()
	}
	for _, row := range rows {
		if err := b.write(row); err != nil {
			return err
		}
	}
	return nil
}

// findHeader returns the range of rows that is the header, which is empty if there is none.
func (b *builder) findHeader(rows []Row) (top, end int) {
	first := slices.IndexFunc(rows, func(row Row) bool { return row.Marked })
	if first < 0 {
		first = firstRow(rows)
	}
	top, end = first, first+1
	if b.isGrid && !rows[first].Sole {
		top, end = stack(rows, first)
	}
	mayBeData := end-top == 1 && !rows[first].Marked
	if mayBeData && end < len(rows) && isData(rows[first], rows[end]) {
		return first, first
	}
	return top, end
}

func (b *builder) widen(width int) {
	for at := len(b.columns); at < width; at++ {
		name := b.names.claim(b.header.cell(at), at)
		b.columns = append(b.columns, column{name: name, key: jsonx.Quote(name) + ":", spare: true})
	}
}

func (b *builder) write(row Row) error {
	end := row.end()
	switch {
	case end > 1 && slices.ContainsFunc(b.headerRows, row.isCopyOf):
		b.repeats.add(row)
		return nil
	case end > b.width:
		b.long.add(row)
		b.widen(end)
	case len(row.Cells) < b.width && !b.isGrid:
		b.short.add(row)
	}
	b.watch(row)
	if len(b.out) > len("[") {
		b.out = append(b.out, ',')
	}
	end = max(end, b.width)
	separator := byte('{')
	for at := range end {
		if column, cell := &b.columns[at], row.cell(at); !column.spare || cell.filled() {
			b.out = b.appendCell(append(append(b.out, separator), column.key...), cell)
			column.used, separator = true, ','
			b.appendLink(at, cell.Link)
		}
	}
	b.out = append(b.out, '}')
	b.cells += end
	switch {
	case b.cells > maxCells:
		return fault.Limit.Errorf("it has more than the limit of %d cells", maxCells)
	case len(b.out) > maxJSON:
		return errTooLarge()
	}
	return nil
}

func (b *builder) appendLink(at int, link string) {
	if link == "" {
		return
	}
	column := &b.columns[at]
	if column.linkKey == "" {
		noColumn := -1 - at
		column.linkKey = jsonx.Quote(b.names.claim(Cell{Text: column.name + "_link"}, noColumn)) + ":"
	}
	b.out = jsonx.AppendQuote(append(append(b.out, ','), column.linkKey...), link)
}

func (b *builder) appendCell(out []byte, cell Cell) []byte {
	switch {
	case cell.Text == "":
		return append(out, b.blank...)
	case cell.Literal:
		return append(out, cell.Text...)
	}
	return jsonx.AppendQuote(out, cell.Text)
}
