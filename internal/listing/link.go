package listing

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// linkHeader returns the target of the first link with that relation, unless it is marked as having no results.
func linkHeader(headers []string, relation string) string {
	rest := strings.Join(headers, ",")
	for {
		_, link, found := strings.Cut(rest, "<")
		if !found {
			return ""
		}
		var target string
		target, rest, _ = strings.Cut(link, ">")
		var parameters map[string]string
		parameters, rest = linkParameters(rest)
		if slices.Contains(strings.Fields(parameters["rel"]), relation) && parameters["results"] != "false" {
			return target
		}
	}
}

// linkParameters splits off the parameters of one link, in lower case. Those in quotes may hold any delimiter.
func linkParameters(text string) (parameters map[string]string, rest string) {
	parameters = map[string]string{}
	add := func(parameter string) {
		name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
		name = strings.TrimSpace(name)
		parameters[name] = cmp.Or(parameters[name], strings.Trim(value, `"' `))
	}
	start, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted
		case c == ';' && !quoted:
			add(text[start:i])
			start = i + 1
		case c == ',' && !quoted:
			add(text[start:i])
			return parameters, text[i:]
		}
	}
	add(text[start:])
	return parameters, ""
}

// Only the query of a link may have spaces, as an OData filter does.
var link = regexp.MustCompile(`^(?:(?i:https?://|\.{0,2}/)[^\s?]*(?:\?\S.*|\?)?|[^\s?]*\?[^\s=]+(?:=.*)?)$`)

// IsLink tells a link from a cursor and from prose.
func IsLink(text string) bool { return link.MatchString(text) }

// member returns the value of the first of object's members that has one of these plain names.
func member(object gjson.Result, wanted ...string) gjson.Result {
	if object.IsObject() {
		for key, value := range object.All() {
			if slices.Contains(wanted, plain(key.Str)) {
				return value
			}
		}
	}
	return gjson.Result{}
}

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
	links := slices.DeleteFunc(p.all(pointer), func(f field) bool { return f.isHeader || linkIn(f) == "" })
	if at := slices.IndexFunc(links, func(f field) bool { return f.holder == "" }); at >= 0 {
		return links[at], true
	}
	differs := func(f field) bool { return f.holder != links[0].holder && linkIn(f) != linkIn(links[0]) }
	if len(links) == 0 || slices.ContainsFunc(links, differs) {
		return field{}, false
	}
	return links[0], true
}
