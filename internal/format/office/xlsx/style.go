package xlsx

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/numfmt"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A style is what a cell's formatting says of its value.
type style struct {
	format numfmt.Format
	font   font
}

type font struct {
	name  string
	marks markdown.Style
}

// readFont reads the font of a cell, or the properties of a run. Only a run is raised or lowered against other text.
func readFont(n *parts.Node, isRun bool) font {
	f := font{name: n.Val("name"), marks: markdown.Struck.If(n.Child("strike").On())}
	if position := n.Val("vertAlign"); isRun {
		f.name = n.Val("rFont")
		f.marks |= markdown.Superscript.If(position == "superscript") | markdown.Subscript.If(position == "subscript")
	}
	return f
}

func (f font) isStruck() bool { return f.marks&markdown.Struck != 0 }

// mark returns text with the marks of f.
func (f font) mark(text string) string {
	if f.marks == 0 {
		return text
	}
	return markdown.Styled([]markdown.Span{{Text: text, Style: f.marks}})
}

// readStyles returns the styles by the index that cells give.
func readStyles(root *parts.Node) (styles []style) {
	custom := map[int]numfmt.Format{}
	for n := range root.Child("numFmts").All("numFmt") {
		custom[n.Int("numFmtId", 0)] = numfmt.Parse(n.Attr("formatCode"))
	}
	fonts := slices.Collect(root.Child("fonts").All("font"))
	for n := range root.Child("cellXfs").All("xf") {
		id := n.Int("numFmtId", 0)
		format, defined := custom[id]
		if !defined {
			format = numfmt.Builtin(id)
		}
		styles = append(styles, style{format, readFont(at(fonts, n.Int("fontId", 0)), false)})
	}
	return styles
}

// at returns the zero value for an index that a list does not have.
func at[T any](list []T, index int) (item T) {
	if 0 <= index && index < len(list) {
		return list[index]
	}
	return item
}

// strikesByRule reports whether a conditional format would strike out some of the sheet's cells.
func (s *sheet) strikesByRule() bool {
	for rule := range s.root.All("cfRule") {
		if at(s.book.ruleStyles, rule.Int("dxfId", -1)).Child("font", "strike").On() {
			return true
		}
	}
	return false
}
