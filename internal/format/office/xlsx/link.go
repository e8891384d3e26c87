package xlsx

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

const linkCall = "HYPERLINK("

// A linkFormula is a formula that calls HYPERLINK.
type linkFormula struct {
	text string
	// written is where it was written, and cell is where it stands, which differs if it was filled from there.
	written, cell address
}

// noteLink keeps the formula of a cell if it makes a link.
func (s *sheet) noteLink(cell address, formula *parts.Node) {
	group, isShared := formula.Lookup("si")
	f, isLink := s.sharedLinks[group]
	if formula.Text() != "" {
		f = linkFormula{text: strings.TrimPrefix(formula.Text(), "="), written: cell}
		isLink = len(callsOf(linkCall, f.text)) > 0
	}
	if !isLink {
		return
	}
	if isShared {
		s.sharedLinks[group] = f
	}
	f.cell = cell
	if s.book.spend(0, len(f.text)) {
		s.linkFormulas = append(s.linkFormulas, f)
	}
}

// readLinks finds where cells lead. Of a range, the first has the link.
func (s *sheet) readLinks() {
	for _, f := range s.linkFormulas {
		if c := s.cell(f.cell); c != nil {
			s.addLink(f.cell, s.followLink(f, c))
		}
	}
	for n := range s.root.Child("hyperlinks").All("hyperlink") {
		first, _ := parseRange(n.Attr("ref"))
		s.addLink(first, markdown.WithFragment(s.part.Link(n.Ref("id")), n.Attr("location")))
	}
}

func (s *sheet) addLink(at address, target string) {
	if c := s.cell(at); c != nil && target != "" && s.book.spend(0, len(c.text)+len(target)) {
		s.links[at] = target
	}
}

// followLink returns the address that f gives c, or else f's own text. If
// c has no saved result, it also gives c its label.
func (s *sheet) followLink(f linkFormula, c *cell) string {
	calls := callsOf(linkCall, f.text)
	j := joiner{sheet: s, formula: f, rest: f.text[calls[0]+len(linkCall):]}
	target := j.expression()
	if j.failed || len(calls) > 1 || !j.startsWith(",", ")") {
		return s.unfollowed(f, c)
	}
	label := target
	if j.skip(",") {
		label = j.expression()
	}
	isWholeFormula := calls[0] == 0 && strings.TrimSpace(j.rest) == ")"
	lacksResult := c.uncalculated || s.zeros[f.cell] != ""
	if lacksResult && isWholeFormula && !j.failed {
		c.text, c.literal, c.uncalculated = label, "", false
		delete(s.zeros, f.cell)
	}
	// In IFERROR(HYPERLINK(…), "none"), a cell that says "none" has no link.
	hasOtherLabel := !j.failed && !c.uncalculated && label != c.bare()
	if calls[0] > 0 && hasOtherLabel {
		return ""
	}
	return target
}

// unfollowed returns what stands for an address that only a calculation would give.
func (s *sheet) unfollowed(f linkFormula, c *cell) string {
	if c.uncalculated {
		return "" // it shows its formula
	}
	s.hasUnfollowed = true
	if f.cell != f.written {
		return "=(filled from " + f.written.String() + ")"
	}
	return formulaText(f.text)
}

func isFormula(link string) bool { return strings.HasPrefix(link, "=") }

// callsOf returns where a formula calls a function, outside its strings.
func callsOf(call, formula string) (offsets []int) {
	isQuoted := false
	for i := range len(formula) - len(call) {
		if formula[i] == '"' {
			isQuoted = !isQuoted
		} else if !isQuoted && strings.EqualFold(formula[i:i+len(call)], call) {
			offsets = append(offsets, i)
		}
	}
	return offsets
}
