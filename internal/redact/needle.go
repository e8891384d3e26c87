package redact

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A needle is one secret in one family of encodings.
type needle struct {
	chars  [][]string // for each character, the ways to spell it
	mask   string
	length int // of the secret
}

var namedEscapes = map[rune][]string{
	' ':  {"+"},
	'"':  {`\"`, "&quot;"},
	'&':  {"&amp;"},
	'\'': {"&apos;", "&#039;"},
	'/':  {`\/`},
	'<':  {"&lt;"},
	'>':  {"&gt;"},
	'\\': {`\\`},
}

// escapable matches a secret in which any character may be escaped.
func escapable(secret string) needle {
	n := needle{mask: Mask, length: len(secret)}
	for secret != "" {
		r, size := utf8.DecodeRuneInString(secret)
		char := secret[:size]
		secret = secret[size:]

		spellings := append([]string{fmt.Sprintf("&#%d;", r)}, namedEscapes[r]...)
		for _, hex := range []string{"x", "X"} {
			var percent, json string
			for _, b := range []byte(char) {
				percent += fmt.Sprintf("%%%02"+hex, b)
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				json += fmt.Sprintf(`\u%04`+hex, unit)
			}
			spellings = append(spellings, percent, json, fmt.Sprintf("&#x%"+hex+";", r))
		}
		slices.Sort(spellings)
		// The bare character comes last: it may be the start of its own escape.
		n.chars = append(n.chars, append(slices.Compact(spellings), char))
	}
	return n
}

// wide matches an ASCII secret in UTF-16. Zeros stand only between its bytes,
// so it fits either byte order.
func wide(secret string) needle {
	widen := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }
	return needle{chars: [][]string{{widen(secret)}}, mask: widen(Mask), length: len(secret)}
}

// match returns the length of the spelling of chars that text starts with, or
// zero. It also reports whether more text could change the answer.
func match(chars [][]string, text []byte) (length int, undecided bool) {
	for _, spelling := range chars[0] {
		switch {
		case len(text) < len(spelling):
			undecided = undecided || spelling[:len(text)] == string(text)
		case text[0] != spelling[0] || string(text[:len(spelling)]) != spelling:
		case len(chars) == 1:
			return len(spelling), undecided
		default:
			rest, open := match(chars[1:], text[len(spelling):])
			undecided = undecided || open
			if rest > 0 {
				return len(spelling) + rest, undecided
			}
		}
	}
	return 0, undecided
}
