package rewrite

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// isFormerPrice recognises by its name a price that a linked style sheet strikes out.
func isFormerPrice(n *html.Node) bool {
	if !dom.ClassHasWord(n, "price") || !dom.ClassHasWord(n, "old", "was", "strike", "strikethrough", "struck", "crossed") {
		return false
	}
	const maxPrice = 40
	isApart := func(r rune) bool { return !strings.ContainsRune("0123456789.,", r) }
	return !dom.HasText(n, maxPrice) && len(strings.FieldsFunc(dom.Text(n), isApart)) == 1
}

// strike puts the text of n in del elements, and leaves lists and tables their shape.
func strike(n *html.Node) {
	switch {
	case n.DataAtom == atom.Del || dom.IsUnreadable(n):
	case dom.Is(atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Ul, atom.Ol)(n):
		for _, child := range dom.Elements(n) {
			strike(child)
		}
	case n.FirstChild != nil && (n.FirstChild != n.LastChild || n.FirstChild.DataAtom != atom.Del):
		del := dom.NewElement(atom.Del)
		dom.MoveChildren(del, n)
		n.AppendChild(del)
	}
}
