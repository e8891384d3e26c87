package xlsx

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/numfmt"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/office/symbol"
)

// A cell is a value in a column, counting from 1.
type cell struct {
	column int
	text   string
	// literal is the value in JSON, unless that is a string.
	literal string
}

// value reads a c element. A formula that was never calculated is given as its text.
func (s *sheet) value(n *parts.Node) cell {
	kind, stored, formula := n.Attr("t"), n.Child("v").Text(), n.Child("f")
	switch {
	case n.Child("is") != nil && (kind == "inlineStr" || stored == ""):
		return cell{text: richText(n.Child("is"))}
	case formula != nil && stored == "" && (kind != "str" || n.Child("v") == nil):
		s.uncalculated = true
		return cell{text: formulaText(formula)}
	case stored == "":
		return cell{}
	}
	switch kind {
	case "s":
		at, err := strconv.Atoi(strings.TrimSpace(stored))
		if err != nil || at < 0 || at >= len(s.book.strings) {
			s.book.archive.Damaged(s.part.Name, errors.New("a cell refers to a string that is missing"))
			return cell{}
		}
		return cell{text: s.book.strings[at]}
	case "b":
		literal := strconv.FormatBool(stored == "1" || strings.EqualFold(stored, "true"))
		return cell{text: strings.ToUpper(literal), literal: literal}
	case "", "n":
		var format numfmt.Format
		if style := n.Int("s", 0); 0 <= style && style < len(s.book.formats) {
			format = s.book.formats[style]
		}
		value := format.Apply(stored, s.book.epoch)
		return cell{text: value.Text, literal: value.Number}
	}
	return cell{text: unescaped(stored)} // a formula's string, an error, or a date that is already in ISO 8601
}

// formulaText has no text to give for a cell that shares the formula of another.
func formulaText(formula *parts.Node) string {
	return "=" + cmp.Or(strings.TrimPrefix(formula.Text(), "="), "(filled from another cell)")
}

// richText reads a string, without the runs that only say how to pronounce it.
func richText(item *parts.Node) string {
	text := item.Child("t").Text()
	if item.Child("r") != nil {
		var spans []markdown.Span
		for run := range item.All("r") {
			position := run.Val("rPr", "vertAlign")
			spans = append(spans, markdown.Span{
				Text:  symbol.InFont(run.Val("rPr", "rFont"), run.Child("t").Text()),
				Style: markdown.Superscript.If(position == "superscript") | markdown.Subscript.If(position == "subscript"),
			})
		}
		text += markdown.Styled(spans)
	}
	return unescaped(text)
}

// unescaped reads the _x000D_ with which a string spells what XML cannot hold.
func unescaped(text string) string {
	const length = len("_x000D_")
	if !strings.Contains(text, "_x") {
		return text
	}
	var units []uint16
	for text != "" {
		if len(text) >= length && strings.HasPrefix(text, "_x") && text[length-1] == '_' {
			if unit, err := strconv.ParseUint(text[2:length-1], 16, 16); err == nil {
				units, text = append(units, uint16(unit)), text[length:]
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text)
		units, text = utf16.AppendRune(units, r), text[size:]
	}
	return string(utf16.Decode(units))
}
