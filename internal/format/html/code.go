package html

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

func (c *converter) code(n *html.Node) {
	write := func() { c.CodeSpan(sourceText(n, nil)) }
	switch only := n.FirstChild; {
	case dom.First(n, dom.Is(atom.Pre)) != nil:
		c.children(n)
		return
	case only != nil && only == n.LastChild && only.DataAtom == atom.A:
		c.link(only, write) // Markdown has links around code, and none inside it
	default:
		write()
	}
	c.anchorsInside(n)
}

// anchorsInside records the ids within code, which is written as bare text.
func (c *converter) anchorsInside(code *html.Node) {
	for n := range dom.All(code) {
		c.anchored(n, func() {})
	}
}

func (c *converter) codeBlock(pre *html.Node) {
	c.anchorsInside(pre)
	text := sourceText(pre, nil)
	if !c.textOnly && isListing(pre, text) {
		text = sourceText(pre, c.absolute)
	}
	text = strings.TrimLeft(strings.TrimRight(text, " \t\r\n"), "\r\n")
	if c.inHidden && !c.InLine() {
		text = markedHidden(text)
	}
	if text != "" {
		c.CodeBlock(language(pre), text)
	}
}

// isListing reports whether a block's links are what it is for. In code they
// are cross-references, and writing them would change it.
func isListing(pre *html.Node, text string) bool {
	namesItsFile := func(link *html.Node) bool {
		name, _ := url.PathUnescape(path.Base(dom.Attr(link, "href")))
		start, isCut := strings.CutSuffix(strings.TrimSuffix(dom.Text(link), "/"), "..>")
		return name == start || isCut && strings.HasPrefix(name, start)
	}
	links := dom.Outermost(pre, func(n *html.Node) bool { return n.DataAtom == atom.A && dom.Has(n, "href") })
	if len(links) == 0 || language(pre) != "" {
		return false
	}
	return slices.ContainsFunc(links, namesItsFile) || !callOrStatement.MatchString(text) && dom.First(pre, dom.Is(atom.Code)) == nil
}

var callOrStatement = lazy.Regexp(`(?m)\w\(|[{};]$| :?= `)

var (
	languagePrefixes = []string{"language-", "lang-", "highlight-source-", "highlight-", "brush:"}
	noLanguage       = []string{"", "default", "none", "text", "plaintext"}
)

// language finds a code block's language where highlighters put it: on the
// code, on the block, or on a wrapper just above.
func language(pre *html.Node) string {
	places := []*html.Node{dom.First(pre, dom.Is(atom.Code)), pre, pre.Parent}
	if pre.Parent != nil {
		places = append(places, pre.Parent.Parent)
	}
	for _, n := range places {
		if n == nil {
			continue
		}
		names := []string{dom.Attr(n, "data-language"), dom.Attr(n, "data-lang")}
		for class := range strings.FieldsSeq(strings.ReplaceAll(dom.Attr(n, "class"), "brush: ", "brush:")) {
			for _, prefix := range languagePrefixes {
				if name, ok := strings.CutPrefix(class, prefix); ok {
					names = append(names, name)
					break
				}
			}
		}
		for _, name := range names {
			if !slices.Contains(noLanguage, name) && !strings.ContainsAny(name, "` \n") {
				return strings.TrimSuffix(name, ";")
			}
		}
	}
	return ""
}
