// Package listing understands the pages of a list: what one says of the next,
// whether anything speaks against the end, and how they join. It has no network.
package listing

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	maxDepth = 8
	// maxEnvelope is the most members that an envelope has. A larger object is a map of data.
	maxEnvelope = 200
	// maxMembers bounds the search of a body that is a tree of such maps.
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
	// lists are the arrays that lie in no other, but for asides.
	lists []field
	// signs are the members and headers that have a role.
	signs []field
	// envelopes has the path of each object that speaks of a list, and whether it speaks of nothing else.
	envelopes map[string]bool
	base      string
	// searched counts the members that were looked at.
	searched int
}

// A field is a member of a body, or a header.
type field struct {
	meaning
	// path is how jq reads it, and holder is the path of the object whose list it speaks of.
	path, holder string
	// name is the plain form of key.
	key, name string
	value     gjson.Result
	// inSection says that it lies in an object such as "meta", and not in its holder itself.
	inSection, isHeader bool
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

func pathOf(parent, key string) string { return parent + jsonx.KeyStep(key) }

func isWithin(path, outer string) bool { return path == outer || strings.HasPrefix(path, outer+".") }

// fieldsOf returns the members of an object that is small enough to be an envelope.
func fieldsOf(object gjson.Result, path string) (fields []field) {
	if !object.IsObject() {
		return nil
	}
	for key, value := range object.All() {
		if len(fields) == maxEnvelope {
			return nil
		}
		fields = append(fields, field{path: pathOf(path, key.Str), key: key.Str, name: plain(key.Str), value: value})
	}
	return fields
}

func isSection(f field) bool { return pagingSections[f.name] || aboutSections[f.name] }

// isList reports whether f is an array of items, and not one that only stands beside them.
func isList(f field, siblings []field) bool {
	if !f.value.IsArray() || isLinkList(f) {
		return false
	}
	mayHoldItems := func(other field) bool {
		return other.value.Type == gjson.JSON && !asides[other.name] && !isSection(other)
	}
	isTrouble := f.name == "errors" || f.name == "warnings"
	return !asides[f.name] || !isTrouble && !slices.ContainsFunc(siblings, mayHoldItems)
}

// search finds the lists under an object, and reads the envelopes that hold them.
func (p *Page) search(object gjson.Result, path string, depth int) {
	members, listsBefore := fieldsOf(object, path), len(p.lists)
	p.searched += len(members)
	for _, f := range members {
		if isList(f, members) {
			p.lists = append(p.lists, f)
		} else if depth < maxDepth && p.searched < maxMembers {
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
	e.candidates = p.signsAmong(e.members, 0)
	for _, f := range e.candidates {
		f.holder = e.path
		if e.bearsOut(f) {
			p.signs = append(p.signs, f)
		}
	}
	for _, f := range e.members { // such as total_users, beside users
		at := slices.IndexFunc(e.lists, func(list field) bool { return f.name == "total"+list.name })
		if _, isNumber := f.number(); isNumber && at >= 0 && meaningOf(f.name).role == noRole {
			f.role, f.holder = itemCount, e.lists[at].path
			p.signs = append(p.signs, f)
		}
	}
}

// signsAmong returns the fields that have a role, and those of the sections among them.
func (p *Page) signsAmong(fields []field, depth int) (signs []field) {
	for _, f := range fields {
		f.meaning, f.inSection = meaningOf(f.name), depth > 0
		f.isVague = f.isVague && !strings.Contains(f.key, "odata.") // a prefix says what is meant
		switch {
		case f.name == "base" || f.name == "baseurl":
			if depth > 0 && IsLink(f.value.Str) {
				p.base = f.value.Str
			}
		case isLinkList(f):
			for _, link := range f.value.Array() {
				if r := meaningOf(plain(relationOf(link))).role; r == pointer || r == backPointer {
					signs = append(signs, field{meaning: meaning{role: r}, path: f.path + "[]", key: relationOf(link), value: link})
				}
			}
		case f.value.IsObject() && isSection(f) && depth < maxDepth:
			p.envelopes[f.path] = pagingSections[f.name]
			// A section speaks of its parent's list, though it may hold an array of its own.
			p.signs = slices.DeleteFunc(p.signs, func(sign field) bool { return sign.holder == f.path })
			signs = append(signs, p.signsAmong(fieldsOf(f.value, f.path), depth+1)...)
		case f.fitsRole():
			signs = append(signs, f)
		}
	}
	return signs
}

// isLinkList reports whether f holds links that each name their relation.
func isLinkList(f field) bool {
	return strings.HasPrefix(f.name, "link") && (relationOf(f.value) != "" || relationOf(f.value.Get("0")) != "")
}

// fitsRole reports whether f's value is of the kind that its name calls for.
func (f *field) fitsRole() bool {
	_, isNumber := f.number()
	_, isFlag := f.flag()
	switch f.role {
	case noRole:
		return false
	case moreFlag, lastFlag:
		return isFlag
	case pointer, backPointer:
		isProse := strings.ContainsAny(f.value.Str, " \n") && f.isVague
		mayBeObject := !f.isVague || f.inSection
		isData := f.value.IsArray() || f.value.IsObject() && !mayBeObject
		return linkIn(*f) != "" || !isProse && !isData
	case pageCount:
		if isFlag && f.name == "lastpage" {
			f.role = lastFlag
			return true
		}
	case offset:
		if f.value.Type == gjson.String && !isNumber && f.name == "offset" {
			f.meaning = meaning{role: pointer, isVague: true} // some APIs call their cursor so
			return true
		}
	}
	return isNumber
}

// number reads a whole number, which XML and some JSON spell as a string, and a search engine as {"value":N}.
func (f field) number() (n int, ok bool) {
	value := f.value
	if value.IsObject() && value.Get("relation").Exists() {
		value = value.Get("value")
	}
	if value.Type == gjson.JSON {
		return 0, false
	}
	n, err := strconv.Atoi(jsonx.Text(value))
	return n, err == nil && n >= 0
}

func (f field) flag() (isTrue, ok bool) {
	if f.value.Type == gjson.String {
		return f.value.Str == "true", f.value.Str == "true" || f.value.Str == "false"
	}
	return f.value.Bool(), f.value.IsBool()
}

var headerPrefix = regexp.MustCompile(`^(?:x-)?(?:\w\w-|pagination-)?`)

func (p *Page) readHeaders() {
	for _, key := range slices.Sorted(maps.Keys(p.Header)) {
		lower, text := strings.ToLower(key), p.Header.Get(key)
		name := plain(headerPrefix.ReplaceAllString(lower, ""))
		if lower == "content-range" && !strings.HasPrefix(text, "bytes") {
			name, text = "total", text[strings.LastIndexByte(text, '/')+1:]
		}
		f := field{
			meaning: meaningOf(name), path: "$headers[" + jsonx.Quote(lower) + "]",
			key: key, name: name, value: gjson.Parse(jsonx.Quote(text)), isHeader: true,
		}
		if f.fitsRole() && (!f.isVague || f.name == "total") {
			p.signs = append(p.signs, f)
		}
	}
}

// all returns the page's signs that have a role.
func (p *Page) all(r role) []field {
	return slices.DeleteFunc(slices.Clone(p.signs), func(f field) bool { return f.role != r })
}

// wasSent reports whether the page's request had v, or something in it, as an argument.
func (p *Page) wasSent(v gjson.Result) bool {
	if v.IsObject() {
		return slices.ContainsFunc(slices.Collect(v.Values()), p.wasSent)
	}
	return slices.Contains(slices.Concat(slices.Collect(maps.Values(p.Arguments))...), jsonx.Text(v))
}
