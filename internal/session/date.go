package session

import (
	"strconv"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// The tokens of a cookie's date. Each may be followed by anything but a digit.
var (
	dateDelimiters = lazy.Regexp("[\t -/;-@[-`{-~]+")
	timeToken      = lazy.Regexp(`^(\d\d?):(\d\d?):(\d\d?)(?:\D|$)`)
	dayToken       = lazy.Regexp(`^(\d\d?)(?:\D|$)`)
	monthToken     = lazy.Regexp(`^(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
	yearToken      = lazy.Regexp(`^(\d{2,4})(?:\D|$)`)
)

// parseDate reads an Expires attribute as RFC 6265 §5.1.1 says: each token is the
// first part that it could be, of those that have not been found.
func parseDate(text string) (_ time.Time, ok bool) {
	var clock, day, month, year []string
	for _, token := range dateDelimiters.Get().Split(text, -1) {
		switch {
		case clock == nil && timeToken.MatchString(token):
			clock = timeToken.Get().FindStringSubmatch(token)
		case day == nil && dayToken.MatchString(token):
			day = dayToken.Get().FindStringSubmatch(token)
		case month == nil && monthToken.MatchString(token):
			month = monthToken.Get().FindStringSubmatch(token)
		case year == nil && yearToken.MatchString(token):
			year = yearToken.Get().FindStringSubmatch(token)
		}
	}
	if min(len(clock), len(day), len(month), len(year)) == 0 {
		return time.Time{}, false
	}
	fullYear, _ := strconv.Atoi(year[1]) // it is digits
	switch {
	case fullYear < 70:
		fullYear += 2000
	case fullYear < 100:
		fullYear += 1900
	}
	parts := append([]string{strconv.Itoa(fullYear), month[1], day[1]}, clock[1:]...)
	date, err := time.Parse("2006 Jan 2 15 4 5", strings.Join(parts, " "))
	return date, err == nil && fullYear > 1600
}
