package markdown

import (
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
)

// sections collects headings, terms and anchors while they are written. Each
// starts where the text before it ends, so an anchor that stands just before a
// heading starts at the same offset.
type sections struct {
	headings, terms []document.Section
	targets         []target
	// undefined is the range of terms that the next definition belongs to.
	undefined struct{ from, to int }
	// titleStart is set while a heading or a term is being written.
	titleStart *int
}

// A target is what an id names. It has no end unless it is a block.
type target struct {
	id         string
	start, end int
}

// HeadingLine starts a section, with a title that write writes.
func (w *Writer) HeadingLine(level int, title, anchor string, write func()) {
	w.sections.headings = append(w.sections.headings, w.newSection(level, title, anchor))
	w.titleLine(strings.Repeat("#", level)+" ", write)
}

func (w *Writer) newSection(level int, title, anchor string) document.Section {
	return document.Section{Level: level, Title: WithoutTags(title), Anchor: WithoutTags(anchor), Start: w.Len()}
}

// HasHeading reports whether a section has been started.
func (w *Writer) HasHeading() bool { return len(w.sections.headings) > 0 }

// InTitle reports whether w is inside a heading or a term.
func (w *Writer) InTitle() bool { return w.sections.titleStart != nil }

func (w *Writer) titleLine(prefix string, write func()) {
	w.sections.titleStart = new(w.Len())
	w.onOneLine(prefix, " ", write)
	w.sections.titleStart = nil
}

// Term writes a title that can be found as a section, and ends no other. It
// belongs to the definitions that follow, and may share them with the term before it.
func (w *Writer) Term(title, anchor string, sharesDefinition bool, write func()) {
	const maxShared = 64 // bounds the work of giving many terms one definition
	s := &w.sections
	if !sharesDefinition || s.undefined.to-s.undefined.from >= maxShared {
		s.undefined.from = len(s.terms)
	}
	s.terms = append(s.terms, w.newSection(0, title, anchor))
	s.undefined.to = len(s.terms)
	w.titleLine("", write)
	s.extendTerms(w.Len())
}

// Definition runs write inside a definition of the terms before it.
func (w *Writer) Definition(write func()) {
	defined := w.sections.undefined // terms inside the definition replace them
	w.EndLine()
	w.Indented(": ", "  ", write)
	w.owe(2)
	w.sections.undefined = defined
	w.sections.extendTerms(w.Len())
}

// Box runs write, and gives all that follows it there to the first term that it writes.
func (w *Writer) Box(write func()) {
	s := &w.sections
	outer, first := s.undefined, len(s.terms)
	write()
	if first < len(s.terms) {
		s.terms[first].End = w.Len()
	}
	s.undefined = outer
}

func (s *sections) extendTerms(end int) {
	for i := s.undefined.from; i < s.undefined.to; i++ {
		s.terms[i].End = end
	}
}

// Anchored runs write, and makes id lead to what it writes. Unless that is a
// block, id leads to all that follows, up to the next heading.
func (w *Writer) Anchored(id string, isBlock bool, write func()) {
	s, start := &w.sections, w.Len()
	if w.InTitle() {
		start = *s.titleStart
	}
	at := len(s.targets)
	s.targets = append(s.targets, target{id: WithoutTags(id), start: start})
	write()
	if isBlock {
		s.targets[at].end = w.Len()
	}
}

func (s *sections) document(text string) *document.Document {
	d := &document.Document{Text: text, Headings: s.headings, Terms: s.terms, Anchors: make(map[string]document.Section, len(s.targets))}
	d.CloseHeadings()
	// The innermost id names a heading best, so they are taken from the last.
	for _, t := range slices.Backward(s.targets) {
		if t.start < len(text) {
			d.Anchors[t.id] = resolve(d, t)
		}
	}
	d.NameHeadings()
	return d
}

// resolve gives an id the section of the heading or term that it marks, or else
// its own block, or else its line and what follows up to the next heading.
func resolve(d *document.Document, t target) document.Section {
	for _, sections := range [][]document.Section{d.Headings, d.Terms} {
		if at := document.FirstAfter(sections, t.start) - 1; at >= 0 && sections[at].Start == t.start {
			if anchor := sections[at].Anchor; anchor == "" || isSerialNumber(anchor) {
				sections[at].Anchor = t.id
			}
			s := sections[at]
			s.End = max(s.End, t.end)
			return s
		}
	}
	s := document.Section{Anchor: t.id, Start: t.start, End: t.end}
	if s.End <= s.Start {
		s.End = len(d.Text)
		if next := document.FirstAfter(d.Headings, t.start); next < len(d.Headings) {
			s.End = d.Headings[next].Start
		}
	}
	const maxLookBack = 2000
	if from := max(s.Start-maxLookBack, 0); d.Text[s.Start] != '\n' {
		if lineEnd := strings.LastIndexByte(d.Text[from:s.Start], '\n'); lineEnd >= 0 || from == 0 {
			s.Start = from + lineEnd + 1
		}
	}
	return s
}

// isSerialNumber reports whether id is one that a generator counted out, like id5 or index-12.
func isSerialNumber(id string) bool {
	stem := strings.TrimRight(id, "0123456789-.")
	return stem != id && (stem == "id" || stem == "index")
}
