package html

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

func (c *converter) list(n *html.Node) {
	apart := c.Gap
	if n.Parent != nil && n.Parent.DataAtom == atom.Li {
		apart = c.EndLine
		c.Tighten()
	}
	apart()
	numbers, start := newNumbering(n), c.Len()
	for child := range n.ChildNodes() {
		if child.DataAtom != atom.Li {
			c.node(child)
			continue
		}
		marker := "-"
		if n.DataAtom == atom.Ol {
			marker = numbers.take(child) + "."
		}
		if c.Len() > start { // items stand on consecutive lines, even when they hold paragraphs
			c.Tighten()
		}
		c.styled(child, func() { c.Listed(marker, func() { c.children(child) }) })
	}
	apart()
}

// A numbering counts the items of an ordered list as a browser does.
type numbering struct {
	next, step int
	kind       string
}

// listType returns the type attribute that a list style stands for, or "".
func listType(style string) string {
	switch style {
	case "decimal":
		return "1"
	case "lower-alpha", "lower-latin":
		return "a"
	case "upper-alpha", "upper-latin":
		return "A"
	case "lower-roman":
		return "i"
	case "upper-roman":
		return "I"
	}
	return ""
}

func newNumbering(list *html.Node) numbering {
	style := cmp.Or(dom.Style(list, "list-style-type"), dom.Style(list, "list-style"))
	numbers := numbering{next: 1, step: 1, kind: cmp.Or(listType(style), dom.Attr(list, "type"))}
	if dom.Has(list, "reversed") {
		items := slices.DeleteFunc(dom.Elements(list), func(n *html.Node) bool { return n.DataAtom != atom.Li })
		numbers.next, numbers.step = len(items), -1
	}
	if start, err := strconv.Atoi(dom.FirstAttr(list, "start")); err == nil {
		numbers.next = start
	}
	return numbers
}

func (n *numbering) take(item *html.Node) string {
	if value, err := strconv.Atoi(dom.FirstAttr(item, "value")); err == nil {
		n.next = value
	}
	number := n.next
	n.next += n.step
	switch kind := cmp.Or(dom.Attr(item, "type"), n.kind); {
	case number < 1:
	case kind == "a":
		return letters(number)
	case kind == "A":
		return strings.ToUpper(letters(number))
	case kind == "i":
		return markdown.Roman(number)
	case kind == "I":
		return strings.ToUpper(markdown.Roman(number))
	}
	return strconv.Itoa(number)
}

// letters counts a to z, and then aa.
func letters(number int) (text string) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	for ; number > 0; number = (number - 1) / len(alphabet) {
		text = string(alphabet[(number-1)%len(alphabet)]) + text
	}
	return text
}
