package markdown

import (
	"bytes"
	"slices"
	"strings"
)

// maxIndent is the nesting past which blocks are no longer indented further.
const maxIndent = 16

// An indent starts each line of a block: with first once, and then with rest.
type indent struct {
	first, rest string
	used        bool
}

// Space asks for a space before the next text.
func (w *Writer) Space() { w.space = true }

// Join withdraws the space and the line ends that were asked for.
func (w *Writer) Join() { w.breaks, w.space = 0, false }

// EndLine asks that the next text start a line.
func (w *Writer) EndLine() { w.owe(1) }

// Break ends the line, or leaves a blank one if it has been ended.
func (w *Writer) Break() { w.owe(min(w.breaks+1, 2)) }

// Tighten withdraws a blank line that was asked for.
func (w *Writer) Tighten() { w.breaks = min(w.breaks, 1) }

// Gap asks for a blank line before the next text, unless that opens a list item or a quotation.
func (w *Writer) Gap() {
	switch {
	case w.atBlockStart():
	case w.nested:
		w.owe(1)
	default:
		w.owe(2)
	}
}

// Block sets what write writes apart.
func (w *Writer) Block(write func()) {
	w.Gap()
	write()
	w.Gap()
}

// Indented runs write with first before its first line, and rest before the others.
func (w *Writer) Indented(first, rest string, write func()) {
	w.indents = append(w.indents, indent{first: first, rest: rest})
	write()
	w.indents = w.indents[:len(w.indents)-1]
}

// InLine reports whether w is inside a title or a cell, where no block can begin.
func (w *Writer) InLine() bool { return w.lineEnd != "" }

// Markup writes text of one line as it is, outside any inline mark.
func (w *Writer) Markup(text string) {
	w.settle()
	w.write(text)
}

// Verbatim writes lines as they are, inside the current indents.
func (w *Writer) Verbatim(text string) {
	for line := range strings.Lines(text) {
		words, isEnded := strings.CutSuffix(line, "\n")
		if words != "" {
			w.Markup(words)
		}
		if isEnded {
			w.breaks++
		}
	}
}

// owe asks for n line ends before the next text.
func (w *Writer) owe(n int) {
	if !w.InLine() {
		for i := range slices.Backward(w.marks) {
			w.closeMark(&w.marks[i])
		}
	}
	w.breaks = max(w.breaks, n)
}

// settle writes the space or the line ends that are owed, and reports whether a line has begun.
func (w *Writer) settle() (newLine bool) {
	switch {
	case w.InLine() && !w.started:
	case w.InLine() && w.breaks > 0:
		w.write(w.lineEnd)
	case w.breaks > 0 || len(w.out) == 0:
		w.startLine()
		newLine = true
	case w.space:
		w.write(" ")
	}
	w.breaks, w.space, w.started = 0, false, true
	return newLine
}

func (w *Writer) startLine() {
	indents := w.indents[:min(len(w.indents), maxIndent)]
	if len(w.out) > 0 {
		w.write("\n")
		for range w.breaks - 1 {
			for _, in := range indents {
				if in.used {
					w.write(in.rest)
				}
			}
			w.out = bytes.TrimRight(w.out, " ")
			w.write("\n")
		}
	}
	for i, in := range indents {
		if in.used {
			w.write(in.rest)
		} else {
			w.write(in.first)
		}
		indents[i].used = true
	}
}

// atBlockStart reports whether the innermost indented block has no text yet.
func (w *Writer) atBlockStart() bool {
	return len(w.indents) > 0 && len(w.indents) <= maxIndent && !w.indents[len(w.indents)-1].used
}

// onOneLine writes prefix, then runs write with lineEnd in the place of line ends.
func (w *Writer) onOneLine(prefix, lineEnd string, write func()) {
	w.Markup(prefix)
	w.lineEnd, w.started = lineEnd, false
	write()
	w.lineEnd = ""
	w.owe(0)
	w.Join()
}
