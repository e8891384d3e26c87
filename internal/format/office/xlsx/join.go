package xlsx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// maxJoined is the longest text that a cell can hold, in Excel.
const maxJoined = 32767

// A joiner works out the part of a formula that only joins strings and cells, which is how addresses are made.
type joiner struct {
	sheet   *sheet
	formula linkFormula
	rest    string
	depth   int
	// failed is set once it has met anything else.
	failed bool
}

// term has groups for a string, for the sheet, column and row of a cell, and for the opening of a list to join.
var term = lazy.Regexp(`(?i)^\s*(?:("(?:[^"]|"")*")` +
	`|(?:('(?:[^']|'')+'|[\pL\pN_.]+)!)?(\$?[a-z]{1,3})(\$?\d+)\b` +
	`|((?:(?:_xlfn\.)?CONCAT(?:ENATE)?)?\())`)

func (j *joiner) startsWith(signs ...string) bool {
	j.rest = strings.TrimLeft(j.rest, " \r\n")
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.HasPrefix(j.rest, sign) })
}

func (j *joiner) skip(sign string) (found bool) {
	j.rest, found = strings.CutPrefix(strings.TrimLeft(j.rest, " \r\n"), sign)
	return found
}

func (j *joiner) expression() string { return j.joined("&", j.term) }

// joined returns the items of a list, one after the other.
func (j *joiner) joined(separator string, item func() string) string {
	var out strings.Builder
	for more := true; more && !j.failed; more = j.skip(separator) {
		out.WriteString(item())
		j.failed = j.failed || out.Len() > maxJoined
	}
	return out.String()
}

func (j *joiner) term() string {
	const maxDepth = 16
	match := term.Get().FindStringSubmatch(j.rest)
	if match == nil || j.depth == maxDepth {
		j.failed = true
		return ""
	}
	j.rest = j.rest[len(match[0]):]
	switch quoted, sheet, column, row := match[1], match[2], match[3], match[4]; {
	case quoted != "":
		return unquoted(quoted, `"`)
	case column != "":
		return j.valueAt(sheet, column, row)
	}
	j.depth++
	text := j.joined(",", j.expression)
	j.depth--
	j.failed = j.failed || !j.skip(")")
	return text
}

func unquoted(text, quote string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(text, quote), quote), quote+quote, quote)
}

// valueAt reads a cell. What has no $ has moved with the formula.
func (j *joiner) valueAt(sheetName, column, row string) string {
	a, s := parseAddress(column+row), j.sheet
	if column[0] != '$' {
		a.column += j.formula.cell.column - j.formula.written.column
	}
	if row[0] != '$' {
		a.row += j.formula.cell.row - j.formula.written.row
	}
	if name := unquoted(sheetName, "'"); name != "" {
		s = at(s.book.sheets, slices.IndexFunc(s.book.sheets, func(other *sheet) bool { return strings.EqualFold(other.name, name) }))
	}
	if s == nil || s.damage != nil {
		j.failed = true
		return ""
	}
	c := cmp.Or(s.cell(a), &cell{})
	if c.uncalculated || c.spelled {
		j.failed = true
	}
	return c.bare()
}
