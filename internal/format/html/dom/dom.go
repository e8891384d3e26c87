// Package dom asks questions of a parsed page, and edits it.
package dom

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A Test picks nodes.
type Test func(*html.Node) bool

// Is picks the elements with one of the tags.
func Is(tags ...atom.Atom) Test {
	return func(n *html.Node) bool { return slices.Contains(tags, n.DataAtom) }
}

// IsElement picks every element.
func IsElement(n *html.Node) bool { return n.Type == html.ElementNode }

// First returns the first node under root that matches, or nil.
func First(root *html.Node, matches Test) *html.Node {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		if matches(n) {
			return n
		}
		if found := First(n, matches); found != nil {
			return found
		}
	}
	return nil
}

// Outermost returns the elements under root that match and lie in no other that does.
func Outermost(root *html.Node, matches Test) []*html.Node {
	return appendOutermost(nil, root, matches)
}

func appendOutermost(found []*html.Node, root *html.Node, matches Test) []*html.Node {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case !IsElement(n):
		case matches(n):
			found = append(found, n)
		case !IsUnreadable(n):
			found = appendOutermost(found, n, matches)
		}
	}
	return found
}

// Elements returns the children of n that are elements.
func Elements(n *html.Node) []*html.Node { return Outermost(n, IsElement) }

// Closest returns the nearest ancestor of n that matches, or nil.
func Closest(n *html.Node, matches Test) *html.Node {
	for n = n.Parent; n != nil && !matches(n); {
		n = n.Parent
	}
	return n
}

// Next returns the element that follows n in its parent, or nil.
func Next(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && !IsElement(n); {
		n = n.NextSibling
	}
	return n
}

// Previous returns the element that comes before n in its parent, or nil.
func Previous(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && !IsElement(n); {
		n = n.PrevSibling
	}
	return n
}

// All yields the elements under root in order.
func All(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := root.FirstChild; n != nil; n = following(root, n, true) {
			if IsElement(n) && !yield(n) {
				return
			}
		}
	}
}

// Readable yields the nodes under root in order, but for the unreadable subtrees.
func Readable(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n := root.FirstChild; n != nil; {
			isReadable := !IsUnreadable(n)
			if isReadable && !yield(n) {
				return
			}
			n = following(root, n, isReadable)
		}
	}
}

// following returns the next node under root, or nil. It skips the inside of n unless told to enter it.
func following(root, n *html.Node, enter bool) *html.Node {
	if enter && n.FirstChild != nil {
		return n.FirstChild
	}
	for ; n != root; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

// HeadingLevel returns 1 to 6 for a heading, and otherwise 0.
func HeadingLevel(n *html.Node) int {
	return slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom) + 1
}

// IsHeading picks the headings.
func IsHeading(n *html.Node) bool { return HeadingLevel(n) > 0 }

// IsBlock reports whether n stands apart from the text around it.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.P, atom.Div, atom.Section, atom.Article, atom.Main, atom.Aside, atom.Header, atom.Footer, atom.Nav,
		atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Address, atom.Form, atom.Fieldset, atom.Legend,
		atom.Center, atom.Dialog, atom.Hgroup, atom.Dl, atom.Dt, atom.Dd, atom.Ul, atom.Ol, atom.Menu, atom.Li,
		atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th, atom.Blockquote, atom.Pre, atom.Hr, atom.Body,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

// IsUnreadable reports whether n holds nothing that a reader would see as running text.
func IsUnreadable(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Svg, atom.Canvas, atom.Iframe,
		atom.Select, atom.Datalist, atom.Textarea, atom.Noembed, atom.Noframes, atom.Video, atom.Audio:
		return true
	}
	return n.Type == html.CommentNode
}

// IsHidden reports whether n has the hidden attribute, which in a rewritten page stands for every way of hiding.
func IsHidden(n *html.Node) bool { return Has(n, "hidden") }

// HasWords picks the text nodes that are not blank.
func HasWords(n *html.Node) bool {
	return n.Type == html.TextNode && strings.TrimSpace(n.Data) != ""
}

// IsMain picks the main landmark.
func IsMain(n *html.Node) bool { return n.DataAtom == atom.Main || Attr(n, "role") == "main" }

// IsOpener picks what opens an answer, and so holds its question.
func IsOpener(n *html.Node) bool {
	if Has(n, "aria-expanded") || Has(n, "aria-controls") {
		return !Has(n, "aria-haspopup")
	}
	return n.DataAtom == atom.Button && strings.HasSuffix(Text(n), "?")
}

// Collapsed returns text with each run of white space as one space, and none at its ends.
func Collapsed(text string) string {
	if markdown.PlainRun(text) == len(text) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, markdown.IsSpace), " ")
}

// Text returns the readable text under root, on one line.
func Text(root *html.Node) string {
	var text strings.Builder
	for n := range Readable(root) {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if n.DataAtom == atom.Br || IsBlock(n) {
			text.WriteByte(' ')
		}
	}
	return Collapsed(text.String())
}

// RawText returns all the text under root as it is, that of scripts included.
func RawText(root *html.Node) string {
	var text strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

// HasText reports whether root has at least size bytes of readable text, and reads no further than it must.
func HasText(root *html.Node, size int) bool {
	for n := range Readable(root) {
		if n.Type != html.TextNode {
			continue
		}
		if size -= len(strings.TrimFunc(n.Data, markdown.IsSpace)); size <= 0 {
			return true
		}
	}
	return false
}
