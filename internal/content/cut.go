package content

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Cut returns the longest prefix of text that has at most n bytes and splits no character.
func Cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for end := n; end >= 0 && end > n-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:n] // it is not UTF-8 here
}

// SafeCut returns where [Abridge] cuts text, given where it would. A worker, which
// knows no secret, sets it to ask its server.
var SafeCut = func(_ string, at int) int { return at }

// Abridge is [Cut] that ends a shortened text with an ellipsis.
func Abridge(text string, n int) string {
	const ellipsis = "…"
	if len(text) <= n {
		return text
	}
	return text[:SafeCut(text, len(Cut(text, n-len(ellipsis))))] + ellipsis
}

// OneLine returns text with each run of white space as one space, and none at its ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Size spells a limit for people: in MiB when it is a whole number of them.
func Size(n int64) string {
	if n >= 1<<20 && n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
