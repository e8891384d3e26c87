package docx

import (
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// notes are a document's footnotes, endnotes and comments. Each is written at
// the end of the section that first cites it, so that a section is whole.
type notes struct {
	byID map[noteID]*note
	// counts are how many of each kind have a label.
	counts map[string]int
	// cited are in the order of the text, and the first few are written.
	cited   []*note
	written int
}

type noteID struct{ kind, id string }

type note struct {
	part  *parts.Part
	body  *parts.Node
	label string
}

func readNotes(main *parts.Part) *notes {
	all := &notes{byID: map[noteID]*note{}, counts: map[string]int{}}
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		name := main.OfKind(kind + "s")
		if !main.Has(name) {
			continue
		}
		part := main.Part(name)
		for n := range main.Tree(name).All(kind) {
			all.byID[noteID{kind, n.Attr("id")}] = &note{part: part, body: n}
		}
	}
	return all
}

// cite returns the mark of a note. Ids are in no order, so notes are counted as they are met.
func (all *notes) cite(reference *parts.Node) string {
	kind := strings.TrimSuffix(reference.Name, "Reference")
	n := all.byID[noteID{kind, reference.Attr("id")}]
	if n == nil {
		return "[missing " + kind + "]"
	}
	if n.label == "" {
		if reference.Flag("customMarkFollows") { // such as an asterisk, which takes no number from the others
			kind = "note"
		}
		all.counts[kind]++
		switch count := all.counts[kind]; kind {
		case "footnote":
			n.label = strconv.Itoa(count)
		case "endnote":
			n.label = markdown.Roman(count)
		default:
			n.label = kind + "-" + strconv.Itoa(count)
		}
		all.cited = append(all.cited, n)
	}
	return "[^" + n.label + "]"
}

// writeNotes writes the notes that are still due among the first count.
func (s *story) writeNotes(count int) {
	for ; s.notes.written < count; s.notes.written++ {
		n := s.notes.cited[s.notes.written]
		text := s.nested(n.part, n.body)
		if n.body.Name == "comment" {
			text = markdown.Comment(n.body.Attr("author"), text)
		}
		s.w.Paragraph("[^" + n.label + "]: " + strings.ReplaceAll(text, "\n", "\n    "))
	}
}
