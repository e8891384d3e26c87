package listing

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// Merge joins pages into one value: arrays are joined, objects are merged key by
// key, and any other value is the last page's. It works on their text, so
// numbers keep every digit. The notes name what could not be kept whole.
func Merge(pages []*Page) (merged string, notes []string) {
	if pages[0].IsXML {
		pages = withRepeats(pages)
	}
	values, size := make([]version, len(pages)), 0
	for i, p := range pages {
		values[i], size = version{gjson.Parse(p.JSON), i}, size+len(p.JSON)
	}
	m := merger{pages: pages, list: repeatedList(pages)}
	m.out.Grow(size)
	m.value(values, field{})
	if len(m.differing) > 0 {
		notes = append(notes, "These differed between pages, and only the last page's value is shown: "+someOf(m.differing)+".")
	}
	if len(m.clashing) > 0 {
		notes = append(notes, "These are of different types in different pages, so some of their values are left out: "+someOf(m.clashing)+".")
	}
	return m.out.String(), notes
}

func someOf(paths []string) string {
	const maxList = 300
	return content.Abridge(strings.Join(paths, ", "), maxList)
}

// A version is the value that one page has at some path.
type version struct {
	gjson.Result
	page int
}

func allAlike(versions []version) bool {
	const maxRespelled = 64 << 10 // what is larger is a list, and is not worth a copy
	first := versions[0].Raw
	return !slices.ContainsFunc(versions, func(v version) bool {
		return v.Raw != first && (len(v.Raw)+len(first) > maxRespelled || jsonx.Compact(v.Raw) != jsonx.Compact(first))
	})
}

// repeatedList returns the path of the list that is being paged, if every array is the same on all pages. It is joined all the same.
func repeatedList(pages []*Page) string {
	var first []field
	for _, p := range pages {
		filled := keep(p.lists, func(f field) bool { return f.value.IsArray() && hasMembers(f.value) })
		if len(first) == 0 {
			first = filled
		}
		for _, f := range filled {
			if !slices.ContainsFunc(first, func(other field) bool { return other.path == f.path && other.value.Raw == f.value.Raw }) {
				return ""
			}
		}
	}
	list, _ := mainList(first, "")
	return list.path
}

type merger struct {
	pages []*Page
	// list is the path of an array that is joined even if it repeats.
	list                string
	out                 strings.Builder
	differing, clashing []string
}

// value writes the merger of the versions of f. A container outranks null,
// which is how many last pages spell an empty one.
func (m *merger) value(versions []version, f field) {
	at := slices.IndexFunc(versions, func(v version) bool { return hasMembers(v.Result) })
	last := versions[len(versions)-1]
	if at < 0 || len(versions) == 1 || m.isPagingOnly(versions[at], f) {
		m.out.WriteString(last.Raw)
		if at < 0 && m.losesData(versions, f) {
			m.differing = append(m.differing, f.path)
		}
		return
	}
	kind := jsonx.Kind(versions[at].Result)
	clashes := func(v version) bool { return jsonx.Kind(v.Result) != kind && !jsonx.IsEmpty(v.Result) }
	if slices.ContainsFunc(versions, clashes) {
		m.clashing = append(m.clashing, f.path)
	}
	versions = slices.DeleteFunc(versions, func(v version) bool { return jsonx.Kind(v.Result) != kind || !hasMembers(v.Result) })
	switch {
	case kind == jsonx.Object:
		m.object(versions, f.path)
	case f.path != m.list && f.path != "" && allAlike(versions):
		m.out.WriteString(versions[0].Raw)
	default:
		m.array(versions)
	}
}

func hasMembers(v gjson.Result) bool {
	if v.Type != gjson.JSON {
		return false
	}
	inside := strings.TrimLeft(v.Raw[1:], " \t\r\n")
	return !strings.HasPrefix(inside, "]") && !strings.HasPrefix(inside, "}")
}

// isPagingOnly reports whether a container only leads to other pages, so that the last page's is true of the whole.
func (m *merger) isPagingOnly(v version, f field) bool {
	leadsOn := func(sign field) bool { return sign.path == f.path+"[]" }
	return m.isStalePointer(v, f.path) || slices.ContainsFunc(m.pages[v.page].signs, leadsOn)
}

// isStalePointer reports whether v leads to a page that was read. Its name alone does not show that it is a pointer.
func (m *merger) isStalePointer(v version, path string) bool {
	p := m.pages[v.page]
	at := slices.IndexFunc(p.signs, func(f field) bool { return f.path == path && f.role == pointer })
	if at < 0 || v.page == len(m.pages)-1 {
		return false
	}
	f, next := p.signs[at], m.pages[v.page+1]
	isPlainlyNext := strings.HasPrefix(f.name, "next") && (isSure(f) || f.inSection)
	if isPlainlyNext && len(p.lists) > 0 {
		return true
	}
	if link := linkIn(f); link != "" {
		target, err := p.Resolve(link)
		return err == nil && target.String() == next.URL.String()
	}
	return next.wasSent(f.value)
}

// losesData reports whether versions differ, other than as the paging's own values do.
func (m *merger) losesData(versions []version, f field) bool {
	if allAlike(versions) || !slices.ContainsFunc(versions, func(v version) bool { return !jsonx.IsEmpty(v.Result) }) {
		return false
	}
	first := versions[0]
	for path, isPagingOnly := range m.pages[first.page].envelopes {
		if isPagingOnly && isWithin(f.path, path) {
			return false
		}
	}
	_, inEnvelope := m.pages[first.page].envelopes[f.holder]
	isAmount := slices.ContainsFunc(versions, func(v version) bool { return v.Type == gjson.Number && strings.Contains(v.Raw, ".") })
	if inEnvelope && !isAmount && isBookkeeping(f.name) {
		return false
	}
	// Whatever its name, a value is the paging's own if each next request was made from it, or if it echoes its own.
	isUnused := func(v version) bool { return !m.pages[v.page+1].wasSent(v.Result) || m.pages[v.page].wasSent(v.Result) }
	isNoEcho := func(v version) bool { return m.pages[v.page].Arguments.Get(f.key) != jsonx.Text(v.Result) }
	return slices.ContainsFunc(versions[:len(versions)-1], isUnused) && slices.ContainsFunc(versions[1:], isNoEcho)
}

func (m *merger) array(arrays []version) {
	separator := "["
	for _, array := range arrays {
		for item := range array.Values() {
			m.out.WriteString(separator)
			m.out.WriteString(item.Raw)
			separator = ","
		}
	}
	m.out.WriteByte(']')
}

// membersOf returns the keys of objects in the order in which they first come, and the versions of each.
func membersOf(objects []version) (keys []string, members map[string][]version) {
	members = map[string][]version{}
	for _, object := range objects {
		for key, value := range object.All() {
			versions := members[key.Str]
			if versions == nil {
				keys = append(keys, key.Str)
			} else if versions[len(versions)-1].page == object.page {
				versions = versions[:len(versions)-1] // of a key given twice, jq reads the second
			}
			members[key.Str] = append(versions, version{value, object.page})
		}
	}
	return keys, members
}

func (m *merger) object(objects []version, path string) {
	keys, members := membersOf(objects)
	m.out.WriteByte('{')
	separator := ""
	for _, key := range keys {
		versions, f := members[key], field{path: path + jsonx.KeyStep(key), holder: path, key: key, name: plain(key)}
		if m.isStalePointer(versions[len(versions)-1], f.path) {
			continue
		}
		m.out.WriteString(separator + jsonx.Quote(key) + ":")
		m.value(versions, f)
		separator = ","
	}
	m.out.WriteByte('}')
}
