package jq

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// compare notes a comparison that goes wrong because a number is in a string.
func (w *watcher) compare(a, b any, isOrder bool) {
	if _, isText := a.(string); !isText {
		a, b = b, a
	}
	text, isText := a.(string)
	if !isText || w.mixedNote != "" {
		return
	}
	_, holdsNumber := numberIn(text)
	wantsOrderNote := isOrder && w.orderNote == ""
	switch other, bothTexts := b.(string); {
	case gojq.TypeOf(b) == jsonx.Number && holdsNumber:
		w.mixedNote = fmt.Sprintf("The filter compares the string %q with a number. A string equals no number, and is greater than any: use tonumber.", text)
	case bothTexts && wantsOrderNote && isMisordered(text, other):
		w.orderNote = fmt.Sprintf("The filter orders strings as text, so %q comes before %q: use tonumber to order them as numbers.", min(text, other), max(text, other))
	}
}

// add notes a sum of strings that all hold numbers, which jq joins without complaint.
func (w *watcher) add(addends any) {
	if w.mixedNote != "" {
		return
	}
	var numerals []string
	list, _ := addends.([]any)
	for _, addend := range list {
		text, isText := addend.(string)
		if _, holdsNumber := numberIn(text); holdsNumber {
			numerals = append(numerals, text)
		} else if isBlank := addend == nil || isText && text == ""; !isBlank {
			return
		}
	}
	if len(numerals) > 1 {
		w.mixedNote = fmt.Sprintf("The filter adds strings, so %q and %q are joined as text: use tonumber to sum them.", numerals[0], numerals[1])
	}
}

// numberIn returns the number that a string holds.
func numberIn(text string) (n float64, ok bool) {
	const maxNumeral = 40
	if len(text) > maxNumeral || strings.Trim(text, "0123456789+-.eE") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

// isMisordered reports whether two strings hold numbers that are not in the order of the strings.
func isMisordered(a, b string) bool {
	x, firstOK := numberIn(min(a, b))
	y, secondOK := numberIn(max(a, b))
	return firstOK && secondOK && x > y
}
