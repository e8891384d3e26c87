package html

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
)

// metadata has the elements that tell about a page, by tag, wherever they lie.
type metadata map[atom.Atom][]*html.Node

func metadataOf(page *html.Node) metadata {
	m := metadata{}
	for n := range dom.All(page) {
		if dom.Is(atom.Title, atom.Meta, atom.Link, atom.Script)(n) && n.Namespace == "" {
			m[n.DataAtom] = append(m[n.DataAtom], n)
		}
	}
	return m
}

func (m metadata) title() string {
	if len(m[atom.Title]) == 0 {
		return ""
	}
	return dom.Text(m[atom.Title][0])
}

// twin returns the reference of the page's own Markdown, or "".
func (m metadata) twin() string {
	for _, link := range m[atom.Link] {
		rel, kind := strings.ToLower(dom.Attr(link, "rel")), strings.ToLower(dom.Attr(link, "type"))
		if dom.HasWord(rel, "alternate") && dom.HasWord(kind, "markdown") {
			return dom.Attr(link, "href")
		}
	}
	return ""
}

// refreshTarget returns the address in a tag such as <meta http-equiv=refresh content="0; url='next'">.
func (m metadata) refreshTarget() string {
	for _, meta := range m[atom.Meta] {
		if !strings.EqualFold(dom.Attr(meta, "http-equiv"), "refresh") {
			continue
		}
		target := strings.TrimLeft(strings.TrimLeft(dom.FirstAttr(meta, "content"), "0123456789."), ";, ")
		if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
			target = value
		}
		return strings.Trim(target, `'" `)
	}
	return ""
}

// linkedArticle returns the thing in the page's JSON-LD that has an articleBody.
func (m metadata) linkedArticle() gjson.Result {
	for _, n := range m[atom.Script] {
		if dom.Attr(n, "type") != "application/ld+json" || n.FirstChild == nil || !strings.Contains(n.FirstChild.Data, "articleBody") {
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
