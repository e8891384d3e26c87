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
func (c *converter) noteUnseen(page *html.Node, data scriptData) {
	if target := c.absolute(refreshTarget(page)); target != "" && target != c.page {
		c.Note("The page sends browsers on to " + target)
	}
	switch {
	case addLinkedArticle(page):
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

// refreshTarget returns the address in a tag such as <meta http-equiv=refresh content="0; url='next'">.
func refreshTarget(page *html.Node) string {
	meta := dom.First(page, func(n *html.Node) bool {
		return n.DataAtom == atom.Meta && strings.EqualFold(dom.Attr(n, "http-equiv"), "refresh")
	})
	if meta == nil {
		return ""
	}
	target := strings.TrimLeft(strings.TrimLeft(dom.FirstAttr(meta, "content"), "0123456789."), ";, ")
	if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	return strings.Trim(target, `'" `)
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

func isScript(kind string) dom.Test {
	return func(n *html.Node) bool { return n.DataAtom == atom.Script && dom.Attr(n, "type") == kind }
}

// addLinkedArticle adds the article of a page's JSON-LD, if the page has too little text to be showing it.
func addLinkedArticle(page *html.Node) (added bool) {
	article := linkedArticle(page)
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

func linkedArticle(page *html.Node) gjson.Result {
	for n := range page.Descendants() {
		if !isScript("application/ld+json")(n) || n.FirstChild == nil || !strings.Contains(n.FirstChild.Data, "articleBody") {
			continue
		}
		data, ok := embeddedJSON(n.FirstChild.Data)
		if !ok {
			continue
		}
		// Array makes a list of one of an object.
		for _, thing := range gjson.Parse(data).Array() {
			for _, candidate := range slices.Concat([]gjson.Result{thing}, thing.Get(`\@graph`).Array(), thing.Get("mainEntity").Array()) {
				if candidate.Get("articleBody").Str != "" {
					return candidate
				}
			}
		}
	}
	return gjson.Result{}
}
