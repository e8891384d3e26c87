package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Style is the ways in which text is set that Markdown can show.
type Style uint8

// The styles, from the outermost mark to the innermost.
const (
	Struck Style = 1 << iota
	Bold
	Italic
	Superscript
	Subscript
	Code
)

// If returns s if on is set, and otherwise no style.
func (s Style) If(on bool) Style {
	if on {
		return s
	}
	return 0
}

// A Span is text in one style. Files split words into spans at will.
type Span struct {
	Text  string
	Style Style
	Link  string
}

// Inline joins the spans of a paragraph.
func (w *Writer) Inline(spans []Span) string {
	var out strings.Builder
	for len(spans) > 0 {
		link, n := spans[0].Link, leading(spans, func(s Span) bool { return s.Link == spans[0].Link })
		text := Styled(spans[:n])
		if link != "" && w.fits(out.Len()+len(link)) {
			text = around(text, func(words string) string { return w.Link(words, link) })
		}
		out.WriteString(text)
		spans = spans[n:]
	}
	return Clean(out.String())
}

// Clean trims text, and gives it one kind of space and of line end, as a search expects.
func Clean(text string) string {
	for _, pair := range [...][2]string{{"\u00a0", " "}, {"\u00ad", ""}, {"\r\n", "\n"}, {"\r", "\n"}, {"\v", "\n"}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return strings.TrimSpace(text)
}

// Styled joins spans, without their links.
func Styled(spans []Span) string { return marked(spans, Struck, "") }

// marked writes the marks of style and of those inside it. Next is the text that follows.
func marked(spans []Span, style Style, next string) string {
	var out strings.Builder
	if style > Code {
		for _, span := range spans {
			out.WriteString(span.Text)
		}
		return out.String()
	}
	for len(spans) > 0 {
		on := spans[0].Style & style
		n := leading(spans, func(s Span) bool { return s.Style&style == on })
		after := next
		if n < len(spans) {
			after = spans[n].Text
		}
		text := marked(spans[:n], style<<1, after)
		if on != 0 {
			text = mark(text, style, after)
		}
		out.WriteString(text)
		spans = spans[n:]
	}
	return out.String()
}

// alwaysRaised is text that means the same on the line, where a search finds it.
var alwaysRaised = []string{"st", "nd", "rd", "th", "®", "™", "*", "†", "‡"}

func mark(text string, style Style, next string) string {
	if strings.HasSuffix(text, " ") {
		next = " "
	}
	return around(text, func(words string) string {
		switch style {
		case Struck:
			return "~~" + words + "~~"
		case Bold:
			return "**" + words + "**"
		case Italic:
			return "*" + words + "*"
		case Superscript:
			if slices.Contains(alwaysRaised, words) {
				return words
			}
			return script("^", words, next)
		case Subscript:
			return script("_", words, next)
		}
		return fence(words, 1) + words + fence(words, 1)
	})
}

// script marks raised or lowered text, so that 2³¹ does not read as 231. It has
// brackets unless it is one number or word whose end is plain to see.
func script(sign, text, next string) string {
	following, _ := utf8.DecodeRuneInString(next)
	for _, class := range []func(rune) bool{unicode.IsDigit, unicode.IsLetter} {
		if strings.TrimFunc(strings.TrimLeft(text, "-−"), class) == "" && !class(following) {
			return sign + text
		}
	}
	if strings.LastIndex(text, "(") == 0 && strings.Index(text, ")") == len(text)-1 {
		return sign + text
	}
	return sign + "(" + text + ")"
}

// around applies wrap to text without the space at its ends, unless it is all space.
func around(text string, wrap func(string) string) string {
	words := strings.TrimSpace(text)
	if words == "" {
		return text
	}
	before, after, _ := strings.Cut(text, words)
	return before + wrap(words) + after
}

// leading counts the spans at the start that match.
func leading(spans []Span, matches func(Span) bool) (n int) {
	for n < len(spans) && matches(spans[n]) {
		n++
	}
	return n
}
