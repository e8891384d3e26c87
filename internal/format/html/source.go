package html

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// sourceText returns the text under root with its white space kept. Links are
// written too if there is a resolve, which gives their targets.
func sourceText(root *html.Node, resolve func(href string) string) string {
	s := source{resolve: resolve}
	s.children(root)
	return string(s.text)
}

// A source gathers the lines of code, which line ends or elements may set apart, or both.
type source struct {
	text    []byte
	resolve func(string) string
	// owesEnd is set after an element that is a line, until the line end is written.
	owesEnd bool
}

func (s *source) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode:
			s.write(n.Data)
		case n.DataAtom == atom.Br:
			s.write("\n")
		case dom.IsUnreadable(n) || n.DataAtom == atom.Button:
		case dom.IsHidden(n):
			s.write(markedHidden(sourceText(n, nil)))
		case dom.IsLine(n):
			s.line(n)
		case n.DataAtom == atom.A && s.resolve != nil:
			s.link(n)
		case n.DataAtom == atom.Td && dom.Previous(n) != nil && s.inLine():
			s.write("\t")
			s.children(n)
		default:
			s.children(n)
		}
	}
}

func (s *source) write(text string) {
	if text == "" {
		return
	}
	if s.owesEnd && text[0] != '\n' {
		s.text = append(s.text, '\n')
	}
	s.text, s.owesEnd = append(s.text, text...), false
}

func (s *source) inLine() bool { return len(s.text) > 0 && s.text[len(s.text)-1] != '\n' }

func (s *source) line(n *html.Node) {
	if s.owesEnd || s.inLine() {
		s.write("\n")
	}
	start := len(s.text)
	s.children(n)
	s.owesEnd = len(s.text) == start || s.inLine()
}

func (s *source) link(n *html.Node) {
	target := s.resolve(dom.Attr(n, "href"))
	text := dom.Text(n)
	addsNothing := target == "" || text == "" || text == target
	if addsNothing || len(s.text) > markdown.MaxOutput {
		s.children(n)
		return
	}
	s.write("[")
	s.children(n)
	s.write("](" + target + ")")
}
