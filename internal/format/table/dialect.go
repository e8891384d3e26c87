package table

import (
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// sampleBytes is how much text is looked at to tell its dialect.
const sampleBytes = 256 << 10

// separators are in the order that settles a tie: text has commas by chance
// more often than it has tabs or semicolons.
const separators = "\t;,|"

// A dialect is how a file separates its cells.
type dialect struct {
	separator byte
	// padded files put a space after each separator.
	padded bool
}

// newScanner reads text in the dialect that it declares or seems to have. With
// only one column to go by, the separator is usual.
func newScanner(text string, usual byte) *scanner {
	if separator, rest, ok := cutDeclaration(text); ok {
		return &scanner{dialect: dialect{separator: separator}, rest: rest, line: 1}
	}
	if isColumnOfDecimals(text) {
		return &scanner{dialect: dialect{separator: ';'}, rest: text}
	}
	best, bestScore := dialect{separator: usual}, 0.0
	for _, separator := range []byte(separators) {
		rows, loose := sample(text, separator)
		if score := fit(rows, separator, loose); score > bestScore {
			best, bestScore = dialect{separator: separator, padded: isPadded(rows)}, score
		}
	}
	return &scanner{dialect: best, rest: text}
}

// cutDeclaration reads the first line by which a file tells Excel its separator: "sep=;".
func cutDeclaration(text string) (separator byte, rest string, ok bool) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return 0, "", false
	}
	line := strings.Trim(text[:end], `"`)
	if len(line) != len("sep=;") || !strings.EqualFold(line[:4], "sep=") {
		return 0, "", false
	}
	return line[4], strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n"), line[4] != ' '
}

// sample returns the first filled rows that separator gives, and how many have loose quotes.
func sample(text string, separator byte) (rows []Row, loose int) {
	s := scanner{dialect: dialect{separator: separator}, rest: text[:min(len(text), sampleBytes)]}
	for row := range s.rows {
		isCut := s.rest == "" && len(text) > sampleBytes && len(rows) > 0
		if isCut || len(rows) == sampleRows {
			break
		}
		if row.start() >= 0 {
			rows = append(rows, row)
		}
	}
	return rows, s.loose.count
}

// decimalComma matches a number such as 4,50 that another separator sets apart.
var decimalComma = lazy.Regexp(`[;\t]-?[\d.]+,\d+([;\t]|$)|^-?[\d.]+,\d+[;\t]`)

// amount matches a whole cell such as 4,50, EUR ,5 or -1.234,50 °C.
var amount = lazy.Regexp(`^([A-Z]{3}\pZ)?[-+−(<>\p{Sc}\pZ]*(\d+([.'\pZ]\d{3})*)?,\d+([eE][-+]?\d+)?[^,\d]{0,6}$`)

// isColumnOfDecimals reports whether text is one name above values whose only commas are
// those of numbers. With no name above it, "4,50" is as likely to be two values.
func isColumnOfDecimals(text string) bool {
	rows, _ := sample(text, ';')
	hasComma := func(row Row) bool { return strings.Contains(row.cell(0).Text, ",") }
	isSplit := func(row Row) bool {
		value := strings.TrimSpace(row.cell(0).Text)
		hasOtherSeparator := len(row.Cells) > 1 || strings.ContainsAny(value, "\t|")
		return hasOtherSeparator || hasComma(row) && !amount.MatchString(value)
	}
	if len(rows) < 2 || !slices.ContainsFunc(rows[1:], hasComma) {
		return false
	}
	name := scanner{dialect: dialect{separator: ','}, rest: strings.TrimLeft(text, "\r\n")}
	isOneName := len(name.row(1).Cells) == 1 && len(rows[0].Cells) == 1
	return isOneName && !slices.ContainsFunc(rows[1:], isSplit)
}

// fit scores a separator by the share of rows that it splits, and again by the share that it splits alike.
// Loose quotes count against it, since the wrong separator cuts quoted cells apart.
func fit(rows []Row, separator byte, loose int) float64 {
	var split, whole, cells, alike int
	widths := map[int]int{}
	for _, row := range rows {
		switch width := len(row.Cells); {
		case row.isRemark():
		case width == 1, separator == ',' && decimalComma.MatchString(strings.Join(row.texts(), ",")):
			whole++
		default:
			widths[width]++
			split, cells, alike = split+1, cells+width, max(alike, widths[width])
		}
	}
	if cells <= whole {
		return 0
	}
	return float64(max(1, split+alike-loose)) / float64(split+whole)
}

func isPadded(rows []Row) bool {
	header := rows[firstRow(rows)]
	isTight := func(c Cell) bool { return c.Text != "" && c.Text[0] != ' ' }
	return header.end() > 1 && !slices.ContainsFunc(header.Cells[1:], isTight)
}
