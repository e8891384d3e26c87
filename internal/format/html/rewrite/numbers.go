package rewrite

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// removeLineNumbers empties the elements of a code block that number its lines:
// those marked so, and those that count up from line to line and run into the code.
func removeLineNumbers(pre *html.Node) {
	var counter lineCounter
	counter.visit(pre)
	if counter.isGlued && !counter.isBroken && len(counter.numbers) > 1 {
		for _, n := range counter.numbers {
			dom.Empty(n)
		}
	}
}

// A lineCounter gathers the elements that start a line with a number.
type lineCounter struct {
	numbers []*html.Node
	last    int
	// inLine is set once a line has text, and afterNumber while that text is just a number.
	inLine, afterNumber bool
	// isGlued is set if a number touches a word, and isBroken if one does not follow the last.
	isGlued, isBroken bool
}

func (c *lineCounter) visit(parent *html.Node) {
	for n := range parent.ChildNodes() {
		if n.Type == html.TextNode && n.Data != "" {
			first, _ := utf8.DecodeRuneInString(n.Data)
			c.isGlued = c.isGlued || c.afterNumber && isAlphanumeric(first)
			c.inLine, c.afterNumber = !strings.HasSuffix(n.Data, "\n"), false
		}
		if dom.IsLine(n) || n.DataAtom == atom.Br {
			c.inLine, c.afterNumber = false, false
		}
		if dom.IsElement(n) && (c.inLine || !c.takeNumber(n)) {
			c.visit(n)
		}
	}
}

// isMarkedNumber picks a number that is named as a gutter, or is kept out of a
// copy. An attribute is no mark, since a line may itself carry its number in one.
func isMarkedNumber(n *html.Node) bool {
	if !dom.HasText(n, 1) || !isNumbers(dom.RawText(n)) {
		return false
	}
	isUncopied := dom.Style(n, "user-select") == "none" || dom.HasClass(n, "select-none") || dom.Attr(n, "aria-hidden") == "true"
	return isUncopied || gutterName.MatchString(dom.Attr(n, "class"))
}

// takeNumber reports whether n, which starts a line, is a number, and deals with it.
func (c *lineCounter) takeNumber(n *html.Node) bool {
	if n.DataAtom != atom.Code && isMarkedNumber(n) {
		dom.Empty(n)
		dom.Rename(n, atom.Span)
		return true
	}
	if n.FirstChild == nil || n.FirstChild != n.LastChild || n.FirstChild.Type != html.TextNode {
		return false
	}
	number, err := strconv.Atoi(strings.TrimLeft(n.FirstChild.Data, " "))
	if err != nil {
		return false
	}
	c.isBroken = c.isBroken || len(c.numbers) > 0 && number != c.last+1
	c.numbers, c.last, c.inLine, c.afterNumber = append(c.numbers, n), number, true, true
	return true
}
