package yamlx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A survey finds what JSON cannot keep of some documents.
type survey struct {
	documents int
	// These are the first node of each kind.
	repeatedKey, tagged, oddNumber *yaml.Node
}

func (s *survey) visit(n *yaml.Node) error {
	switch {
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		s.tagged = cmp.Or(s.tagged, n)
	case (n.Tag == "!!int" || n.Tag == "!!float") && !jsonx.Valid(n.Value):
		s.oddNumber = cmp.Or(s.oddNumber, n)
	}
	if n.Kind == yaml.MappingNode {
		if err := s.keys(n); err != nil {
			return err
		}
	}
	for _, child := range n.Content {
		if err := s.visit(child); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) keys(mapping *yaml.Node) error {
	seen := map[string]bool{}
	for member := range slices.Chunk(mapping.Content, 2) {
		switch key := unaliased(member[0]); {
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("a key on line %d is a list or a mapping, as {{ in a template is, and JSON has no such key", member[0].Line)
		case key.Tag == "!!merge" && !isMergeable(unaliased(member[1])):
			return fmt.Errorf("<< on line %d merges what is not a mapping", key.Line)
		case key.Tag != "!!merge" && seen[key.Value]:
			s.repeatedKey = cmp.Or(s.repeatedKey, key)
		default:
			seen[key.Value] = true
		}
	}
	return nil
}

func isMergeable(n *yaml.Node) bool {
	isOther := func(n *yaml.Node) bool { return unaliased(n).Kind != yaml.MappingNode }
	return !isOther(n) || n.Kind == yaml.SequenceNode && !slices.ContainsFunc(n.Content, isOther)
}

func (s *survey) notes() []string {
	const maxQuoted = 60
	var notes []string
	note := func(format, text string, line int) {
		if len(text) > maxQuoted {
			text = "…" // a part of a secret could not be masked
		}
		notes = append(notes, fmt.Sprintf(format, text, line))
	}
	switch {
	case s.documents == 0:
		notes = append(notes, "It has no YAML document.")
	case s.documents > 1:
		notes = append(notes, fmt.Sprintf("A filter runs on each of its %d documents; [., inputs] gathers them.", s.documents))
	}
	if n := s.repeatedKey; n != nil {
		note("A repeated key keeps its first value, as %q on line %d does; other programs may take the last.", n.Value, n.Line)
	}
	if n := s.tagged; n != nil {
		note("Tags such as %s on line %d are left out, and their values kept.", n.Tag, n.Line)
	}
	if n := s.oddNumber; n != nil {
		note("Numbers that JSON would spell otherwise, such as %s on line %d, are strings.", n.Value, n.Line)
	}
	return notes
}
