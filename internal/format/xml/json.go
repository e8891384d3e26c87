package xml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// blanks are what XML takes for white space.
const blanks = " \t\r\n"

func toJSON(src format.Source, _ format.Options) (*document.Document, error) {
	t, err := parse(src.Data)
	if err != nil {
		return nil, err
	}
	// In jq, taking one element for a list would give a wrong answer, and not fail.
	notes := []string{"Values are strings. An element that never repeats is no array: [.x] | flatten reads one or many."}
	if t.mixed.node != nil {
		notes = append(notes, fmt.Sprintf("#text lacks the words of the elements within it, as in %s: find reads them in order.", t.mixed))
	}
	if t.shuffled.node != nil {
		notes = append(notes, fmt.Sprintf("Elements are grouped by name, which changes their order in %s.", t.shuffled))
	}
	return &document.Document{Text: string(t.top.appendJSON(make([]byte, 0, len(src.Data)))), Notes: append(notes, t.flaws()...)}, nil
}

// appendJSON leaves the children of n sorted by name.
func (n *node) appendJSON(out []byte) []byte {
	text := n.ownText()
	if len(n.children) == 0 {
		return jsonx.AppendQuote(out, text)
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return a.rank - b.rank })
	out = append(out, '{')
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if i == 0 || n.children[i-1].place != child.place {
			out = append(jsonx.AppendQuote(out, child.name), ':')
			if child.repeats {
				out = append(out, '[')
			}
		}
		out = child.appendJSON(out)
		if child.repeats && (i+1 == len(n.children) || n.children[i+1].place != child.place) {
			out = append(out, ']')
		}
	}
	if text != "" {
		out = jsonx.AppendQuote(append(out, `,"#text":`...), text)
	}
	return append(out, '}')
}

func (n *node) hasElements() bool {
	return len(n.children) > 0 && !n.children[len(n.children)-1].isAttribute()
}

// ownText returns the text that lies in n and in none of its children.
func (n *node) ownText() string {
	if n.isAttribute() {
		return n.text
	}
	if !n.hasElements() {
		return withoutLayout(n.text)
	}
	var runs []string
	add := func(run string) {
		run = strings.Trim(run, blanks)
		if run != "" {
			runs = append(runs, run)
		}
	}
	add(n.text)
	for _, child := range n.children {
		add(child.tail)
	}
	return strings.Join(runs, " ")
}

// withoutLayout trims each end of text whose blanks include a line end. Other
// spaces are part of the value, as in the name of a file.
func withoutLayout(text string) string {
	if bare := strings.TrimLeft(text, blanks); strings.Contains(text[:len(text)-len(bare)], "\n") {
		text = bare
	}
	if bare := strings.TrimRight(text, blanks); strings.Contains(text[len(bare):], "\n") {
		text = bare
	}
	return text
}
