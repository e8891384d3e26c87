package html

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// littleText is less than any real article has.
const littleText = 400

// noteUnseen tells what a browser would show in the place of the page. If that
// is an article which the page has as data, it adds it to the page.
func (c *converter) noteUnseen(page *html.Node, about metadata, data scriptData) {
	if target := c.absolute(about.refreshTarget()); target != "" && target != c.page {
		c.Note("The page sends browsers on to " + target)
	}
	switch {
	case addLinkedArticle(page, about.linkedArticle()):
		c.Note("The article is from the page's JSON-LD, since scripts, which are not run here, would show it.")
	case isShell(page):
		note := "This page is an empty JavaScript shell: its content is made by scripts, which are not run here."
		if data.selector == "" {
			note += ` Look for the API that it calls with view "raw".`
		}
		c.Note(note)
		c.noteData(data)
	}
}

var mountPoints = []string{"root", "app", "__next", "__nuxt", "___gatsby", "swagger-ui"}

// isShell reports whether a page has scripts and next to nothing to read without them.
func isShell(page *html.Node) bool {
	if dom.HasText(page, littleText) || dom.First(page, dom.Is(atom.Script)) == nil {
		return false
	}
	isEmptyMount := func(n *html.Node) bool {
		if !slices.Contains(mountPoints, dom.Attr(n, "id")) {
			return false
		}
		return !dom.HasText(n, len("Loading, please wait… ")) && dom.First(n, dom.Is(atom.H1, atom.P, atom.Input)) == nil
	}
	for n := range dom.Readable(page) {
		isContent := dom.Is(atom.Input, atom.Frame)(n) || dom.HasWords(n)
		if isContent && dom.Closest(n, dom.Is(atom.Noscript)) == nil {
			return dom.First(page, isEmptyMount) != nil
		}
	}
	return true
}

// addLinkedArticle adds the article of a page's JSON-LD, if the page has too little text to be showing it.
func addLinkedArticle(page *html.Node, article gjson.Result) (added bool) {
	text, body := article.Get("articleBody").Str, dom.First(page, dom.Is(atom.Body))
	if text == "" || body == nil {
		return false
	}
	parts, err := html.ParseFragment(strings.NewReader(text), dom.NewElement(atom.Div))
	if err != nil {
		return false
	}
	shown := dom.NewElement(atom.Article, parts...)
	words := dom.Text(shown)
	if dom.HasText(page, max(littleText, len(words)/2)) || strings.Contains(dom.Text(page), words) {
		return false
	}
	if dom.First(shown, dom.IsBlock) == nil {
		shown.Attr = []html.Attribute{{Key: "style", Val: "white-space:pre-line"}}
	}
	if dom.First(page, isTitle) == nil {
		shown.InsertBefore(dom.NewElement(atom.H1, dom.NewText(article.Get("headline").Str)), shown.FirstChild)
	}
	body.AppendChild(shown)
	return true
}
