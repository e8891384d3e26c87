// Package xlsx reads a workbook as one table for each sheet, in Markdown or JSON.
package xlsx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/numfmt"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/table"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	// maxCells is the most cells in a workbook's tables, with the empty ones inside them.
	maxCells = 5_000_000
	// maxQuoted is how much of a list one note may repeat.
	maxQuoted = 200
)

// A workbook is the values of a file's sheets.
type workbook struct {
	archive *parts.Archive
	sheets  []*sheet

	strings []richString
	styles  []style
	// ruleStyles are those of conditional formats.
	ruleStyles []*parts.Node
	epoch      numfmt.Epoch
	// stale is set if the file asks to be calculated when it is opened, and
	// calculated if a formula in it has a result other than 0.
	stale, calculated bool
	cells, text       int
	// losses say which parts could not be read.
	losses []string
}

// open reads a workbook. A failure is left in its archive.
func open(src format.Source) *workbook {
	archive := parts.Open(src)
	main := archive.Part(archive.Main())
	root, styles := archive.Tree(main.Name), main.Related("styles")
	b := &workbook{
		archive: archive, styles: readStyles(styles), ruleStyles: styles.Child("dxfs").Children(),
		stale: root.Child("calcPr").Flag("fullCalcOnLoad"),
	}
	if root.Child("workbookPr").Flag("date1904") {
		b.epoch = numfmt.Epoch1904
	}
	if name := main.OfKind("sharedStrings"); archive.Has(name) {
		archive.Stream(name, "sst", func(item *parts.Node) { b.strings = append(b.strings, readString(item)) })
	}
	for entry := range root.Child("sheets").All("sheet") {
		if entry.Ref("id") == "" && entry.Attr("state") == "veryHidden" { // a module of macros
			continue
		}
		b.sheets = append(b.sheets, b.readSheet(entry, main.Target(entry.Ref("id"))))
	}
	if len(b.sheets) > 0 && !slices.ContainsFunc(b.sheets, func(s *sheet) bool { return s.damage == nil }) {
		archive.Fail(b.sheets[0].damage)
	}
	for _, s := range b.sheets {
		s.settle()
	}
	for _, s := range b.sheets {
		s.readLinks()
	}
	return b
}

// readSheet gives an empty sheet for one that is damaged.
func (b *workbook) readSheet(entry *parts.Node, partName string) *sheet {
	name := unescaped(entry.Attr("name"))
	s := &sheet{book: b, name: name, hidden: strings.HasSuffix(strings.ToLower(entry.Attr("state")), "hidden")}
	if err := b.try("Sheet "+jsonx.Quote(name), func() { s.read(partName) }); err != nil {
		return &sheet{book: b, name: name, damage: err}
	}
	_ = b.try("A table of sheet "+jsonx.Quote(name), s.readTables) // the header is then found as in any sheet
	return s
}

// try runs read, whose failure costs only what it was to read.
func (b *workbook) try(what string, read func()) error {
	err := b.archive.Try(read)
	if err != nil {
		b.losses = append(b.losses, fmt.Sprintf("%s cannot be read, and is left out: %v.", what, err))
	}
	return err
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
func (b *workbook) notes() []string {
	notes := table.FirstNotes(b.losses)
	note := func(format string, applies func(*sheet) bool) {
		var names []string
		for _, s := range b.sheets {
			if applies(s) {
				names = append(names, jsonx.Quote(s.name))
			}
		}
		if len(names) > 0 {
			notes = append(notes, fmt.Sprintf(format, content.Abridge(strings.Join(names, ", "), maxQuoted)))
		}
	}
	note("Sheets that the workbook hides are included: %s.", func(s *sheet) bool { return s.hidden })
	note("Hidden or filtered rows and columns are included in %s.", func(s *sheet) bool { return s.hidesCells })
	note("Some formulas in %s have no saved result, and are given as their text, from the =.", (*sheet).hasUncalculated)
	note("Some links in %s have an address that only a calculation would give, so their formula stands for it.",
		func(s *sheet) bool { return s.hasUnfollowed })
	note("Conditional formats may strike out cells of %s. They are not applied, so those cells have no mark.", (*sheet).strikesByRule)
	note("The workbook was saved without being calculated, so a formula's 0 in %s may not be its result.",
		func(s *sheet) bool { return b.calculated && len(s.zeros) > 0 })
	note("Text that is merged down several rows of %s is repeated in each. A merged number is only in the first.", func(s *sheet) bool { return s.repeats })
	return notes
}
