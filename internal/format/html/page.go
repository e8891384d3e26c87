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

func toMarkdown(src format.Source, options format.Options) (*document.Document, error) {
	page, base, err := Parse(src)
	if err != nil {
		return nil, err
	}
	c := &converter{base: base, targets: map[string]string{}, textOnly: options.Plain}
	c.Writer = markdown.NewWriter(options.Plain, func(err error) { c.err = err })
	c.page = c.absolute(strings.Split(src.URL, "#")[0])
	if options.Selector != "" {
		return c.selection(page, options.Selector)
	}
	c.rewrite(page)
	about := metadataOf(page)
	title, twinNote, data := about.title(), c.twinNote(about), about.largestData()
	c.noteUnseen(page, about, data)
	next := ""
	if !options.Whole {
		next = c.absolute(extract.NextPage(page))
		c.prune(page, twinNote)
	}
	if data.outweighs(page) {
		c.noteData(data)
	}
	if title != "" && dom.First(page, isTitle) == nil {
		c.Block(func() { c.Markup("Title: " + title) })
	}
	c.node(page)
	d, err := c.document(`The page has no text; view "raw" shows its source.`)
	if err != nil {
		return nil, err
	}
	d.CutNote = twinNote
	c.addNextPage(d, next)
	return d, nil
}

func (c *converter) rewrite(page *html.Node) {
	if isStyled := rewrite.Page(page); !isStyled {
		c.Note("The page's style sheets are too large to apply in full, so text that they hide may not be marked.")
	}
}

func (c *converter) prune(page *html.Node, twinNote string) {
	lost := extract.Prune(page)
	if lost == 0 {
		return
	}
	c.Note(fmt.Sprintf(`Left out %s of text around the main content; view "page" has it.`, content.Size(int64(lost))))
	if twinNote != "" {
		c.Note(twinNote)
	}
}

// twinNote gives the address of the page's own Markdown, if it names one.
func (c *converter) twinNote(about metadata) string {
	address := c.absolute(about.twin())
	if address == "" || address == c.page {
		return ""
	}
	return "The page is also served as Markdown at " + address
}

// addNextPage ends the text with the link to the next page, unless it has it. The link is in no section.
func (c *converter) addNextPage(d *document.Document, next string) {
	if next == "" || next == c.page || c.textOnly {
		return
	}
	if !strings.Contains(d.Text, "]("+next+")") {
		d.Text = strings.TrimPrefix(d.Text+"\n\n[Next page]("+next+")", "\n\n")
	}
}

func isTitle(n *html.Node) bool { return n.DataAtom == atom.H1 && dom.HasText(n, 1) }

// document returns what has been written. If that is nothing, and no other note says why, whyEmpty does.
func (c *converter) document(whyEmpty string) (*document.Document, error) {
	if c.err != nil {
		return nil, c.err
	}
	return c.DocumentOr(whyEmpty), nil
}
