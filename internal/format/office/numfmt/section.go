package numfmt

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// digit stands for a digit in a pattern.
const digit = 0

// A section is one of the parts of a format code between semicolons.
type section struct {
	// symbols are the characters that have a meaning, in lower case.
	symbols string
	// pattern is the text that is shown, with [digit] in the place of each digit.
	pattern string
	elapsed bool
	when    condition
}

// A condition is such as <=0. The zero condition always holds.
type condition struct {
	operator string
	bound    float64
}

var negative = condition{"<", 0}

func (c condition) holds(x float64) bool {
	switch {
	case x < c.bound:
		return c.operator == "" || strings.Contains(c.operator, "<")
	case x > c.bound:
		return c.operator == "" || strings.Contains(c.operator, ">")
	}
	return c.operator == "" || strings.Contains(c.operator, "=")
}

// scanAll returns the sections for numbers. Unless they have conditions, they are
// those for positive numbers, negative ones and zero.
func scanAll(text string) (sections []section) {
	const forNumbers = 3
	for more := true; more && len(sections) < forNumbers; {
		var s section
		s, text = scan(text)
		text, more = strings.CutPrefix(text, ";")
		if sections == nil || !strings.Contains(s.symbols, "@") {
			sections = append(sections, s)
		}
	}
	if len(sections) == 1 || sections[0].when != (condition{}) {
		return sections
	}
	sections[0].when = condition{">=", 0}
	if len(sections) == forNumbers {
		sections[0].when = condition{">", 0}
	}
	if sections[1].when == (condition{}) {
		sections[1].when = negative
	}
	return sections
}

func scan(text string) (s section, rest string) {
	for text != "" && text[0] != ';' {
		r, size := utf8.DecodeRuneInString(text)
		token := text[:size]
		text = text[size:]
		switch r {
		case '"':
			token, text, _ = strings.Cut(text, `"`)
			s.pattern += token
		case '[':
			token, text, _ = strings.Cut(text, "]")
			s.bracket(token)
		case '\\', '_', '*': // the next character is text, or only takes up room
			_, size = utf8.DecodeRuneInString(text)
			if r == '\\' {
				s.pattern += text[:size]
			}
			text = text[size:]
		case '0', '#', '?':
			s.symbols, s.pattern = s.symbols+token, s.pattern+string(rune(digit))
		case '%':
			s.symbols, s.pattern = s.symbols+token, s.pattern+token
		default:
			if lower := strings.ToLower(token); strings.ContainsAny(lower, ".,/@abcdefghijklmnopqrstuvwxyz") {
				s.symbols += lower
			} else {
				s.pattern += token
			}
		}
	}
	return s, text
}

// bracket reads a currency, a condition or a unit of elapsed time. Colours mean nothing here.
func (s *section) bracket(text string) {
	switch bound := strings.TrimLeft(text, "<=>"); {
	case strings.HasPrefix(text, "$"):
		currency, _, _ := strings.Cut(text[1:], "-")
		s.pattern += currency
	case bound != text:
		s.when.operator = strings.TrimSuffix(text, bound)
		s.when.bound, _ = strconv.ParseFloat(strings.TrimSpace(bound), 64)
	case text != "" && strings.Trim(text, "hmsHMS") == "":
		s.elapsed = true
	}
}
