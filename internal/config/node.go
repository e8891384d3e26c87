package config

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A node is a value in the config file. Its errors give its line and its key.
type node struct {
	*yaml.Node
	file *file
	// key is the way to it, as in apis.github.auth.
	key string
}

func (f *file) node(n *yaml.Node, key string) node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	// To YAML, a placeholder without quotes is a mapping of one key to nothing.
	hasOneKey := n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && len(n.Content) == 2
	if hasOneKey && n.Content[1].Value == "" && placeholderKey.MatchString(n.Content[0].Value) {
		n = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: "{" + n.Content[0].Value + "}", Line: n.Line}
	}
	return node{n, f, key}
}

// placeholderKey also matches the misspelling with a colon, so that it gets its advice.
var placeholderKey = lazy.Regexp(`^(env|file)[.:]`)

func (n node) source() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: line %d: %s", n.file.path, n.Line, n.key), ": ")
}

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.source(), fmt.Errorf(format, args...))
}

// blame puts err, which may be nil, at n.
func (n node) blame(err error) error {
	if err == nil {
		return nil
	}
	return n.errorf("%w", err)
}

func (n node) isEmpty() bool {
	return n.Kind == yaml.ScalarNode && (n.ShortTag() == "!!null" || strings.TrimSpace(n.Value) == "")
}

// excuse drops the error of an unset variable, if the file is read in outline.
func (n node) excuse(err error) error {
	if n.file.isOutline && errors.Is(err, errUnset) {
		return nil
	}
	return err
}

// template returns a single value as it is written: 007 and no are text.
func (n node) template() (Template, error) {
	template, err := n.word()
	if err != nil {
		return Template{}, err
	}
	return template, n.blame(CheckSpelling(template.Text))
}

// word is template for a command's argument, which may be meant for a shell.
func (n node) word() (Template, error) {
	switch {
	case n.Kind != yaml.ScalarNode:
		return Template{}, n.errorf("it takes a single value")
	case n.isEmpty():
		return Template{}, n.errorf("it has no value")
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		return Template{}, n.errorf("put quotes around a value that starts with !")
	}
	return Template{Text: strings.TrimSpace(n.Value), Source: n.source(), Dir: n.file.dir}, nil
}

// text returns a single value that is no secret, with its placeholders filled in.
func (n node) text() (string, error) {
	template, err := n.template()
	if err != nil {
		return "", err
	}
	value, _, err := template.Expand(n.file.env)
	return value, err
}

// items visits a list. A single value is a list of one.
func (n node) items(visit func(node) error) error {
	if n.Kind != yaml.SequenceNode {
		return n.excuse(visit(n))
	}
	for _, item := range n.Content {
		if err := n.excuse(visit(n.file.node(item, n.key))); err != nil {
			return err
		}
	}
	return nil
}

// plainKey is as much of a key as is safe to quote: a slip such as token:abc makes a key of a secret.
var plainKey = lazy.Regexp(`^[\w.<-]{0,32}`)

// members visits a mapping in order. Each name stands at the line of its key.
func (n node) members(visit func(name, value node) error) error {
	if n.isEmpty() {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		return n.errorf("it takes keys with values, as in \"key: value\"")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		name := n.file.node(pair[0], "")
		name.key = strings.TrimPrefix(n.key+"."+plainKey.Get().FindString(name.Value), ".")
		if seen[name.Value] {
			return name.errorf("the key is there twice")
		}
		seen[name.Value] = true
		if err := n.excuse(visit(name, n.file.node(pair[1], name.key))); err != nil {
			return err
		}
	}
	return nil
}

// fields has a reader for each key that a mapping may have.
type fields map[string]func(node) error

func (n node) fields(readers fields) error {
	return n.members(func(name, value node) error {
		read := readers[name.Value]
		if read == nil {
			return name.errorf("unknown key; the keys here are %s", strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
		}
		return read(value)
	})
}

// has returns those of keys that a mapping has.
func (n node) has(keys ...string) []string {
	var present []string
	for pair := range slices.Chunk(n.Content, 2) {
		if key := n.file.node(pair[0], "").Value; slices.Contains(keys, key) {
			present = append(present, key)
		}
	}
	return present
}

func (n node) lacks(keys ...string) bool { return n.has(keys...) == nil }

// parsed returns a reader that gives a single value to parse.
func parsed(parse func(text string) error) func(node) error {
	return func(n node) error {
		text, err := n.text()
		if err != nil {
			return err
		}
		return n.blame(parse(text))
	}
}

func listOf(read func(node) error) func(node) error {
	return func(n node) error { return n.items(read) }
}

func intoTemplate(target *Template) func(node) error {
	return func(n node) (err error) {
		*target, err = n.template()
		return err
	}
}

func intoText(target *string) func(node) error {
	return func(n node) (err error) {
		*target, err = n.text()
		return err
	}
}

func intoURL(target **url.URL) func(node) error {
	return parsed(func(text string) error { return readURL(target, text) })
}
