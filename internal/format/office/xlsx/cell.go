package xlsx

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A cell is a value in a column, counting from 1.
type cell struct {
	column int
	text   string
	// literal is the value in JSON, unless that is a string.
	literal string
	// span is how many of the table's next columns it is merged across.
	span int
	// struck is set if all of it is struck out, and uncalculated if text is its formula.
	struck, uncalculated bool
	// spelled is set for a date or a code, whose text is not what a formula would get.
	spelled bool
}

// bare returns the value that a formula gets of c.
func (c *cell) bare() string {
	if c.struck {
		return cmp.Or(c.literal, unquoted(c.text, "~~"))
	}
	return cmp.Or(c.literal, c.text)
}

// value reads a c element. A formula that was never calculated is given as its text.
func (s *sheet) value(n *parts.Node) cell {
	style := at(s.book.styles, n.Int("s", 0))
	kind, stored, formula := n.Attr("t"), n.Child("v").Text(), n.Child("f")
	isEmptyString := kind == "str" && n.Child("v") != nil
	c := cell{struck: style.font.isStruck()}
	switch {
	case n.Child("is") != nil && (kind == "inlineStr" || stored == ""):
		c.text = readString(n.Child("is")).in(style.font)
	case stored == "" && formula != nil && !isEmptyString:
		c.text, c.uncalculated = style.font.mark(formulaText(formula.Text())), true
	case stored == "":
	case kind == "s":
		c.text = s.sharedString(stored).in(style.font)
	case kind == "b":
		c.literal = strconv.FormatBool(stored == "1" || strings.EqualFold(stored, "true"))
		c.text = style.font.mark(strings.ToUpper(c.literal))
	case kind == "" || kind == "n":
		value := style.format.Apply(stored, s.book.epoch)
		c.text, c.literal, c.spelled = style.font.mark(value.Text), value.Number, value.Number == ""
	default: // a formula's string, an error, or a date that is already in ISO 8601
		c.text = richString{plain: unescaped(stored)}.in(style.font)
	}
	return c
}

func (s *sheet) sharedString(index string) richString {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 || i >= len(s.book.strings) {
		s.book.archive.Damaged(s.part.Name, errors.New("a cell refers to a string that is missing"))
		return richString{}
	}
	return s.book.strings[i]
}

// formulaText has no text to give for a cell that shares the formula of another.
func formulaText(formula string) string {
	return "=" + cmp.Or(strings.TrimPrefix(formula, "="), "(filled from another cell)")
}
