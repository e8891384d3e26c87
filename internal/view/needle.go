package view

import (
	"context"
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiteral bounds the work at each place where a literal might be. The start of a longer one stands for it.
const maxLiteral = 24

// A clue is literals of which every match of a pattern has one, in whatever case.
// Looking for those is far quicker than running the pattern.
type clue [][]rune

func (c clue) shortest() int {
	if c == nil {
		return 0
	}
	return len(slices.MinFunc(c, func(a, b []rune) int { return len(a) - len(b) }))
}

// clueOf returns the clue with the longest literals, or nil if the pattern has none.
func clueOf(tree *syntax.Regexp) (c clue) {
	switch tree.Op {
	case syntax.OpLiteral:
		if !slices.Contains(tree.Rune, utf8.RuneError) { // that also matches a bad byte
			return clue{tree.Rune[:min(len(tree.Rune), maxLiteral)]}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return clueOf(tree.Sub[0])
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if other := clueOf(part); other.shortest() >= c.shortest() {
				c = other
			}
		}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			other := clueOf(choice)
			if other == nil {
				return nil
			}
			c = append(c, other...)
		}
	}
	return c
}

// A needle finds a literal by one spelling of its rarest character, the anchor.
type needle struct {
	before, after []rune
	anchor        rune
	// start is that of the last occurrence found, or -1.
	start int
}

// needles find the literals of a clue in one text, from left to right.
type needles []needle

// needles returns nil for no clue. A sample of the text tells which characters are rare.
func (c clue) needles(text string) needles {
	const sampleSize = 4 << 10
	sample := text[max(len(text)-sampleSize, 0)/2:][:min(len(text), sampleSize)]
	var all needles
	for _, literal := range c {
		rarest, fewest := 0, math.MaxInt
		for i, r := range literal {
			count := 0
			for _, spelling := range spellings(r) {
				count += strings.Count(sample, string(spelling))
			}
			if count < fewest {
				rarest, fewest = i, count
			}
		}
		for _, anchor := range spellings(literal[rarest]) {
			all = append(all, needle{literal[:rarest], literal[rarest+1:], anchor, -1})
		}
	}
	return all
}

// spellings returns r in each of its cases.
func spellings(r rune) []rune {
	all := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		all = append(all, other)
	}
	return all
}

// first returns where the first literal starts at or after from, or else len(text). From never
// falls. Once ctx has ended, it finds no more.
func (all needles) first(ctx context.Context, text string, from int) int {
	first := len(text)
	for i := range all {
		n := &all[i]
		if n.start < from {
			if ctx.Err() != nil {
				return len(text)
			}
			n.start = from + n.index(text[from:])
		}
		first = min(first, n.start)
	}
	return first
}

// index returns where n's literal first starts, or else len(text).
func (n *needle) index(text string) int {
	for at, size := 0, utf8.RuneLen(n.anchor); ; at += size {
		skipped := strings.IndexRune(text[at:], n.anchor)
		if skipped < 0 {
			return len(text)
		}
		at += skipped
		if !startsWith(text[at+size:], n.after) {
			continue
		}
		if rest, ok := cutEnd(text[:at], n.before); ok {
			return len(rest)
		}
	}
}

func startsWith(text string, literal []rune) bool {
	for _, want := range literal {
		r, size := utf8.DecodeRuneInString(text)
		if !sameLetter(r, want) {
			return false
		}
		text = text[size:]
	}
	return true
}

func cutEnd(text string, literal []rune) (rest string, ok bool) {
	for _, want := range slices.Backward(literal) {
		r, size := utf8.DecodeLastRuneInString(text)
		if !sameLetter(r, want) {
			return "", false
		}
		text = text[:len(text)-size]
	}
	return text, true
}

// sameLetter may also pair two ASCII signs. The pattern has the last word.
func sameLetter(a, b rune) bool {
	const caseBit = 'a' - 'A'
	if a|b < utf8.RuneSelf {
		return a|caseBit == b|caseBit
	}
	return strings.EqualFold(string(a), string(b))
}
