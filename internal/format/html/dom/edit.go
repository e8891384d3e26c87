package dom

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// NewText returns a text node.
func NewText(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// NewElement returns an element with the children, which must have no parent.
func NewElement(tag atom.Atom, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	Rename(n, tag)
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

// Rename gives an element another tag.
func Rename(n *html.Node, tag atom.Atom) { n.DataAtom, n.Data, n.Namespace = tag, tag.String(), "" }

// Detach takes n out of its parent, if it has one, and returns it.
func Detach(n *html.Node) *html.Node {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	return n
}

// Empty takes away the children of n.
func Empty(n *html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
}

// SetText makes text the only child of n.
func SetText(n *html.Node, text string) {
	Empty(n)
	n.AppendChild(NewText(text))
}

// MoveChildren moves the children of from to the end of to.
func MoveChildren(to, from *html.Node) {
	for from.FirstChild != nil {
		to.AppendChild(Detach(from.FirstChild))
	}
}

// SetAttr gives n an attribute, in the place of any that it had of that name.
func SetAttr(n *html.Node, key, value string) {
	RemoveAttrs(n, key)
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}

// RemoveAttrs takes attributes from n.
func RemoveAttrs(n *html.Node, keys ...string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return slices.Contains(keys, a.Key) })
}
