package html

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/html/rewrite"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxSelector bounds the recursion of the selector's parser, which runs in the server.
const maxSelector = 1000

// CheckSelector returns an error, as a whole sentence, if text is not a CSS selector.
func CheckSelector(text string) error {
	_, err := compile(text)
	return err
}

func compile(text string) (cascadia.SelectorGroup, error) {
	if len(text) > maxSelector {
		return nil, fault.Argument.Errorf("selector is over the limit of %d bytes", maxSelector)
	}
	selector, err := cascadia.ParseGroup(text)
	if err != nil {
		return nil, fault.Argument.Errorf("selector %q is not valid CSS: %w", text, err)
	}
	return selector, nil
}

func noMatch(selector string) *document.Document {
	return &document.Document{Notes: []string{fmt.Sprintf(`No element matches the selector %q; view "raw" without it shows the source.`, selector)}}
}

// matches returns the elements that a selector picks, in the order of the page.
func matches(page *html.Node, text string) ([]*html.Node, error) {
	selector, err := compile(text)
	if err != nil {
		return nil, err
	}
	return cascadia.QueryAll(page, selector), nil
}

// withoutNested leaves out the matches that are shown as part of another.
func withoutNested(found []*html.Node) []*html.Node {
	isMatch := make(map[*html.Node]bool, len(found))
	for _, n := range found {
		isMatch[n] = true
	}
	return slices.DeleteFunc(found, func(n *html.Node) bool {
		return dom.Closest(n, func(n *html.Node) bool { return isMatch[n] }) != nil
	})
}

// selection writes the matches of a selector, which sees the page as it was sent.
func (c *converter) selection(page *html.Node, selector string) (*document.Document, error) {
	found, err := matches(page, selector)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return noMatch(selector), nil
	}
	c.rewrite(page)
	for _, n := range withoutNested(found) {
		c.hiddenIf(liesHidden(n), func() { c.match(n) })
	}
	return c.document(fmt.Sprintf(`The selector's matches (%d) have no text; view "raw" shows their source.`, len(found)))
}

// match writes an element apart from its page, which may be one that the page does not show.
func (c *converter) match(n *html.Node) {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Title:
		c.Block(func() { c.Verbatim(strings.TrimSpace(dom.RawText(n))) })
	case atom.Meta:
		c.Block(func() { c.Text(dom.Attr(n, "content")) })
	case atom.Template:
		c.Block(func() { c.children(n) })
	case atom.Thead, atom.Tbody, atom.Tfoot:
		c.Block(func() { c.table(n) })
	case atom.Tr:
		c.row(row{node: n, cells: dom.Outermost(n, dom.Is(atom.Td, atom.Th))}, map[*html.Node]string{})
	case atom.Li:
		c.node(n)
	default:
		c.Block(func() { c.node(n) })
	}
}

// selected gives a line, or several, for each element that prepare keeps of a selector's matches.
func selected(src format.Source, selector string, prepare func(page *html.Node, found []*html.Node) []*html.Node, write func(*bytes.Buffer, *html.Node) error) (*document.Document, error) {
	page, _, err := Parse(src)
	if err != nil {
		return nil, err
	}
	found, err := matches(page, selector)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return noMatch(selector), nil
	}
	var out bytes.Buffer
	for _, n := range prepare(page, found) {
		if err := write(&out, n); err != nil {
			return nil, err
		}
		if out.WriteByte('\n'); out.Len() > markdown.MaxOutput {
			return nil, markdown.ErrTooLarge()
		}
	}
	return &document.Document{Text: strings.TrimSuffix(out.String(), "\n")}, nil
}

func selectedMarkup(src format.Source, options format.Options) (*document.Document, error) {
	outer := func(_ *html.Node, found []*html.Node) []*html.Node { return withoutNested(found) }
	return selected(src, options.Selector, outer, func(out *bytes.Buffer, n *html.Node) error { return html.Render(out, n) })
}

// selectedJSON gives each match's text: as it is if it is JSON, and else as a string.
func selectedJSON(src format.Source, options format.Options) (*document.Document, error) {
	rewritten := func(page *html.Node, found []*html.Node) []*html.Node {
		rewrite.Page(page)
		return found
	}
	return selected(src, options.Selector, rewritten, func(out *bytes.Buffer, n *html.Node) error {
		text := dom.Text(n)
		if n.DataAtom == atom.Meta {
			text = dom.Attr(n, "content")
		} else if dom.IsUnreadable(n) || n.DataAtom == atom.Pre || jsonx.OpensContainer(text) {
			text = strings.TrimSpace(sourceText(n, nil))
		}
		text = markdown.WithoutTags(text)
		if data, ok := embeddedJSON(text); ok {
			out.WriteString(jsonx.Compact(data))
		} else {
			out.WriteString(jsonx.Quote(text))
		}
		return nil
	})
}

// embeddedJSON returns the JSON that text is, without the wrappers that hide it from old browsers.
func embeddedJSON(text string) (data string, ok bool) {
	for _, wrapper := range [][2]string{{"<!--", "-->"}, {"//<![CDATA[", "//]]>"}, {"/*<![CDATA[*/", "/*]]>*/"}} {
		text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), wrapper[0]), wrapper[1])
	}
	return text, jsonx.Valid(text)
}
