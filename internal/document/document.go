// Package document holds text with a map of its sections. It is plain data,
// which can cross a pipe.
package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A Document is Markdown with a map of its parts. It does not change once built.
type Document struct {
	Text string
	// Headings and Terms are in the order of the text.
	Headings []Section
	// Terms are the entries of definition lists.
	Terms []Section
	// Anchors are the sections that links lead to, by id.
	Anchors map[string]Section
	// Wrapped says that lines break as they were printed, so a phrase may span two.
	Wrapped bool
	// Notes are sentences that tell the reader what Text is or lacks.
	Notes []string
	// CutNote is a note for a reader who is shown only the start of Text.
	CutNote string
}

// A Section is a range of a document's text.
type Section struct {
	// Level is 1 to 6 for a heading, and otherwise 0.
	Level         int
	Title, Anchor string
	Start, End    int
}

// Size estimates the memory that d holds.
func (d *Document) Size() int {
	const perSection = 160
	return len(d.Text) + perSection*(len(d.Headings)+len(d.Terms)+len(d.Anchors))
}

// Anchor returns the section that a link to #id leads to.
func (d *Document) Anchor(id string) (Section, bool) {
	s, ok := d.Anchors[id]
	if !ok {
		s, ok = d.Anchors["user-content-"+id] // how sanitisers rename the ids that authors wrote
	}
	return s, ok
}

// Section finds a section by its anchor or its title: first exactly, then
// without case or punctuation, then by some of its words.
func (d *Document) Section(name string) (Section, bool) {
	name = strings.TrimSpace(strings.TrimLeft(name, "#"))
	if s, ok := d.Anchor(name); ok {
		return s, true
	}
	wanted := keyWords(name)
	for _, matches := range []func(Section) bool{
		func(s Section) bool { return strings.EqualFold(s.Title, name) || strings.EqualFold(s.Anchor, name) },
		func(s Section) bool { return wanted != "" && keyWords(s.Title) == wanted },
		func(s Section) bool {
			return wanted != "" && strings.Contains(" "+keyWords(s.Title)+" ", " "+wanted+" ")
		},
	} {
		for _, sections := range [][]Section{d.Headings, d.Terms} {
			if at := slices.IndexFunc(sections, matches); at >= 0 {
				return sections[at], true
			}
		}
	}
	return Section{}, false
}

// HeadingAt returns the last heading that starts at or before offset.
func (d *Document) HeadingAt(offset int) (Section, bool) {
	if next := FirstAfter(d.Headings, offset); next > 0 {
		return d.Headings[next-1], true
	}
	return Section{}, false
}

// FirstAfter returns the index of the first section that starts after offset.
func FirstAfter(sections []Section, offset int) int {
	at, _ := slices.BinarySearchFunc(sections, offset+1, func(s Section, start int) int { return cmp.Compare(s.Start, start) })
	return at
}

func keyWords(text string) string {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), isBreak), " ")
}

// CloseHeadings ends each heading's section at the next one of its level or above.
func (d *Document) CloseHeadings() {
	var open []int
	for i, heading := range d.Headings {
		for len(open) > 0 && d.Headings[open[len(open)-1]].Level >= heading.Level {
			d.Headings[open[len(open)-1]].End, open = heading.Start, open[:len(open)-1]
		}
		d.Headings[i].End, open = len(d.Text), append(open, i)
	}
}

// addAnchor keeps the first use of an id, as browsers do.
func (d *Document) addAnchor(id string, s Section) {
	if _, taken := d.Anchors[id]; !taken {
		d.Anchors[id] = s
	}
}
