package xml

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// An entry is an item of a feed, or the feed's own head.
type entry struct {
	*node
	// base is the URL that its links are relative to.
	base string
}

// field returns a child in the entry's own namespace, so that media:title is not its title.
func (e entry) field(local string) *node {
	return e.first(strings.TrimSuffix(e.name, e.local()) + local)
}

// title falls back on the start of the text, since short posts have no title.
func (e entry) title() string {
	return cmp.Or(
		plain(e.field("title")),
		plain(e.first("dc:title")),
		content.Abridge(withoutTags(e.field("description").words()), maxQuoted),
		content.Abridge(cmp.Or(plain(e.field("summary")), plain(e.field("content"))), maxQuoted),
	)
}

// plain returns a field's text. One that is not marked as HTML may well have <
// in it, but publishers escape its entities twice all the same.
func plain(field *node) string {
	switch text := field.words(); field.first("@type").text {
	case "html", "text/html":
		return withoutTags(text)
	case "text", "xhtml":
		return text
	default:
		return content.OneLine(reference.Get().ReplaceAllStringFunc(text, html.UnescapeString))
	}
}

func withoutTags(markup string) string {
	var text strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		switch token := z.Token(); {
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case token.DataAtom == atom.P, token.DataAtom == atom.Br, token.DataAtom == atom.Div, token.DataAtom == atom.Li:
			text.WriteByte(' ')
		}
	}
	return content.OneLine(text.String())
}

// link returns the entry's page, or else the file that it encloses.
func (e entry) link() string {
	var permalink string
	if guid := e.field("guid"); guid.first("@isPermaLink").text != "false" && strings.HasPrefix(guid.words(), "http") {
		permalink = guid.words()
	}
	return cmp.Or(
		resolve(e.base, e.field("link").words()),
		e.related("alternate"),
		permalink,
		resolve(e.base, e.field("enclosure").first("@url").words()),
		e.related("enclosure"),
	)
}

// related returns the first of Atom's links that has a relation.
func (e entry) related(relation string) string {
	for _, link := range e.children {
		href := link.first("@href").words()
		if link.local() == "link" && href != "" && cmp.Or(link.first("@rel").text, "alternate") == relation {
			return resolve(rebase(e.base, link), href)
		}
	}
	return ""
}

// date returns when the entry was published, or else changed, as the feed spells it.
func (e entry) date() string {
	for _, name := range []string{"pubDate", "published", "issued", "date", "updated", "modified"} {
		for _, child := range e.children {
			if strings.EqualFold(child.local(), name) && child.words() != "" {
				return child.words()
			}
		}
	}
	return ""
}

// rebase returns the base of the links inside n.
func rebase(base string, n *node) string {
	return cmp.Or(resolve(base, n.first("@xml:base").text), base)
}

// resolve leaves a link as it is unless it is relative.
func resolve(base, link string) string {
	to, err := url.Parse(link)
	if link == "" || err != nil || to.IsAbs() {
		return link
	}
	from, err := url.Parse(base)
	if err != nil {
		return link
	}
	return from.ResolveReference(to).String()
}
