package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// isBroken reports whether last, which ends a line, goes on in the next.
func isBroken(last *word, next *line, isSetOff bool) bool {
	startsColumn := next.base < last.base
	return (!isSetOff || startsColumn) && hangs(last, next.phrases[0].first())
}

// hangs reports whether w ends in a hyphen that ties it to next.
func hangs(w, next *word) bool {
	head := strings.TrimRight(w.Text, "-‐")
	if head == w.Text || w.leader || abs(w.Size-next.Size) > 1 {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(head)
	first, _ := utf8.DecodeRuneInString(next.Text)
	endsWord := isAlphanumeric(last) || head == "" && w.glued
	return endsWord && isAlphanumeric(first)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// A vocabulary is the words of some lines, in lower case. It is gathered when it is first needed.
type vocabulary struct {
	lines    []line
	compound map[string]bool
}

func (v *vocabulary) has(compound string) bool {
	if v.compound == nil {
		v.compound = map[string]bool{}
		for _, l := range v.lines {
			for _, p := range l.phrases {
				for i := range p.words {
					if text := p.words[i].Text; strings.Contains(text, "-") {
						v.compound[bare(text)] = true
					}
				}
			}
		}
	}
	return v.compound[bare(compound)]
}

func bare(text string) string { return strings.ToLower(strings.TrimFunc(text, unicode.IsPunct)) }

// mend joins text that ends in a hyphen to the text of the next line.
func (v *vocabulary) mend(before, after []markdown.Span) []markdown.Span {
	end := &before[len(before)-1]
	_, hyphen := utf8.DecodeLastRuneInString(end.Text)
	rest := end.Text[:len(end.Text)-hyphen]
	head := rest[strings.LastIndexByte(rest, ' ')+1:]
	tail, _, _ := strings.Cut(after[0].Text, " ")
	switch {
	case slices.Contains(conjunctions, tail): // as in "pre- and post-war"
		end.Text += " "
	case !belongs(head, tail) && !v.has(head+"-"+tail):
		end.Text = rest
	}
	return append(before, after...)
}

// These words are seldom a mere syllable at the start or at the end of another.
var (
	prefixes = []string{
		"all", "beta", "cis", "cross", "half", "high", "ill", "long", "low", "non", "self", "short", "tert", "third", "well",
		"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
	}
	suffixes     = []string{"based", "bit", "defined", "dependent", "free", "known", "level", "like", "only", "oriented", "related", "specific", "term"}
	conjunctions = []string{"and", "or", "und", "oder"}
)

// belongs reports whether the hyphen between head and tail is their own, and not
// a line break's. That leaves two letters or more on each side, and breaks no path,
// option or compound.
func belongs(head, tail string) bool {
	if strings.ContainsAny(head+tail, "-/") || strings.ContainsFunc(head+tail[:1], unicode.IsDigit) {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(head)
	next, _ := utf8.DecodeRuneInString(tail)
	if unicode.IsUpper(last) != unicode.IsUpper(next) {
		return true
	}
	head, tail = bare(head), bare(tail)
	isShort := min(utf8.RuneCountInString(head), utf8.RuneCountInString(tail)) < 2
	hasPrefix := slices.Contains(prefixes, head) && len(tail) > 3
	hasSuffix := slices.Contains(suffixes, tail) && len(head) > 3
	return isShort || hasPrefix || hasSuffix
}
