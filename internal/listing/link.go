package listing

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A quoted parameter of a Link header may hold any delimiter.
const quoted = `"(?:\\.|[^"\\])*"`

var (
	headerLink    = lazy.Regexp(`<([^>]*)>((?:` + quoted + `|[^,])*)`)
	linkParameter = lazy.Regexp(`;\s*([^\s=;]+)\s*=\s*(` + quoted + `|[^;]*)`)
)

// linkHeader returns the target of the first link with that relation, unless it is marked as having no results.
func linkHeader(headers []string, relation string) string {
	for _, link := range headerLink.Get().FindAllStringSubmatch(strings.Join(headers, ","), -1) {
		parameters := url.Values{}
		for _, parameter := range linkParameter.Get().FindAllStringSubmatch(strings.ToLower(link[2]), -1) {
			parameters.Add(parameter[1], strings.Trim(parameter[2], `"' `))
		}
		if slices.Contains(strings.Fields(parameters.Get("rel")), relation) && parameters.Get("results") != "false" {
			return link[1]
		}
	}
	return ""
}

// Only the query of a link may have spaces, as an OData filter does.
var link = lazy.Regexp(`^(?:(?i:https?://|\.{0,2}/)[^\s?]*(?:\?\S.*|\?)?|[^\s?]*\?[^\s=]+(?:=.*)?)$`)

// IsLink tells a link from a cursor and from prose.
func IsLink(text string) bool { return link.MatchString(text) }

// linkIn returns the URL that a pointer is or holds, or "".
func linkIn(f field) string {
	text := f.value.Str
	if f.value.IsObject() {
		text = member(f.value, "href", "url", "uri", "link").Str
	}
	// A token in base64 may start with a slash.
	isToken := strings.HasSuffix(f.name, "token") || strings.HasSuffix(f.name, "cursor") || strings.HasSuffix(f.name, "marker")
	if !IsLink(text) || isToken && !strings.Contains(text, "://") {
		return ""
	}
	return text
}

func relationOf(link gjson.Result) string { return member(link, "rel", "relation").Str }

// isLinkList reports whether f holds links that each name their relation.
func isLinkList(f field) bool {
	return strings.HasPrefix(f.name, "link") && (relationOf(f.value) != "" || relationOf(f.firstItem()) != "")
}

// linksIn returns those of a list of links that lead to the next page, or the one before.
func linksIn(list field) (links []field) {
	for _, link := range list.value.Array() {
		if r := meaningOf(plain(relationOf(link))).role; r == pointer || r == backPointer {
			links = append(links, field{meaning: meaning{role: r}, path: list.path + "[]", key: relationOf(link), value: link})
		}
	}
	return links
}

// Resolve reads a link that the page's body gave, against the base that the body gives, if it has one.
func (p *Page) Resolve(reference string) (*url.URL, error) {
	if p.base == "" {
		return weburl.Resolve(p.URL, reference)
	}
	base, err := weburl.Resolve(p.URL, strings.TrimSuffix(p.base, "/")+"/")
	if err != nil {
		return nil, err
	}
	switch isPath := strings.HasPrefix(reference, "/") && !strings.HasPrefix(reference, "//"); {
	case strings.HasPrefix(reference, "?"):
		base = p.URL
	case isPath && !strings.HasPrefix(reference, base.EscapedPath()):
		reference = "." + reference // it starts where the base ends
	}
	return weburl.Resolve(base, reference)
}

// Link returns the URL of the next page, or nil if the page names none, or one for each of several lists.
func (p *Page) Link() (*url.URL, error) {
	if target := linkHeader(p.Header["Link"], "next"); target != "" {
		return weburl.Resolve(p.URL, target)
	}
	if f, found := p.bodyLink(); found {
		return p.Resolve(linkIn(f))
	}
	return nil, nil
}

func (p *Page) bodyLink() (_ field, found bool) {
	links := keep(p.all(pointer), func(f field) bool { return !f.isHeader && linkIn(f) != "" })
	if at := slices.IndexFunc(links, func(f field) bool { return f.holder == "" }); at >= 0 {
		return links[at], true
	}
	differs := func(f field) bool { return f.holder != links[0].holder && linkIn(f) != linkIn(links[0]) }
	if len(links) == 0 || slices.ContainsFunc(links, differs) {
		return field{}, false
	}
	return links[0], true
}
