package docx

import (
	"cmp"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

func (s *story) paragraph(n *parts.Node) {
	properties := n.Child("pPr")
	style := s.styles.paragraph(properties)
	cited := len(s.notes.cited)
	s.inlines(n, style.run)
	s.section(properties.Child("sectPr"))
	mark := properties.Child("rPr")
	switch {
	case mark.Child("del") != nil || mark.Child("moveFrom") != nil: // what is left of it joins the next one
		s.tracked()
	case cmp.Or(properties.Child("framePr").Attr("dropCap"), "none") != "none": // the first letter of the next one
	case len(s.spans) == 0 && style.run.with(mark).hidden: // it takes no number
	default:
		if style.heading > 0 && len(s.spans) > 0 && !s.w.IsNested() {
			s.writeNotes(cited)
		}
		s.closeParagraph(style)
	}
}

func (s *story) closeParagraph(style paragraphStyle) {
	spans, floats := s.spans, s.floats
	s.spans, s.floats = nil, nil
	label, level := s.numbering.next(style)
	switch {
	case style.heading > 0 && !s.w.IsNested():
		s.heading(style.heading, label, spans)
	case label != "":
		s.w.Item(level, label, s.w.Inline(spans))
	case style.role == code:
		s.w.Code(markdown.Styled(without(markdown.Bold|markdown.Italic|markdown.Code, spans)))
	case style.role == quotation:
		s.w.Quote(s.w.Inline(spans))
	default:
		s.w.Paragraph(s.w.Inline(spans))
	}
	for _, n := range floats {
		s.float(n)
	}
}

func (s *story) heading(level int, label string, spans []markdown.Span) {
	spans = without(markdown.Bold|markdown.Italic|markdown.Code, spans)
	title := markdown.Clean(markdown.Styled(spans))
	label = strings.TrimPrefix(label, bullet+" ")
	if label != "" && label != bullet {
		title = label + " " + title
	}
	if title == "" {
		return
	}
	s.w.Heading(level, title, "")
	for i, span := range spans {
		if i == 0 || span.Link != spans[i-1].Link {
			s.w.Paragraph(s.w.Target(span.Link))
		}
	}
}

// without removes styles from spans, in place.
func without(styles markdown.Style, spans []markdown.Span) []markdown.Span {
	for i := range spans {
		spans[i].Style &^= styles
	}
	return spans
}
