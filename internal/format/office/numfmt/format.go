// Package numfmt writes a spreadsheet's numbers as what their format says they
// are: dates, times, percentages, amounts or codes. It never rounds them.
package numfmt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

type kind int

const (
	quantity kind = iota
	// A code is digits with leading zeros or dashes, such as a postcode.
	code
	date
	dateTime
	clock
	elapsed
)

// A Format is the meaning of a format code. The zero Format is General.
type Format struct {
	// looks are tried in order.
	looks []look
}

// A look is the meaning of one section of a format code.
type look struct {
	kind kind
	// when says to which numbers it applies.
	when condition
	// prefix and suffix are a quantity's currency, unit or words.
	prefix, suffix string
	percent        bool
	// leadsNegative is set if the prefix has words for negative numbers, such as an arrow.
	// A minus then follows it only where the format has one.
	leadsNegative, hasMinus bool
	// mask is a code's pattern, as a [section] has it.
	mask string
}

func (f Format) lookOf(x float64) look {
	for _, l := range f.looks {
		if l.when.holds(x) {
			return l
		}
	}
	return look{}
}

// builtins are the ranges of ids that are not General. The first that fits counts.
var builtins = []struct {
	first, last int
	code        string
}{
	{9, 10, "0%"}, {67, 68, "0%"}, {46, 46, "[h]"}, {79, 79, "[h]"}, {22, 22, "d h"}, {77, 77, "d h"},
	{18, 21, "h"}, {32, 33, "h"}, {45, 47, "h"}, {75, 80, "h"},
	{14, 17, "d"}, {27, 36, "d"}, {50, 58, "d"}, {71, 81, "d"},
}

// Builtin returns a format that files name only by its id.
func Builtin(id int) Format {
	for _, b := range builtins {
		if b.first <= id && id <= b.last {
			return Parse(b.code)
		}
	}
	return Format{}
}

// Parse reads a format code such as "yyyy-mm-dd" or "0.0%;(0.0%)".
func Parse(text string) Format {
	const maxLength = 255 // as in Excel
	if len(text) > maxLength*utf8.UTFMax {
		return Format{}
	}
	sections := scanAll(strings.NewReplacer("General", "#", "GENERAL", "#", "general", "#").Replace(text))
	if kind := sections[0].kind(); kind != quantity {
		return Format{[]look{{kind: kind}}}
	}
	var f Format
	for _, s := range sections {
		l := s.look()
		// Brackets, a colour or a currency do not say that a number is negative, to one who reads it as text.
		words := strings.TrimFunc(l.prefix, func(r rune) bool { return unicode.In(r, unicode.Sc, unicode.Z) })
		l.leadsNegative = l.when == negative && words != "" && !strings.Contains(sections[0].pattern, words)
		f.looks = append(f.looks, l)
	}
	return f
}

const digitSymbols = "0#?"

// kind tells the kinds of time from a quantity.
func (s section) kind() kind {
	hasTime := strings.ContainsAny(s.symbols, "hs")
	hasMonthOrEra := !hasTime && !strings.ContainsAny(s.symbols, digitSymbols) && strings.ContainsAny(s.symbols, "me")
	hasDate := strings.ContainsAny(s.symbols, "yd") || hasMonthOrEra
	switch {
	case s.elapsed:
		return elapsed
	case hasDate && hasTime:
		return dateTime
	case hasDate:
		return date
	case hasTime:
		return clock
	}
	return quantity
}

func (s section) look() look {
	first, last := strings.IndexByte(s.pattern, digit), strings.LastIndexByte(s.pattern, digit)
	if first < 0 {
		return look{when: s.when}
	}
	isCode := len(s.symbols) > 1 && strings.Trim(s.symbols, "0") == "" && !strings.ContainsAny(s.pattern, "0123456789")
	if isCode && s.when != negative {
		return look{kind: code, when: s.when, mask: s.pattern}
	}
	l := look{when: s.when, prefix: s.pattern[:first], suffix: s.pattern[last+1:], percent: strings.Contains(s.symbols, "%")}
	if s.when == negative {
		l.removeSign()
	}
	l.prefix, l.suffix = strings.TrimLeft(l.prefix, " +"), strings.TrimRight(l.suffix, " ")
	// The unit of a number that is shown in thousands is not the unit of its value.
	scaled := strings.HasSuffix(s.symbols, ",") || strings.Contains(s.symbols, ",.") || strings.Count(s.symbols, "%") > 1
	if scaled || misleading.MatchString(l.prefix+"\n"+l.suffix) {
		return look{when: s.when}
	}
	return l
}

// misleading matches a prefix and a suffix, with a line end for the number, that would
// make it read as another: by a digit beside it, or by a minus or a bracket before it.
var misleading = lazy.Regexp(`\d\n|\n\d|^[\p{Sc} ]*-|-[\p{Sc} ]*\n|\([^)]*\n`)

// removeSign takes the minus or the brackets of a negative number out of the words around it.
func (l *look) removeSign() {
	l.suffix = strings.TrimRight(l.suffix, " ")
	before := l.prefix + l.suffix
	if open := strings.LastIndexByte(l.prefix, '('); open > strings.LastIndexByte(l.prefix, ')') {
		l.prefix, l.suffix = l.prefix[:open]+l.prefix[open+1:], strings.Replace(l.suffix, ")", "", 1)
	}
	l.prefix = minus.Get().ReplaceAllString(l.prefix, "$1$2")
	l.suffix = strings.TrimSuffix(l.suffix, "-")
	l.hasMinus = l.prefix+l.suffix != before
}

// minus matches a dash that is not inside a word, and has groups for what stands beside it.
var minus = lazy.Regexp(`(^|\PL)[-−]|[-−]($|\PL)`)
