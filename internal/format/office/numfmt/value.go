package numfmt

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A Value is a number as it should be read.
type Value struct {
	// Text is for people.
	Text string
	// Number is the value as a JSON number, and is empty for a date, a time or a code.
	Number string
}

// An Epoch is the day from which a workbook counts dates.
type Epoch int

// The epochs.
const (
	Epoch1900 Epoch = iota
	Epoch1904
)

// Apply reads a number as a file stores it. What is not a number stays as it is.
func (f Format) Apply(stored string, epoch Epoch) Value {
	stored = strings.TrimSpace(stored)
	x, err := strconv.ParseFloat(stored, 64)
	if err != nil || strings.ContainsFunc(stored, notInNumber) {
		return Value{Text: stored}
	}
	l := f.lookOf(x)
	if text, ok := l.temporal(x, epoch); ok {
		return Value{Text: text}
	}
	number := exact(stored, x)
	if l.kind == code && isDigits(number) {
		return Value{Text: masked(number, l.mask)}
	}
	text, isNegative := strings.CutPrefix(number, "-")
	if l.percent {
		text = hundredfold(text)
	}
	prefix := l.prefix
	switch {
	case isNegative && !l.leadsNegative:
		prefix = "-" + prefix
	case isNegative && l.hasMinus:
		prefix += "-"
	}
	return Value{Text: prefix + text + l.suffix, Number: number}
}

// notInNumber rules out what only Go reads as a number, such as NaN and 0x1p2.
func notInNumber(r rune) bool { return !strings.ContainsRune("0123456789+-.eE", r) }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// exact spells a number with every digit that it has. Excel stores 1.1 as
// 1.1000000000000001, so the shortest spelling of the same number is taken,
// unless the digits may be more than a float holds.
func exact(stored string, x float64) string {
	const allWhole = 1e15
	switch size := math.Abs(x); {
	case size >= allWhole && jsonx.Valid(stored) && !strings.ContainsAny(stored, "eE"):
		return stored
	case size == 0:
		return "0"
	case size < 1e-12 || size >= 1e21:
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	const floatDigits = 15
	shortest := strconv.FormatFloat(x, 'f', -1, 64)
	hasMoreDigits := significant(shortest) > floatDigits && significant(stored) > floatDigits+2
	if hasMoreDigits && len(stored) > len(shortest) && jsonx.Valid(stored) {
		return stored
	}
	return shortest
}

// significant counts a number's digits from the first to the last that is not 0.
func significant(number string) int {
	number, _, _ = strings.Cut(strings.ToLower(number), "e")
	return len(strings.Trim(strings.Replace(number, ".", "", 1), "-0"))
}

// hundredfold moves the point of an unsigned number, since multiplying would make 7.000000000000001 of 0.07.
func hundredfold(number string) string {
	if mantissa, exponent, ok := strings.Cut(strings.ToLower(number), "e"); ok {
		power, _ := strconv.Atoi(exponent)
		return fmt.Sprintf("%se%+d", mantissa, power+2)
	}
	whole, fraction, _ := strings.Cut(number, ".")
	fraction += "00"
	whole = cmp.Or(strings.TrimLeft(whole+fraction[:2], "0"), "0")
	return strings.TrimSuffix(whole+"."+strings.TrimRight(fraction[2:], "0"), ".")
}

// masked puts digits in a mask from the right. The first place takes any that are left over.
func masked(digits, mask string) string {
	between := strings.Split(mask, string(rune(digit)))
	places := len(between) - 1
	digits = strings.Repeat("0", max(places-len(digits), 0)) + digits
	extra := len(digits) - places
	var text strings.Builder
	text.WriteString(between[0] + digits[:extra])
	for i, literal := range between[1:] {
		text.WriteString(digits[extra+i:extra+i+1] + literal)
	}
	return strings.TrimSpace(text.String())
}

// temporal spells a count of days in ISO 8601. A format that hides the time or the date does not hide it here.
func (l look) temporal(days float64, epoch Epoch) (text string, ok bool) {
	const (
		lastDay = 2958465 // 9999-12-31
		day     = 24 * 60 * 60 * 1000
		// A time that is under a year is a duration, and not a day in 1900.
		year = 366
	)
	if l.kind < date || math.Abs(days) >= lastDay+1 {
		return "", false
	}
	millis := int64(math.Round(days * day))
	switch {
	case l.kind == elapsed, l.kind == clock && days < year:
		return duration(millis), true
	case epoch == Epoch1900 && 0 <= millis && millis < day: // day 0 is no date
		return duration(millis), millis > 0 || l.kind == dateTime
	}
	whole := int(math.Floor(float64(millis) / day))
	millis -= int64(whole) * day
	if millis == 0 && l.kind == date {
		return calendar(whole, epoch), true
	}
	return calendar(whole, epoch) + "T" + duration(millis), true
}

func calendar(day int, epoch Epoch) string {
	const leapDay = 60 // Excel counts a 29 February 1900, which there was not
	switch {
	case epoch == Epoch1904:
		return time.Date(1904, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	case day == leapDay:
		return "1900-02-29"
	case 0 < day && day < leapDay:
		day++
	}
	return time.Date(1899, 12, 30+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func duration(millis int64) string {
	if millis < 0 {
		return "-" + duration(-millis)
	}
	seconds := millis / 1000
	text := fmt.Sprintf("%02d:%02d:%02d.%03d", seconds/3600, seconds/60%60, seconds%60, millis%1000)
	return strings.TrimSuffix(text, ".000")
}
