package xlsx

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/format/office/symbol"
)

// A richString is text that is partly in its cell's font, and partly in others.
type richString struct {
	plain string
	runs  []run
}

type run struct {
	text string
	// font is nil for that of the cell.
	font *font
}

// readString leaves out the runs that only say how to pronounce the text.
func readString(item *parts.Node) richString {
	s := richString{plain: unescaped(item.Child("t").Text())}
	for n := range item.All("r") {
		r := run{text: unescaped(n.Child("t").Text())}
		if properties := n.Child("rPr"); properties != nil {
			r.font = new(readFont(properties, true))
		}
		s.runs = append(s.runs, r)
	}
	return s
}

// in returns the text as it reads in a cell with a font.
func (s richString) in(own font) string {
	plain := symbol.InFont(own.name, s.plain)
	if len(s.runs) == 0 {
		return own.mark(plain)
	}
	spans := []markdown.Span{{Text: plain, Style: own.marks}}
	for _, r := range s.runs {
		f := own
		if r.font != nil {
			f = *r.font
		}
		spans = append(spans, markdown.Span{Text: symbol.InFont(f.name, r.text), Style: f.marks})
	}
	return markdown.Styled(spans)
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
