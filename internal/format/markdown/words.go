package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Mark surrounds inline text. It is closed at the end of a line and opened
// again on the next, unless it is for once only.
type Mark struct {
	Open, Close string
	Once        bool
}

type openMark struct {
	Mark
	isOpen, isSpent bool
}

// Marked runs write inside a mark, which does not nest in itself.
func (w *Writer) Marked(m Mark, write func()) {
	if slices.ContainsFunc(w.marks, func(outer openMark) bool { return outer.Open == m.Open }) {
		write()
		return
	}
	w.marks = append(w.marks, openMark{Mark: m})
	write()
	w.closeMark(&w.marks[len(w.marks)-1])
	w.marks = w.marks[:len(w.marks)-1]
}

func (w *Writer) closeMark(m *openMark) {
	if m.isOpen {
		w.write(m.Close)
		m.isOpen, m.isSpent = false, m.Once
	}
}

// Word writes text of one line as it is, inside the current marks.
func (w *Writer) Word(text string) {
	newLine := w.settle()
	before := len(w.out)
	for i := range w.marks {
		if m := &w.marks[i]; !m.isOpen && !m.isSpent {
			w.write(m.Open)
			m.isOpen = true
		}
	}
	if newLine && len(w.out) == before && readsAsHeading(text) {
		w.write(`\`)
	}
	if w.InCell() {
		text = escapePipes(text)
	}
	w.write(text)
}

// Text writes running text, with each run of white space as one space.
func (w *Writer) Text(text string) {
	for text != "" {
		trimmed := strings.TrimLeftFunc(text, IsSpace)
		w.space = w.space || len(trimmed) < len(text)
		end := PlainRun(trimmed)
		if end > 0 {
			w.Word(trimmed[:end])
		}
		text = trimmed[end:]
	}
}

// PlainRun returns the length of the words at the start of text that have just one plain space between them.
func PlainRun(text string) int {
	for i := range len(text) {
		if !mayStartSpace[text[i]] {
			continue
		}
		isLone := text[i] == ' ' && i > 0 && text[i-1] != ' '
		if r, _ := utf8.DecodeRuneInString(text[i:]); !isLone && IsSpace(r) {
			text = text[:i]
			break
		}
	}
	return len(strings.TrimSuffix(text, " "))
}

// mayStartSpace has the first bytes of what [IsSpace] picks.
var mayStartSpace = [256]bool{' ': true, '\n': true, '\t': true, '\r': true, '\f': true, 0xc2: true}

func readsAsHeading(line string) bool {
	rest := strings.TrimLeft(line, "#")
	return rest != line && (rest == "" || rest[0] == ' ')
}

// Lines is [Writer.Text] for text whose line ends and indentation are shown.
func (w *Writer) Lines(text string) {
	for line := range strings.Lines(text) {
		words := strings.TrimLeft(line, " \t")
		startsLine := w.breaks > 0 && !w.InLine()
		if indent := line[:len(line)-len(words)]; indent != "" && startsLine && strings.TrimSpace(words) != "" {
			w.Markup(indent)
			line = words
		}
		w.Text(line)
		if strings.HasSuffix(line, "\n") {
			w.Break()
		}
	}
}

// IsSpace picks the white space of [Writer.Text]. It includes
// the no-break space, which a search should match as a plain one.
func IsSpace(r rune) bool {
	switch r {
	case ' ', '\n', '\t', '\r', '\f', '\u00a0':
		return true
	}
	return false
}
