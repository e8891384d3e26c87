package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// IsStyledBlock reports whether n's style attribute puts it on lines of its own.
func IsStyledBlock(n *html.Node) bool {
	return IsBlockDisplay(Style(n, "display"))
}

// IsBlockDisplay reports whether a value of the display property gives an element lines of its own.
func IsBlockDisplay(display string) bool {
	return slices.Contains([]string{"block", "flex", "grid", "table-row", "list-item"}, display)
}

// IsLine reports whether n, an element in a code block, holds whole lines.
func IsLine(n *html.Node) bool {
	if IsBlock(n) {
		return n.DataAtom != atom.Td && n.DataAtom != atom.Th
	}
	if len(n.Attr) == 0 {
		return false
	}
	isNamed := HasClass(n, "line", "block") || Has(n, "data-line") || strings.HasSuffix(Attr(n, "class"), "-line")
	return IsStyledBlock(n) || isNamed && Is(atom.Pre, atom.Code)(n.Parent)
}

// KeepsLines reports whether n is styled to show the line ends of its text.
func KeepsLines(n *html.Node) bool {
	space := Style(n, "white-space")
	if strings.HasPrefix(space, "pre") || space == "break-spaces" {
		return true
	}
	return HasClass(n, "whitespace-pre", "whitespace-pre-wrap", "whitespace-pre-line", "pre-wrap", "pre-line", "text-pre-wrap")
}
