package openapi

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

const (
	maxToolName = 56
	maxKey      = 64

	keyPunctuation = "_.-"
)

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// toolName gives op the name that xmcp gave it, which allowlists depend on.
func (op *Operation) toolName() string {
	id, _, _ := strings.Cut(op.ID, "__")
	name := slug(id)
	if name == "" {
		name = cmp.Or(slug(op.written.text("summary")), slug(op.Method+"_"+op.Path), "operation")
	}
	return content.Cut(name, maxToolName)
}

func slug(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case isAlphanumeric(r):
			return r
		case strings.ContainsRune(keyPunctuation, r) || unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, text)
	return strings.Join(strings.Fields(text), "_")
}

// snakeCase names a whole body after its schema's title.
func snakeCase(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !isAlphanumeric(r) }), "_")
}

func isForbiddenInKey(r rune) bool {
	return !isAlphanumeric(r) && !strings.ContainsRune(keyPunctuation, r)
}

// portableKeys returns, for each name, a distinct key that every MCP host
// accepts. A name that is already such a key is never displaced by a renamed one.
func portableKeys(names []string) []string {
	keys, taken := make([]string, len(names)), make(nameSet, len(names))
	for i, name := range names {
		isPortable := name != "" && len(name) <= maxKey && !strings.ContainsFunc(name, isForbiddenInKey)
		if isPortable && taken[name] == 0 {
			keys[i] = taken.claim(name)
		}
	}
	const suffixRoom = 6
	for i, name := range names {
		if keys[i] == "" {
			key := strings.Join(strings.FieldsFunc(name, isForbiddenInKey), "_")
			keys[i] = taken.claim(content.Cut(cmp.Or(key, "field"), maxKey-suffixRoom))
		}
	}
	return keys
}

// A nameSet hands out distinct names. It maps each to the last number tried with it.
type nameSet map[string]int

// claim returns name, or if that is taken, name_2, name_3 and so on.
func (s nameSet) claim(name string) string {
	claimed := name
	for s[claimed] > 0 {
		s[name]++
		claimed = name + "_" + strconv.Itoa(s[name])
	}
	s[claimed] = 1
	return claimed
}
