// Package listing understands the pages of a list: what one says of the next,
// whether anything speaks against the end, and how they join. It has no network.
package listing

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// These bound the search of a body.
const (
	maxDepth   = 8
	maxMembers = 2000
)

// A Response is one page as it came.
type Response struct {
	// JSON is one value: the body, or what jq sees of XML.
	JSON   string
	IsXML  bool
	Header http.Header
	URL    *url.URL
	// Arguments are those of its request, from the query and the body, by their innermost names.
	Arguments url.Values
}

// A Page is a response, and what it says of its list.
type Page struct {
	Response
	// lists are the arrays that lie in no other, but for asides, and the maps of items.
	lists []field
	// signs are the members and headers that have a role, and others are the envelopes' members that have none.
	signs, others []field
	// envelopes has the path of each object that speaks of a list, and whether it speaks of nothing else.
	envelopes map[string]bool
	base      string
	// searched counts the members that were looked at.
	searched int
}

// Read finds what a response says of its list.
func Read(r Response) *Page {
	p := &Page{Response: r, envelopes: map[string]bool{}}
	if body := gjson.Parse(r.JSON); body.IsArray() {
		p.lists = []field{{value: body}}
	} else {
		p.search(body, "", 0)
	}
	p.readHeaders()
	return p
}

// search finds the lists under an object, and reads the envelopes that hold them.
func (p *Page) search(object gjson.Result, path string, depth int) {
	members, listsBefore := fieldsOf(object, path), len(p.lists)
	p.searched += len(members)
	for _, f := range members {
		f.holder = path
		if isList(f, members) || isItemMap(f) {
			p.lists = append(p.lists, f)
		}
		if depth < maxDepth && p.searched < maxMembers {
			p.search(f.value, f.path, depth+1)
		}
	}
	holdsList := len(p.lists) > listsBefore
	// In XML a list of one item is no array, and a GraphQL query need not ask for any.
	mayHoldList := p.IsXML && len(members) > 0 || slices.ContainsFunc(members, func(f field) bool { return f.name == "pageinfo" })
	if depth == 0 || holdsList || mayHoldList {
		p.readEnvelope(envelope{path: path, members: members, lists: p.lists[listsBefore:]})
	}
}

func (p *Page) readEnvelope(e envelope) {
	p.envelopes[e.path] = false
	e.candidates = p.signsAmong(e.members, 0, len(e.lists) > 0)
	if item, found := e.loneItem(); p.IsXML && found {
		p.lists = append(p.lists, item)
	}
	for _, f := range e.candidates {
		f.holder = e.path
		if e.bearsOut(f) {
			p.signs = append(p.signs, f)
		}
	}
	p.signs = append(p.signs, e.namedCounts()...)
}

// signsAmong returns the fields that have a role, and those of the sections among them.
func (p *Page) signsAmong(fields []field, depth int, hasList bool) (signs []field) {
	for _, f := range fields {
		f.inSection = depth > 0
		if p.IsXML && f.value.Get(`\#text`).Exists() { // the element has attributes too
			f.path, f.value = f.path+jsonx.KeyStep("#text"), f.value.Get(`\#text`)
		}
		isBase := f.inSection && (f.name == "base" || f.name == "baseurl")
		_, isEnvelope := p.envelopes[f.path]
		speaksOfList := isSection(f.name) || hasList && !isEnvelope && readsAsSection(f)
		switch sign, isSign := f.asSign(); {
		case isBase && IsLink(f.value.Str):
			p.base = f.value.Str
		case isLinkList(f):
			signs = append(signs, linksIn(f)...)
		case f.value.IsObject() && speaksOfList && depth < maxDepth:
			p.envelopes[f.path] = slices.Contains(pagingSections, f.name)
			// A section speaks of its parent's list, though it may hold an array of its own.
			p.signs = slices.DeleteFunc(p.signs, func(sign field) bool { return sign.holder == f.path })
			signs = append(signs, p.signsAmong(fieldsOf(f.value, f.path), depth+1, hasList)...)
		case isSign:
			signs = append(signs, sign)
		default:
			p.others = append(p.others, f)
		}
	}
	return signs
}

var headerPrefix = lazy.Regexp(`^(?:x-)?(?:\w\w-|pagination-)?`)

func (p *Page) readHeaders() {
	for _, key := range slices.Sorted(maps.Keys(p.Header)) {
		lower, text := strings.ToLower(key), p.Header.Get(key)
		name := plain(headerPrefix.Get().ReplaceAllString(lower, ""))
		if lower == "content-range" && !strings.HasPrefix(text, "bytes") {
			name, text = "total", text[strings.LastIndexByte(text, '/')+1:]
		}
		header := field{path: "$headers[" + jsonx.Quote(lower) + "]", key: key, name: name, value: textValue(text), isHeader: true}
		if sign, isSign := header.asSign(); isSign && (!sign.isVague || strings.HasPrefix(name, "total")) {
			p.signs = append(p.signs, sign)
		}
	}
}

func textValue(text string) gjson.Result { return gjson.Parse(jsonx.Quote(text)) }

// all returns the page's signs that have a role.
func (p *Page) all(r role) []field { return keep(p.signs, func(f field) bool { return f.role == r }) }

// argument returns the argument of the page's request that has a role, if there is one.
func (p *Page) argument(r role) field {
	for _, key := range slices.Sorted(maps.Keys(p.Arguments)) {
		if meaningOf(plain(key[strings.LastIndexByte(key, '[')+1:])).role == r {
			return field{key: key, value: textValue(p.Arguments.Get(key))}
		}
	}
	return field{}
}

// setting returns the number that the page gives in a role, or else that its request did.
func (p *Page) setting(r role) (n int, known bool) {
	return append(p.all(r), p.argument(r))[0].number()
}

// wasSent reports whether the page's request had v, or something in it, as an argument.
func (p *Page) wasSent(v gjson.Result) bool {
	if v.IsObject() {
		return slices.ContainsFunc(slices.Collect(v.Values()), p.wasSent)
	}
	return slices.Contains(slices.Concat(slices.Collect(maps.Values(p.Arguments))...), jsonx.Text(v))
}
