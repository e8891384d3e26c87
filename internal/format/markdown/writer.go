// Package markdown writes the text of a converted document, and maps its sections.
// Text is not escaped, so that a search finds snake_case and a[i] as they are written.
// Unicode's tag characters are left out.
//
// A format that has its blocks as strings calls [Writer.Heading], [Writer.Paragraph],
// [Writer.Item], [Writer.Code] and [Writer.Table]. One that walks a tree calls the
// methods that these are built on, which take a function that writes the inside.
package markdown

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
)

// MaxOutput stops a file whose links, labels or shared strings multiply its size.
const MaxOutput = 64 << 20

// ErrTooLarge reports more than [MaxOutput] bytes of text.
func ErrTooLarge() error {
	return fault.Limit.Errorf("its text is over the limit of %s", content.Size(MaxOutput))
}

// A Writer lays out Markdown in one pass. Space, line ends, list markers and the
// openings of inline marks are held back until text follows them, so that what
// is empty leaves nothing behind.
type Writer struct {
	*job
	out      []byte
	sections sections
	// nested is set for the inside of a cell or a footnote, which has no headings and no blank lines.
	nested bool

	breaks  int  // line ends owed before the next text
	space   bool // a space is owed
	indents []indent
	marks   []openMark

	// lineEnd is set inside a title or a cell, where it stands for line ends.
	lineEnd string
	started bool // text has been written since lineEnd was set

	levels []int    // of the items that the next [Writer.Item] may lie in
	code   []string // lines of [Writer.Code] that wait for their fence
}

// A job is what a writer shares with those nested in it.
type job struct {
	plain bool
	notes []string
	// written counts nested text again in each block around it.
	written int
	fail    func(error)
}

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
func (w *Writer) Document() *document.Document { return w.DocumentOr("The file has no text.") }

// DocumentOr is [Writer.Document] with the note to give if there is no text, and no other note says why.
func (w *Writer) DocumentOr(whyEmpty string) *document.Document {
	w.closeCode()
	if len(w.out) == 0 && len(w.notes) == 0 {
		w.Note(whyEmpty)
	}
	d := w.sections.document(string(w.out))
	d.Notes = w.notes
	return d
}

// Nested returns what write writes, for use inside another block.
func (w *Writer) Nested(write func(*Writer)) string {
	inner := &Writer{job: w.job, nested: true}
	write(inner)
	inner.closeCode()
	return string(inner.out)
}

// IsNested reports whether w writes the inside of another block.
func (w *Writer) IsNested() bool { return w.nested }

// Len returns the number of bytes that have been written.
func (w *Writer) Len() int { return len(w.out) }

// Since returns what has been written since [Writer.Len] was start.
func (w *Writer) Since(start int) string { return string(w.out[start:]) }

// fits reports whether n more bytes are within the limit.
func (w *Writer) fits(n int) bool {
	if w.written+n > MaxOutput {
		w.written = MaxOutput
		w.fail(ErrTooLarge())
		return false
	}
	return true
}

func (w *Writer) write(text string) {
	if text = WithoutTags(text); w.fits(len(text)) {
		w.written += len(text)
		w.out = append(w.out, text...)
	}
}
