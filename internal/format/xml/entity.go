package xml

import (
	"bytes"
	"encoding/xml"
	"html"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// maxEntityGrowth is how much entities may add to a document.
const maxEntityGrowth = 16 << 20

var errEntities = fault.Limit.Errorf("its XML entities expand past the limit of %s", content.Size(maxEntityGrowth))

var (
	// entityDeclaration has the value in quotes, or none for an external entity.
	entityDeclaration = lazy.Regexp(`<!ENTITY\s+([^\s%]+)\s+("[^"]*"|'[^']*')?`)
	reference         = lazy.Regexp(`&[^\s&;<>]+;`)
)

// entities returns HTML's entities, and those that doctype defines as plain
// text. The others stay unknown, so that a use of one is reported.
func entities(doctype xml.Directive, data []byte) (map[string]string, error) {
	e := expander{values: maps.Clone(xml.HTMLEntity), room: maxEntityGrowth}
	declared := map[string]bool{}
	for _, match := range entityDeclaration.Get().FindAllStringSubmatch(string(doctype), -1) {
		name, quoted := match[1], match[2]
		if declared[name] { // the first declaration binds
			continue
		}
		declared[name] = true
		delete(e.values, name)
		if quoted != "" && !strings.Contains(quoted, "<") {
			e.define(name, quoted[1:len(quoted)-1])
		}
	}
	// Package xml expands a whole run of text at once, so the uses are counted first.
	for rest := data; len(declared) > 0 && e.room >= 0; {
		at := reference.Get().FindIndex(rest)
		if at == nil {
			break
		}
		e.room -= len(e.values[string(rest[at[0]+1:at[1]-1])])
		rest = rest[at[1]:]
	}
	if e.room < 0 {
		return nil, errEntities
	}
	return e.values, nil
}

// An expander defines entities in terms of earlier ones, while it has room.
type expander struct {
	values map[string]string
	room   int
}

func (e *expander) define(name, text string) {
	isKnown := true
	value := reference.Get().ReplaceAllStringFunc(text, func(ref string) string {
		value, ok := e.values[ref[1:len(ref)-1]]
		if !ok {
			value = html.UnescapeString(ref)
			isKnown = isKnown && value != ref
		}
		e.room -= len(value)
		if e.room < 0 {
			return ""
		}
		return value
	})
	if isKnown {
		e.values[name] = value
	}
}

// withoutForbidden replaces the characters that XML 1.0 forbids, and references to them.
func withoutForbidden(data []byte) []byte {
	isForbidden := func(r rune) bool {
		isControl := r < ' ' && !strings.ContainsRune(blanks, r)
		return isControl || r == '\uFFFE' || r == '\uFFFF'
	}
	data = reference.Get().ReplaceAllFunc(data, func(ref []byte) []byte {
		if ref[1] == '#' && strings.ContainsFunc(html.UnescapeString(string(ref)), isForbidden) {
			return []byte("\uFFFD")
		}
		return ref
	})
	return bytes.Map(func(r rune) rune {
		if isForbidden(r) {
			return utf8.RuneError
		}
		return r
	}, data)
}
