// Package markdown writes the Markdown of an Office file, and maps its headings.
// Text is not escaped, so that a search finds it as it is written.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
)

// MaxOutput stops a file whose links, labels or shared strings multiply its size.
const MaxOutput = 64 << 20

// ErrTooLarge reports more than [MaxOutput] bytes of text.
func ErrTooLarge() error {
	return fmt.Errorf("its text is over the limit of %s", content.Size(MaxOutput))
}

// A Writer lays out blocks one after another. An empty block leaves nothing behind.
type Writer struct {
	*job
	out      strings.Builder
	headings []document.Section
	// nested is set for the inside of a cell or a footnote, which has no headings and no blank lines.
	nested bool
	// items are the list items that the next one may be inside.
	items []item
	code  []string // lines that wait for their fence
}

// A job is what a writer shares with those nested in it.
type job struct {
	plain bool
	notes []string
	// written counts nested text again in each block around it.
	written int
	fail    func(error)
}

type item struct{ level, indent int }

// NewWriter returns a writer that calls fail if its text grows too large. A
// plain one leaves out link targets and images.
func NewWriter(plain bool, fail func(error)) *Writer {
	return &Writer{job: &job{plain: plain, fail: fail}}
}

// Note tells the reader something about the text, once.
func (w *Writer) Note(note string) {
	if !slices.Contains(w.notes, note) {
		w.notes = append(w.notes, note)
	}
}

// Document returns what was written.
func (w *Writer) Document() *document.Document {
	w.closeCode()
	if w.out.Len() == 0 {
		w.Note("The file has no text.")
	}
	d := &document.Document{Text: w.out.String(), Headings: w.headings, Anchors: map[string]document.Section{}, Notes: w.notes}
	d.CloseHeadings()
	d.NameHeadings()
	return d
}

// Nested returns what write writes, for use inside another block.
func (w *Writer) Nested(write func(*Writer)) string {
	inner := &Writer{job: w.job, nested: true}
	write(inner)
	inner.closeCode()
	return inner.out.String()
}

// IsNested reports whether w writes the inside of another block.
func (w *Writer) IsNested() bool { return w.nested }

// fits reports whether n more bytes are within the limit.
func (w *Writer) fits(n int) bool {
	if w.written+n > MaxOutput {
		w.written = MaxOutput
		w.fail(ErrTooLarge())
		return false
	}
	return true
}

func (w *Writer) write(texts ...string) {
	for _, text := range texts {
		if w.fits(len(text)) {
			w.written += len(text)
			w.out.WriteString(text)
		}
	}
}

// begin starts a block, which ends any list.
func (w *Writer) begin() {
	w.closeCode()
	w.items = nil
	w.endLine()
	if !w.nested {
		w.endLine()
	}
}

func (w *Writer) endLine() {
	if w.out.Len() > 0 {
		w.write("\n")
	}
}

// Heading starts a section. Its anchor is made from its title, unless one is given.
func (w *Writer) Heading(level int, title, anchor string) {
	title = OneLine(title)
	if title == "" || w.nested {
		w.Paragraph(title)
		return
	}
	level = min(level, 6)
	w.begin()
	w.headings = append(w.headings, document.Section{Level: level, Title: title, Anchor: anchor, Start: w.out.Len()})
	w.write(strings.Repeat("#", level), " ", title)
}

// Paragraph writes text, which may have line breaks.
func (w *Writer) Paragraph(text string) {
	if text == "" {
		return
	}
	w.begin()
	if rest := strings.TrimLeft(text, "#"); !w.nested && rest != text && strings.HasPrefix(rest, " ") {
		w.write(`\`) // it would read as a heading
	}
	w.write(text)
}

// Quote writes a quotation.
func (w *Writer) Quote(text string) {
	if text != "" {
		w.Paragraph("> " + strings.ReplaceAll(text, "\n", "\n> "))
	}
}

// Item writes a list item, inside the last one of a lower level. Its marker is "-" or its number.
func (w *Writer) Item(level int, marker, text string) {
	const maxStep = 4
	if text == "" {
		return
	}
	if len(w.items) == 0 {
		w.begin()
	} else {
		w.endLine()
	}
	w.items = slices.DeleteFunc(w.items, func(outer item) bool { return outer.level >= level })
	indent := 0
	if len(w.items) > 0 {
		indent = w.items[len(w.items)-1].indent
	}
	inside := indent + min(len(marker)+1, maxStep)
	w.items = append(w.items, item{level, inside})
	w.write(strings.Repeat(" ", indent), marker, " ", strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", inside)))
}

// Code writes lines of code. Those that follow each other share a fence.
func (w *Writer) Code(lines string) {
	w.code, w.items = append(w.code, lines), nil
}

func (w *Writer) closeCode() {
	code := strings.Trim(strings.Join(w.code, "\n"), "\n")
	w.code = nil
	if code != "" && !w.nested {
		fence := fence(code, 3)
		code = fence + "\n" + code + "\n" + fence
	}
	w.Paragraph(code)
}

// fence returns a run of backticks, of at least a length, that code does not have.
func fence(code string, length int) string {
	for run := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}

// OneLine returns text with each run of white space as one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
