package markdown

import (
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// begin starts a block, which ends the code or the list before it.
func (w *Writer) begin() {
	w.closeCode()
	w.closeItems(0)
	w.Gap()
}

// Heading starts a section. Its anchor is made from its title, unless one is given.
func (w *Writer) Heading(level int, title, anchor string) {
	title = content.OneLine(title)
	if title == "" || w.nested {
		w.Paragraph(title)
		return
	}
	w.begin()
	w.settle()
	w.HeadingLine(min(level, 6), title, anchor, func() { w.Word(title) })
}

// Paragraph writes text, which may have line breaks.
func (w *Writer) Paragraph(text string) {
	if text == "" {
		return
	}
	w.begin()
	if !w.nested && readsAsHeading(text) {
		w.Markup(`\`)
	}
	w.Verbatim(text)
}

// Quote writes a quotation.
func (w *Writer) Quote(text string) {
	if text != "" {
		w.begin()
		w.Quoted(func() { w.Verbatim(text) })
	}
}

// Quoted runs write inside a quotation.
func (w *Writer) Quoted(write func()) { w.Indented("> ", "> ", write) }

// Item writes a list item, inside the last one of a lower level. Its marker is "-" or its number.
func (w *Writer) Item(level int, marker, text string) {
	if text == "" {
		return
	}
	if len(w.levels) == 0 {
		w.begin()
	}
	w.EndLine()
	outer, _ := slices.BinarySearch(w.levels, level)
	w.closeItems(min(outer, maxIndent-1))
	const maxStep = 4 // a marker may be a label such as "Article 12"
	w.levels = append(w.levels, level)
	w.indents = append(w.indents, indent{first: marker + " ", rest: strings.Repeat(" ", min(len(marker)+1, maxStep))})
	w.Verbatim(text)
}

// closeItems leaves open only the outermost n items.
func (w *Writer) closeItems(n int) {
	w.indents = w.indents[:len(w.indents)-(len(w.levels)-n)]
	w.levels = w.levels[:n]
}

// Listed runs write inside a list item.
func (w *Writer) Listed(marker string, write func()) {
	w.EndLine()
	if w.InLine() {
		w.Text(marker + " ")
		write()
	} else {
		w.Indented(marker+" ", strings.Repeat(" ", len(marker)+1), write)
	}
	w.EndLine()
}

// Code writes lines of code. Those that follow each other share a fence.
func (w *Writer) Code(lines string) {
	w.closeItems(0)
	w.code = append(w.code, lines)
}

func (w *Writer) closeCode() {
	code := strings.Trim(strings.Join(w.code, "\n"), "\n")
	w.code = nil
	if code != "" {
		w.Gap()
		w.CodeBlock("", code)
	}
}

// CodeBlock writes code in a fence. Inside a title or a cell, each line is a code span.
func (w *Writer) CodeBlock(language, code string) {
	switch {
	case w.nested:
		w.Verbatim(code)
	case w.InLine():
		for line := range strings.Lines(code) {
			w.CodeSpan(line)
			w.EndLine()
		}
	default:
		fence := fence(code, 3)
		w.Verbatim(fence + language + "\n" + code + "\n" + fence)
	}
}

// CodeSpan writes code within a line.
func (w *Writer) CodeSpan(code string) {
	span := Mark{Open: "`", Close: "`"}
	if strings.Contains(code, "`") {
		span = Mark{Open: fence(code, 2) + " ", Close: " " + fence(code, 2)}
	}
	w.Marked(span, func() { w.Text(code) })
}

// fence returns a run of backticks, of at least a length, that code does not have.
func fence(code string, length int) string {
	for run := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
