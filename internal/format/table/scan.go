package table

import "strings"

// A scanner splits separated text into rows. Package csv would not do: it knows
// no CR line ends, and at a stray quote it either fails or swallows the rows below.
type scanner struct {
	dialect
	rest string
	// line is the number of lines before rest.
	line int

	// strays have a quote that was read as text, and spaced have spaces around a value.
	strays, spaced tally
	// loose have a quote in a cell that is not quoted.
	loose tally
	// broken have a quote that may hide separators.
	broken tally
}

// rows yields each row, empty ones too.
func (s *scanner) rows(yield func(Row) bool) {
	for width := 0; s.rest != ""; {
		row := s.row(width)
		if !yield(row) {
			return
		}
		width = len(row.Cells)
	}
}

func (s *scanner) row(width int) Row {
	s.line++
	row := Row{Number: s.line, Cells: make([]Cell, 0, width)}
	for more := true; more && len(row.Cells) <= maxColumns; more = s.skipSeparator() {
		text := s.cell(row)
		if bare := strings.Trim(text, " "); bare != "" && bare != text {
			s.spaced.add(row)
		}
		row.Cells = append(row.Cells, Cell{Text: text})
	}
	return row
}

// skipSeparator moves past the end of a cell, and reports whether the row goes on.
func (s *scanner) skipSeparator() bool {
	if s.rest == "" {
		return false
	}
	end := s.rest[0]
	s.rest = s.rest[1:]
	if end == '\r' {
		s.rest = strings.TrimPrefix(s.rest, "\n")
	}
	return end == s.separator
}

func (s *scanner) endsCell(c byte) bool { return c == s.separator || c == '\n' || c == '\r' }

func (s *scanner) cell(row Row) string {
	inside, isQuoted := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`)
	if isQuoted {
		if text, ok := s.quoted(inside); ok {
			return text
		}
	}
	end := 0
	for end < len(s.rest) && !s.endsCell(s.rest[end]) {
		end++
	}
	text := s.rest[:end]
	s.rest = s.rest[end:]
	if strings.Contains(text, `"`) {
		s.loose.add(row)
	}
	if isQuoted {
		s.strays.add(row)
		// An open quote may hide separators, except in TSV, whose cells have no tabs, and at the very end.
		isOpen := strings.Count(text, `"`)%2 == 1 || strings.Contains(text, `\"`)
		if isOpen && s.separator != '\t' && s.rest != "" {
			s.broken.add(row)
		}
	}
	if s.padded {
		return strings.Trim(text, " ")
	}
	return text
}

// quoted reads a cell from after its opening quote, if its closing one ends it.
func (s *scanner) quoted(inside string) (text string, ok bool) {
	end := closingQuote(inside)
	if end < 0 {
		return "", false
	}
	text, rest := inside[:end], strings.TrimLeft(inside[end+1:], " ")
	if rest != "" && !s.endsCell(rest[0]) {
		return "", false
	}
	text = withLF(text)
	lines := strings.Count(text, "\n")
	if s.separator == '\t' && lines > 0 && strings.Contains(text, "\t") {
		return "", false // two stray quotes, with rows between them
	}
	s.rest, s.line = rest, s.line+lines
	return strings.ReplaceAll(text, `""`, `"`), true
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(text string) int {
	for from := 0; ; {
		length := strings.IndexByte(text[from:], '"')
		if length < 0 {
			return -1
		}
		from += length + 1
		if !strings.HasPrefix(text[from:], `"`) {
			return from - 1
		}
		from++
	}
}

func withLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
