package markdown

import (
	"strconv"
	"strings"
)

// maxSpelled is the largest number that is written in letters or Roman numerals.
const maxSpelled = 3999

// Letters counts as lists do: a to z, then aa, bb and so on.
func Letters(n int) string {
	const alphabet = 26
	if n < 1 || n > maxSpelled {
		return strconv.Itoa(n)
	}
	return strings.Repeat(string('a'+rune((n-1)%alphabet)), (n-1)/alphabet+1)
}

// Roman returns n as a Roman numeral in lower case.
func Roman(n int) string {
	if n < 1 || n > maxSpelled {
		return strconv.Itoa(n)
	}
	signs := []string{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"}
	var numeral strings.Builder
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		numeral.WriteString(strings.Repeat(signs[i], n/value))
		n %= value
	}
	return numeral.String()
}
