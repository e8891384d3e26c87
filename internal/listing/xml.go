package listing

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// repeats has the paths of the XML elements that occur more than once. Only such an
// element is an array, so a page with one item differs in shape from the others.
type repeats map[string]bool

// Uniform returns the last of pages with the shape of the first, so that a filter which fits one fits the other.
func Uniform(pages []*Page) string {
	last := pages[len(pages)-1]
	if !last.IsXML || len(pages) == 1 {
		return last.JSON
	}
	found := repeats{}
	found.addArrays(gjson.Parse(pages[0].JSON), "")
	return found.applied(gjson.Parse(last.JSON), "")
}

// withRepeats returns pages in which an element is an array if it would be one in a single document.
func withRepeats(pages []*Page) []*Page {
	found, roots := repeats{}, make([]version, len(pages))
	for i, p := range pages {
		roots[i] = version{gjson.Parse(p.JSON), i}
		found.addArrays(roots[i].Result, "")
	}
	found.addLoneItems(roots, "", 0)
	shaped := make([]*Page, len(pages))
	for i, p := range pages {
		r := p.Response
		r.JSON = found.applied(roots[i].Result, "")
		shaped[i] = Read(r)
	}
	return shaped
}

func (r repeats) addArrays(v gjson.Result, path string) {
	if v.Type != gjson.JSON {
		return
	}
	for key, inner := range v.All() {
		if v.IsArray() {
			r[path] = true
			r.addArrays(inner, path)
		} else if inner.Type == gjson.JSON {
			r.addArrays(inner, path+"/"+key.Str)
		}
	}
}

// addLoneItems finds a list of which each page has one item: an element below the root that
// says nothing of pages and whose texts differ between them, or else such a text itself.
func (r repeats) addLoneItems(elements []version, path string, depth int) {
	elements = slices.DeleteFunc(slices.Clone(elements), func(v version) bool { return !v.IsObject() })
	keys, members := membersOf(elements)
	var ownTexts []string
	var speaksOfPages, holdsItems, holdsElements bool
	for _, key := range keys {
		versions, name := members[key], plain(key)
		isText := versions[0].Type == gjson.String && !r[path+"/"+key]
		if isText && !allAlike(versions) && !isBookkeeping(name) {
			ownTexts = append(ownTexts, key)
		}
		m := meaningOf(name)
		speaksOfPages = speaksOfPages || m.role != noRole && !m.isVague
		holdsItems = holdsItems || versions[0].IsArray() && versions[0].Get("0").IsObject()
		holdsElements = holdsElements || !isText && !isSection(name)
	}
	isEnvelope := depth <= 1 || speaksOfPages || holdsItems
	switch {
	case !isEnvelope && len(ownTexts) > 0:
		r[path] = true
		return
	case !holdsElements:
		for _, key := range ownTexts {
			r[path+"/"+key] = true
		}
	}
	for _, key := range keys {
		if inner := path + "/" + key; !r[inner] && !isSection(plain(key)) {
			r.addLoneItems(members[key], inner, depth+1)
		}
	}
}

// applied returns v, which lies at path, with each element that repeats as an array.
func (r repeats) applied(v gjson.Result, path string) string {
	if !v.IsObject() {
		return v.Raw
	}
	var members jsonx.Members
	for key, value := range v.All() {
		inner := path + "/" + key.Str
		if !r[inner] {
			members.Add(key.Str, r.applied(value, inner))
			continue
		}
		var items []string
		for _, item := range value.Array() {
			items = append(items, r.applied(item, inner))
		}
		members.Add(key.Str, "["+strings.Join(items, ",")+"]")
	}
	return members.Object()
}
