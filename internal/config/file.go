package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

const maxFileBytes = 1 << 20

// A file is the config file, as it is being read.
type file struct {
	path, dir string
	env       Env
	// isOutline passes over the values that name an unset variable.
	isOutline bool
	// variables are those that its placeholders name.
	variables []string
}

// ReadFile returns the content of a config file.
func ReadFile(path string) ([]byte, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %s", path, content.Size(maxFileBytes))
	}
	return data, err
}

// parse returns the file's top level by key. A key is apis or a flag.
func (f *file) parse(text string) (map[string]node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for _, target := range []*yaml.Node{&document, &second} {
		if err := decoder.Decode(target); err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: %s", f.path, explainSyntax(err, text))
		}
	}
	if len(second.Content) > 0 && !f.node(second.Content[0], "").isEmpty() {
		return nil, f.node(&second, "").errorf("a second YAML document starts here; the file may hold only one")
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	f.noteVariables(document.Content[0])

	keys := map[string]node{}
	readers := fields{}
	for _, key := range fileKeys() {
		readers[key] = func(n node) error {
			keys[key] = n
			return nil
		}
	}
	err := f.node(document.Content[0], "").fields(readers)
	return keys, err
}

func fileKeys() []string {
	keys := []string{"apis"}
	for _, s := range settings {
		if s.flag != "" && s != fileSetting {
			keys = append(keys, s.flag)
		}
	}
	return keys
}

// explainSyntax gives the parser's complaint a line, and takes out what may be a secret.
func explainSyntax(err error, text string) string {
	const hint = "; put quotes around a value that starts with * or {, or holds \": \""
	complaint := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, after, isAlias := strings.Cut(complaint, "unknown anchor '"); isAlias {
		name, _, _ := strings.Cut(after, "'")
		before, _, _ := strings.Cut(text, "*"+name)
		return fmt.Sprintf("line %d: this * refers to no YAML anchor%s", strings.Count(before, "\n")+1, hint)
	}
	if !strings.HasPrefix(complaint, "line ") { // the parser leaves out line 1
		complaint = "line 1: " + complaint
	}
	return complaint + "; indent with spaces, and" + hint[1:]
}

func (f *file) noteVariables(n *yaml.Node) {
	// A placeholder that is not closed is reported when its value is read.
	_, _ = expand(f.node(n, "").Value, func(kind, source string) (string, error) {
		if kind == envPlaceholder && !slices.Contains(f.variables, source) {
			f.variables = append(f.variables, source)
		}
		return "", nil
	})
	for _, child := range n.Content {
		f.noteVariables(child)
	}
}

// setFromFile applies a flag that is a key of the file.
func (s *setting) setFromFile(c *Config, n node) error {
	switch {
	case s.emptyCounts && n.isEmpty():
		return nil
	case s.separator == "":
		return s.setFromScalar(c, n)
	case s.needsItem && n.Kind == yaml.SequenceNode && len(n.Content) == 0:
		return n.errorf("the list is empty; give it an item, or leave the key out")
	}
	return n.items(func(item node) error { return s.setFromScalar(c, item) })
}

func (s *setting) setFromScalar(c *Config, n node) error {
	value, err := n.template()
	if err == nil && s.applySecret == nil {
		value.Text, err = n.text()
	}
	if err != nil {
		return err
	}
	for _, value.Text = range s.split([]string{value.Text}) {
		if s.isPath && !IsURL(value.Text) {
			value.Text = resolvePath(value.Dir, value.Text)
		}
		if err := s.set(c, value); err != nil {
			return n.errorf("%w", err)
		}
	}
	return nil
}

// resolvePath reads a path as the file in dir means it. Without a dir, a shell has read it already.
func resolvePath(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	if rest, isInHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); isInHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Join(dir, path)
}
