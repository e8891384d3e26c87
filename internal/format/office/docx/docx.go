// Package docx turns a Word document into Markdown, as it would read with every
// tracked change accepted.
package docx

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A converter holds what all the text of a document shares.
type converter struct {
	styles    *styles
	numbering *numbering
	notes     *notes
	// plain leaves out link targets and images.
	plain bool
	// margins are the headers and footers that sections refer to.
	margins []*parts.Node
}

// A story is one flow of text: the body, a cell, a text box or a footnote.
type story struct {
	*converter
	w    *markdown.Writer
	part *parts.Part
	// inMargin is set in a header or a footer, where the saved number of a page is that of any page.
	inMargin bool

	// spans and floats are the text of the open paragraph, and the drawings that follow it.
	spans  []markdown.Span
	floats []*parts.Node
	fields fields
}

// Document converts a document.
func Document(src format.Source, options format.Options) (*document.Document, error) {
	archive := parts.Open(src)
	main := archive.Part(archive.Main())
	c := &converter{styles: readStyles(main.Related("styles")), notes: readNotes(main), plain: options.Plain}
	c.numbering = readNumbering(main.Related("numbering"), c.styles)
	body := &story{converter: c, w: markdown.NewWriter(options.Plain, archive.Fail), part: main}
	archive.Stream(main.Name, "body", body.block)
	body.end()
	for c.notes.written < len(c.notes.cited) { // a note may cite another
		body.writeNotes(len(c.notes.cited))
	}
	body.writeMargins()
	if err := archive.Err(); err != nil {
		return nil, err
	}
	return body.w.Document(), nil
}

// tell writes the blocks inside n as a story of their own.
func (s *story) tell(w *markdown.Writer, part *parts.Part, n *parts.Node) {
	inner := &story{converter: s.converter, w: w, part: part, inMargin: s.inMargin}
	inner.blocks(n)
	inner.end()
}

// nested returns the blocks inside n, for use inside another block.
func (s *story) nested(part *parts.Part, n *parts.Node) string {
	return s.w.Nested(func(w *markdown.Writer) { s.tell(w, part, n) })
}

func (s *story) blocks(parent *parts.Node) {
	for _, n := range parent.Children() {
		s.block(n)
	}
}

func (s *story) block(n *parts.Node) {
	switch n.Name {
	case "p":
		s.paragraph(n)
	case "tbl":
		s.closeParagraph(paragraphStyle{})
		s.table(n)
	case "sectPr":
		s.section(n)
	case "altChunk":
		s.closeParagraph(paragraphStyle{})
		s.imported(s.part.Target(n.Ref("id")))
	case "r", "oMath", "oMathPara", "del", "moveFrom":
		s.inline(n, runStyle{})
	default:
		s.blocks(n)
	}
}

// end writes a paragraph that was left open.
func (s *story) end() {
	s.closeParagraph(paragraphStyle{})
	if s.fields.innermost().silent {
		s.w.Note("A field is not closed, so text after it may be missing.")
	}
}

func (s *story) tracked() {
	s.w.Note("The document has tracked changes, and is shown as if all were accepted.")
}

func (s *story) section(properties *parts.Node) {
	for _, n := range properties.Children() {
		if n.Name == "headerReference" || n.Name == "footerReference" {
			s.margins = append(s.margins, n)
		}
	}
}

// writeMargins writes each different header and footer once.
func (s *story) writeMargins() {
	s.inMargin = true
	written := map[string]bool{"": true}
	for _, reference := range s.margins {
		name := s.part.Target(reference.Ref("id"))
		if !s.part.Has(name) {
			continue
		}
		if text := s.nested(s.part.Part(name), s.part.Tree(name)); !written[text] {
			written[text] = true
			s.w.Paragraph("Page " + strings.TrimSuffix(reference.Name, "Reference") + ": " + text)
		}
	}
}
