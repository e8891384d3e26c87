package onboard

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	apisKey   = "apis"
	usualStep = "  "
)

// splice returns a config file's text with e as its last API, or in the place of
// the one with its name. It edits lines, since an encoder would lose the layout.
func splice(text string, e *Entry, mayReplace bool) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return "", errors.New("it is not YAML; fetchmcp check says where") // the parser may quote a secret
	}
	root := &yaml.Node{Column: 1}
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		root = document.Content[0]
	}
	apis := member(root, apisKey)
	if isInline(root) || apis != nil && isInline(apis.value) {
		return spliceInline(&document, apis, e, mayReplace)
	}

	var lines []string
	if strings.TrimSpace(text) != "" {
		lines = strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	}
	margin := strings.Repeat(" ", root.Column-1)
	switch {
	case apis == nil:
		lines = slices.Concat(lines, []string{margin + apisKey + ":"}, e.lines(margin+usualStep, usualStep))
	case member(apis.value, e.Name) != nil && !mayReplace:
		return "", fmt.Errorf("it has an API named %s already; choose another name, or add --replace", e.Name)
	default:
		lines = putUnder(apis, e, margin, lines)
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	spliced := strings.Join(lines, newline) + newline
	return spliced, checkSplice(text, spliced, e)
}

// putUnder indents e as the other APIs are.
func putUnder(apis *pair, e *Entry, margin string, lines []string) []string {
	step := usualStep
	if len(apis.value.Content) > 0 {
		step = strings.Repeat(" ", max(apis.value.Content[0].Column-apis.key.Column, 1))
	}
	added := e.lines(margin+step, step)
	if old := member(apis.value, e.Name); old != nil && old.key.Line <= len(lines) {
		return slices.Replace(lines, old.key.Line-1, endOf(old.key, lines), added...)
	}
	return slices.Insert(lines, endOf(apis.key, lines), added...)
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

// isInline reports whether n is written as JSON is, or as a word for nothing.
func isInline(n *yaml.Node) bool {
	isWrittenNull := n.ShortTag() == "!!null" && n.Value != ""
	return n.Style&yaml.FlowStyle != 0 || isWrittenNull
}

// spliceInline first gives each key of the file, and each API, a line of its own.
func spliceInline(document *yaml.Node, apis *pair, e *Entry, mayReplace bool) (string, error) {
	root := document.Content[0]
	root.Style = 0
	if len(root.Content) == 0 {
		*root = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", HeadComment: root.HeadComment, FootComment: root.LineComment}
	}
	if apis != nil {
		apis.key.LineComment += apis.value.LineComment
		apis.value.Style, apis.value.LineComment = 0, ""
		if len(apis.value.Content) == 0 {
			*apis.value = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(len(usualStep))
	if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
		return "", err
	}
	return splice(text.String(), e, mayReplace)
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

// checkSplice makes sure that after says what before does, and e besides.
func checkSplice(before, after string, e *Entry) error {
	type settings struct {
		APIs map[string]any `yaml:"apis"`
		Rest map[string]any `yaml:",inline"`
	}
	want, got := settings{APIs: map[string]any{}}, settings{}
	entry := strings.Join(e.lines("", usualStep), "\n")
	err := errors.Join(yaml.Unmarshal([]byte(before), &want), yaml.Unmarshal([]byte(entry), &want.APIs), yaml.Unmarshal([]byte(after), &got))
	if err != nil || !reflect.DeepEqual(want, got) {
		return errors.New("it is laid out in a way that cannot be added to safely; run fetchmcp check on it, or add the API by hand")
	}
	return nil
}
