package onboard

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

const (
	apisKey   = "apis"
	usualStep = "  "
)

var errLayout = errors.New("it is laid out in a way that cannot be added to safely; run fetchmcp check with --config, or add the API by hand")

// nothing matches the ways to write a value that is empty.
var nothing = lazy.Regexp(`^(?i:\{\s*\}|\[\s*\]|~|null|""|''|)`)

// splice returns a config file's text with e as its last API, or in the place of the one with
// its name. It edits the text, since an encoder would lose the layout, and then proves the result.
func splice(text string, e *Entry, mayReplace bool) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return "", errors.New("it is not YAML; fetchmcp check with --config says where") // the parser may quote a secret
	}
	root := &yaml.Node{Column: 1}
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		root = document.Content[0]
	}
	apis := member(root, apisKey)
	if apis != nil && member(apis.value, e.Name) != nil && !mayReplace {
		return "", fmt.Errorf("it has an API named %s already; choose another name, or add --replace", e.Name)
	}

	var draft string
	switch {
	case apis == nil && isFlow(root):
		before, after := cutAt(text, root)
		rest := strings.TrimPrefix(after, "{")
		if len(root.Content) > 0 {
			rest = ", " + rest
		}
		draft = before + "{" + jsonx.Quote(apisKey) + ": {" + e.inline() + "}" + rest
	case apis == nil:
		draft = putAtEnd(text, e, strings.Repeat(" ", root.Column-1))
	case len(apis.value.Content) == 0 && isFlow(root):
		before, after := cutAt(text, apis.value)
		draft = before + "{" + e.inline() + "}" + nothing.Get().ReplaceAllString(after, "")
	case len(apis.value.Content) == 0:
		before, after := cutAt(text, apis.value)
		draft = putUnder(strings.TrimRight(before, " ")+nothing.Get().ReplaceAllString(after, ""), apis, e)
	case isFlow(apis.value):
		return putInBraces(text, apis.value, e)
	default:
		draft = putUnder(text, apis, e)
	}
	if !addsOnly(text, draft, e) {
		return "", errLayout
	}
	return draft, nil
}

// A pair is a key of a mapping, and its value.
type pair struct{ key, value *yaml.Node }

// member returns nil if mapping has no such key.
func member(mapping *yaml.Node, key string) *pair {
	for nodes := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && nodes[0].Value == key {
			return &pair{nodes[0], nodes[1]}
		}
	}
	return nil
}

// isFlow reports whether n is a mapping in braces, as in JSON.
func isFlow(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 }

// cutAt divides text where n starts.
func cutAt(text string, n *yaml.Node) (before, after string) {
	line, column := 1, 1
	for i, r := range text {
		if line == n.Line && column == n.Column {
			return text[:i], text[i:]
		}
		column++
		if r == '\n' {
			line, column = line+1, 1
		}
	}
	return text, ""
}

// putInBraces tries each closing brace as the end of the last API, or of the
// one that e replaces, since the parser does not say where a value ends.
func putInBraces(text string, apis *yaml.Node, e *Entry) (string, error) {
	const maxBraces = 200
	old := member(apis, e.Name)
	last := &pair{key: apis.Content[len(apis.Content)-2]}
	before, after := cutAt(text, cmp.Or(old, last).key)
	end := 0
	for _, piece := range strings.SplitAfterN(after, "}", maxBraces) {
		end += len(piece)
		draft := before + e.inline() + after[end:]
		if old == nil {
			draft = before + after[:end] + ", " + e.inline() + after[end:]
		}
		if addsOnly(text, draft, e) {
			return draft, nil
		}
	}
	return "", errLayout
}

// documentMarker is a line that ends a YAML document.
var documentMarker = lazy.Regexp(`^(---|\.\.\.)\s*$`)

// putAtEnd adds the key apis, with e under it.
func putAtEnd(text string, e *Entry, margin string) string {
	lines := slices.Collect(strings.Lines(text))
	end := len(lines)
	if end > 1 && documentMarker.MatchString(lines[end-1]) {
		end--
	}
	return replaceLines(lines, end, end, append([]string{margin + apisKey + ":"}, e.lines(margin+usualStep, usualStep)...))
}

// putUnder indents e as the other APIs are.
func putUnder(text string, apis *pair, e *Entry) string {
	lines := slices.Collect(strings.Lines(text))
	margin, step := strings.Repeat(" ", apis.key.Column-1), usualStep
	if len(apis.value.Content) > 0 {
		step = strings.Repeat(" ", max(apis.value.Content[0].Column-apis.key.Column, 1))
	}
	added := e.lines(margin+step, step)
	if old := member(apis.value, e.Name); old != nil && old.key.Line <= len(lines) {
		return replaceLines(lines, old.key.Line-1, endOf(old.key, lines), added)
	}
	end := endOf(apis.key, lines)
	return replaceLines(lines, end, end, added)
}

// replaceLines puts added in the place of lines[from:to], with the line ends of the lines before it.
func replaceLines(lines []string, from, to int, added []string) string {
	before, newline := strings.Join(lines[:from], ""), "\n"
	if strings.Contains(before, "\r\n") {
		newline = "\r\n"
	}
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += newline
	}
	return before + strings.Join(added, newline) + newline + strings.Join(lines[to:], "")
}

// endOf returns the number of the last line of a key's value. A comment that
// is indented no further than the key belongs to what follows.
func endOf(key *yaml.Node, lines []string) int {
	end := min(key.Line, len(lines))
	for i := end; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		switch isIndented := len(lines[i])-len(content) >= key.Column; {
		case strings.TrimSpace(content) == "":
		case isIndented:
			end = i + 1
		case !strings.HasPrefix(content, "#"):
			return end
		}
	}
	return end
}

// addsOnly reports whether after says what before does, and e besides.
func addsOnly(before, after string, e *Entry) bool {
	wantAPIs, wantRest, beforeErr := meaningOf(before)
	gotAPIs, gotRest, afterErr := meaningOf(after)
	if errors.Join(beforeErr, afterErr, yaml.Unmarshal([]byte("{"+e.inline()+"}"), &wantAPIs)) != nil {
		return false
	}
	return reflect.DeepEqual(wantAPIs, gotAPIs) && reflect.DeepEqual(wantRest, gotRest)
}

// meaningOf returns a config file's APIs, and its other settings.
func meaningOf(text string) (apis, rest map[string]any, err error) {
	var file struct {
		APIs yaml.Node      `yaml:"apis"`
		Rest map[string]any `yaml:",inline"`
	}
	if err = yaml.Unmarshal([]byte(text), &file); err == nil && file.APIs.Kind == yaml.MappingNode {
		err = file.APIs.Decode(&apis)
	}
	return apis, file.Rest, err
}
