package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/format/html/dom"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A pageKind is what a page says that it is.
type pageKind int

// Threads and manuals call themselves articles too, so a later kind outranks an earlier one.
const (
	other pageKind = iota
	// An article is one text, so the comments and the teasers around it are not its content.
	article
	thread
	// A manual is made by a documentation tool, which adds little but landmarks to what its author wrote.
	manual
)

// kindOf reads Open Graph, schema.org, microformats and the name of the generator.
func kindOf(page *html.Node) (kind pageKind) {
	entries := 0
	for n := range dom.All(page) {
		switch {
		case len(n.Attr) == 0:
		case n.DataAtom == atom.Meta && dom.Attr(n, "property") == "og:type" && dom.Attr(n, "content") == "article":
			kind = max(kind, article)
		case n.DataAtom == atom.Meta && dom.Attr(n, "name") == "generator" && manualTool.MatchString(dom.Attr(n, "content")):
			return manual
		case n.DataAtom == atom.Script && n.FirstChild != nil && dom.Attr(n, "type") == "application/ld+json":
			for _, match := range typeKey.Get().FindAllStringSubmatch(n.FirstChild.Data, -1) {
				kind = max(kind, schemaKind(match[1]))
			}
		case dom.HasClass(n, "hentry", "h-entry"):
			entries++
		default:
			kind = max(kind, schemaKind(dom.Attr(n, "itemtype")))
		}
	}
	if entries == 1 {
		return max(kind, article)
	}
	return kind
}

var (
	typeKey = lazy.Regexp(`"@type"\s*:\s*\[?\s*"(\w+)"`)
	// Most such tools have doc in their names: DocBook, Docutils, Javadoc, MkDocs.
	manualTool = lazy.Regexp(`(?i)^\w*doc|sphinx|doxygen|texinfo|makeinfo`)
)

func schemaKind(name string) pageKind {
	switch {
	case strings.HasSuffix(name, "DiscussionForumPosting") || strings.HasSuffix(name, "QAPage"):
		return thread
	case strings.HasSuffix(name, "Article") || strings.HasSuffix(name, "BlogPosting"):
		return article
	}
	return other
}
