// Package xlsx reads a workbook as one table for each sheet, in Markdown or JSON.
package xlsx

import (
	"fmt"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/numfmt"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxCells is the most cells in a workbook's tables, with the empty ones inside them.
const maxCells = 5_000_000

// A workbook is the values of a file's sheets.
type workbook struct {
	archive *parts.Archive
	sheets  []*sheet

	strings []string
	formats []numfmt.Format // by the index of a cell's style
	epoch   numfmt.Epoch
	// stale is set if the file asks to be calculated when it is opened, and
	// calculated if a formula in it has a result other than 0.
	stale, calculated bool
	cells, text       int
}

// open reads a workbook. A failure is left in its archive.
func open(src format.Source) *workbook {
	archive := parts.Open(src)
	main := archive.Part(archive.Main())
	root := archive.Tree(main.Name)
	b := &workbook{archive: archive, formats: readFormats(main.Related("styles")), stale: root.Child("calcPr").Flag("fullCalcOnLoad")}
	if root.Child("workbookPr").Flag("date1904") {
		b.epoch = numfmt.Epoch1904
	}
	if name := main.OfKind("sharedStrings"); archive.Has(name) {
		archive.Stream(name, "sst", func(item *parts.Node) { b.strings = append(b.strings, richText(item)) })
	}
	for entry := range root.Child("sheets").All("sheet") {
		if entry.Ref("id") == "" && entry.Attr("state") == "veryHidden" { // a module of macros
			continue
		}
		s := &sheet{book: b, name: unescaped(entry.Attr("name")), part: archive.Part(main.Target(entry.Ref("id")))}
		s.hidden = strings.HasSuffix(strings.ToLower(entry.Attr("state")), "hidden")
		s.read()
		b.sheets = append(b.sheets, s)
	}
	for _, s := range b.sheets {
		s.settle()
	}
	return b
}

func readFormats(styles *parts.Node) (formats []numfmt.Format) {
	custom := map[int]numfmt.Format{}
	for n := range styles.Child("numFmts").All("numFmt") {
		custom[n.Int("numFmtId", 0)] = numfmt.Parse(n.Attr("formatCode"))
	}
	for style := range styles.Child("cellXfs").All("xf") {
		id := style.Int("numFmtId", 0)
		format, defined := custom[id]
		if !defined {
			format = numfmt.Builtin(id)
		}
		formats = append(formats, format)
	}
	return formats
}

// spend counts cells and their text, and reports whether the workbook is still being read.
func (b *workbook) spend(cells, text int) bool {
	b.cells, b.text = b.cells+cells, b.text+text
	switch {
	case b.cells > maxCells:
		b.archive.Fail(fault.Limit.Errorf("it has more than the limit of %d cells", maxCells))
	case b.text > markdown.MaxOutput:
		b.archive.Fail(markdown.ErrTooLarge())
	}
	return b.archive.Err() == nil
}

// notes says what the values of the sheets would not show.
func (b *workbook) notes() (notes []string) {
	note := func(format string, applies func(*sheet) bool) {
		var names []string
		for _, s := range b.sheets {
			if applies(s) {
				names = append(names, jsonx.Quote(s.name))
			}
		}
		if len(names) > 0 {
			notes = append(notes, fmt.Sprintf(format, content.Abridge(strings.Join(names, ", "), 200)))
		}
	}
	note("Sheets that the workbook hides are included: %s.", func(s *sheet) bool { return s.hidden })
	note("Hidden or filtered rows and columns are included in %s.", func(s *sheet) bool { return s.hidesCells })
	note("Some formulas in %s have no saved result, and are given as their text, from the =.", func(s *sheet) bool { return s.uncalculated })
	note("The workbook was saved without being calculated, so a formula's 0 in %s may not be its result.",
		func(s *sheet) bool { return b.calculated && len(s.zeros) > 0 })
	note("Text that is merged down several rows of %s is repeated in each. A merged number is only in the first.", func(s *sheet) bool { return s.repeats })
	return notes
}
