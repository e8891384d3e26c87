package html

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/format/html/extract"
	"github.com/fetchmcp/fetchmcp/internal/format/html/rewrite"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// notableProse is the least left-out prose that a note reports.
const notableProse = 500

func toMarkdown(src format.Source, options format.Options) (*document.Document, error) {
	page, base, err := Parse(src)
	if err != nil {
		return nil, err
	}
	c := &converter{base: base, textOnly: options.Plain}
	c.Writer = markdown.NewWriter(options.Plain, func(err error) { c.err = err })
	c.page = c.absolute(strings.Split(src.URL, "#")[0])
	if options.Selector != "" {
		return c.selection(page, options.Selector)
	}
	rewrite.Page(page)
	notes := c.unseen(page)
	title, next := titleOf(page), ""
	if !options.Whole {
		next = c.absolute(extract.NextPage(page))
		if lost := extract.Prune(page); lost >= notableProse {
			notes = append(notes, fmt.Sprintf(`Left out %s of text around the main content; view "page" has it.`, content.Size(int64(lost))))
		}
	}
	if title != "" && dom.First(page, isTitle) == nil {
		c.Block(func() { c.Markup("Title: " + title) })
	}
	c.node(page)
	d, err := c.document()
	if err != nil {
		return nil, err
	}
	if next != "" && next != c.page && !c.textOnly && !strings.Contains(d.Text, "]("+next+")") {
		d.Text = strings.TrimPrefix(d.Text+"\n\n[Next page]("+next+")", "\n\n")
	}
	if d.Notes = notes; d.Text == "" && len(notes) == 0 {
		d.Notes = []string{`The page has no text; view "raw" shows its source.`}
	}
	return d, nil
}

func titleOf(page *html.Node) string {
	if title := dom.First(page, func(n *html.Node) bool { return n.DataAtom == atom.Title && n.Namespace == "" }); title != nil {
		return dom.Text(title)
	}
	return ""
}

func isTitle(n *html.Node) bool { return n.DataAtom == atom.H1 && dom.HasText(n, 1) }

// document returns what has been written.
func (c *converter) document() (*document.Document, error) {
	if c.err != nil {
		return nil, c.err
	}
	return c.Document(), nil
}
