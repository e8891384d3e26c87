// Package yaml recognises YAML, and gives it to jq.
package yaml

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/yamlx"
)

// Format gives jq one value for each document.
var Format = &format.Format{Name: "YAML", Textual: true, Is: is, JSON: documents}

func documents(src format.Source, _ format.Options) (*document.Document, error) {
	lines, notes, err := yamlx.Documents(string(src.Data))
	if errors.Is(err, yamlx.ErrTooDeep) || errors.Is(err, yamlx.ErrAliases) {
		return nil, fault.Limit.Assume(err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; find still reads it as text", err)
	}
	return &document.Document{Text: lines, Notes: notes}, nil
}

func is(src format.Source) bool {
	const headBytes = 16 << 10
	mediaType, ext := string(src.Type), src.Ext()
	for _, name := range []string{"yaml", "yml"} {
		if strings.HasSuffix(mediaType, name) || ext == "."+name {
			return true
		}
	}
	head := string(src.Head(headBytes))
	return strings.HasPrefix(head, "%YAML ") || !src.IsProse() && isNestedMapping(head)
}

// isNestedMapping reports whether text is plainly YAML, which most prose also
// is by the grammar: only keys stand at its margin, each once, and one has keys under it.
func isNestedMapping(text string) bool {
	var nested, opened bool
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		key, value, isMember := cutKey(bare)
		switch {
		case bare == "" || bare[0] == '#' || !strings.HasSuffix(line, "\n"):
		case bare == "---":
			if len(seen) > 0 && strings.HasPrefix(text, "---") {
				nested = false // it may have been the front matter of Markdown
			}
			clear(seen)
		case line[0] == ' ' || len(seen) > 0 && strings.HasPrefix(line, "- "):
			nested, opened = nested || opened && isMember, false
		case !isMember || seen[key]:
			return false
		default:
			seen[key], opened = true, value == ""
		}
	}
	return nested
}

// cutKey splits a line whose key is one word that starts in lower case, as sentences do not.
func cutKey(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line+" ", ": ")
	startsLower := key != "" && 'a' <= key[0] && key[0] <= 'z'
	return key, value, ok && startsLower && !strings.Contains(key, " ")
}
