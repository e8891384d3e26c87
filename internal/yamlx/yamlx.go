// Package yamlx reads YAML as JSON text.
package yamlx

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	// MaxNesting is the deepest that values may be nested.
	MaxNesting = 256
	// maxAliasGrowth is how much aliases may add to a file.
	maxAliasGrowth = 16 << 20
)

// ErrTooDeep refuses values nested past [MaxNesting].
var ErrTooDeep = fmt.Errorf("it is nested deeper than the limit of %d levels", MaxNesting)

// ErrAliases refuses a file that its aliases make too large.
var ErrAliases = fmt.Errorf("its YAML aliases expand past the limit of %s", content.Size(maxAliasGrowth))

// ToJSON converts the first document from its syntax tree, which keeps the order of
// keys and the spelling of scalars: NO, 2024-01-01 and 1.10 stay what their author wrote.
func ToJSON(text string) (string, error) {
	var document yaml.Node
	if err := newDecoder(text).Decode(&document); errors.Is(err, io.EOF) {
		return "", errors.New("it is empty")
	} else if err != nil {
		return "", fmt.Errorf("it is neither JSON nor YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	c := newConverter(len(text))
	err := c.value(document.Content[0], 0)
	return string(c.out), err
}

// Documents converts each document as [ToJSON] does, and gives one value a line.
// The notes say what JSON could not keep.
func Documents(text string) (lines string, notes []string, _ error) {
	c, decoder := newConverter(len(text)), newDecoder(text)
	var s survey
	for {
		var n yaml.Node
		if err := decoder.Decode(&n); errors.Is(err, io.EOF) {
			return strings.TrimSuffix(string(c.out), "\n"), s.notes(), nil
		} else if err != nil {
			return "", nil, fmt.Errorf("it is not valid YAML (%s)", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		root := n.Content[0]
		if root.Tag == "!!null" && root.Value == "" {
			continue // a separator with nothing after it
		}
		if err := c.value(root, 0); err != nil {
			return "", nil, err
		}
		if err := s.visit(root); err != nil {
			return "", nil, err
		}
		c.out = append(c.out, '\n')
		s.documents++
	}
}

// newDecoder also takes documents that declare version 1.2, which the parser reads but would refuse.
func newDecoder(text string) *yaml.Decoder {
	return yaml.NewDecoder(strings.NewReader(strings.ReplaceAll("\n"+text, "\n%YAML 1.2", "\n%YAML 1.1")[1:]))
}

type converter struct {
	out    []byte
	merged int // members visited through merge keys, which need not add to out
	limit  int
}

// newConverter allows for quotes and escapes, which can at most triple a text of that size.
func newConverter(size int) *converter { return &converter{limit: 3*size + maxAliasGrowth} }

func (c *converter) check(depth int) error {
	switch {
	case depth > MaxNesting:
		return ErrTooDeep
	case len(c.out)+c.merged > c.limit:
		return ErrAliases
	}
	return nil
}

func (c *converter) value(n *yaml.Node, depth int) error {
	if err := c.check(depth); err != nil {
		return err
	}
	switch n = unaliased(n); n.Kind {
	case yaml.MappingNode:
		c.out = append(c.out, '{')
		if err := c.members(n, map[string]bool{}, depth); err != nil {
			return err
		}
		c.out = append(c.out, '}')
	case yaml.SequenceNode:
		c.out = append(c.out, '[')
		for i, item := range n.Content {
			if i > 0 {
				c.out = append(c.out, ',')
			}
			if err := c.value(item, depth+1); err != nil {
				return err
			}
		}
		c.out = append(c.out, ']')
	default:
		c.scalar(n)
	}
	return nil
}

// members writes a mapping's own members, then those that it merges in with "<<".
func (c *converter) members(mapping *yaml.Node, written map[string]bool, depth int) error {
	var merges []*yaml.Node
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := unaliased(mapping.Content[i]), unaliased(mapping.Content[i+1])
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merges = append(merges, value.Content...)
		case key.Tag == "!!merge":
			merges = append(merges, value)
		case !written[key.Value]:
			if len(written) > 0 {
				c.out = append(c.out, ',')
			}
			written[key.Value] = true
			c.out = append(jsonx.AppendQuote(c.out, key.Value), ':')
			if err := c.value(value, depth+1); err != nil {
				return err
			}
		}
	}
	for _, merge := range merges {
		merge = unaliased(merge)
		c.merged += 1 + len(merge.Content)
		if err := c.check(depth + 1); err != nil {
			return err
		}
		if err := c.members(merge, written, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) scalar(n *yaml.Node) {
	tag := n.ShortTag()
	isLiteral := tag == "!!bool" || tag == "!!int" || tag == "!!float"
	switch {
	case tag == "!!null":
		c.out = append(c.out, "null"...)
	case isLiteral && jsonx.Valid(strings.ToLower(n.Value)):
		c.out = append(c.out, strings.ToLower(n.Value)...)
	default:
		c.out = jsonx.AppendQuote(c.out, n.Value)
	}
}

func unaliased(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
