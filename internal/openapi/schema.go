package openapi

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A schema is a JSON Schema with its $ref and allOf merged in. Nested schemas
// are nodes, each of which holds its own schema once the operation is linked,
// so recursion needs no special form.
type schema struct {
	// kinds is empty for any value, and when there are variants.
	kinds    []string
	variants []*schema
	nullable bool

	title, description string
	// keywords are passed on as written: format, default and the bounds.
	keywords []*node
	enum     []string // JSON values
	readOnly bool
	binary   bool

	properties []property
	required   []string
	// hasProperties tells an object with no fields from one with unknown fields.
	hasProperties bool
	// open and closed record what the schema says of fields that it does not list.
	open, closed bool
	extra        *node // the schema of those fields
	items        *node

	polymorphic bool  // it has a discriminator, so its variants are its children
	err         error // why it cannot be used
	linked      bool  // everything that it reaches is compiled and usable
	about       string
}

// A property is one field of an object.
type property struct {
	name string // as the API spells it
	key  string // as the model is asked for it
	node *node
}

// A form is one single-typed way to satisfy a schema.
type form struct {
	*schema
	kind string
}

// forms returns the ways to satisfy s, null aside. None means any value.
func (s *schema) forms() []form {
	var forms []form
	for _, kind := range s.kinds {
		forms = append(forms, form{s, kind})
	}
	for _, variant := range s.variants {
		if len(variant.kinds) == 0 {
			return nil
		}
		for _, kind := range variant.kinds {
			forms = append(forms, form{variant, kind})
		}
	}
	return forms
}

func (s *schema) is(kind string) bool { return len(s.kinds) == 1 && s.kinds[0] == kind }

// property finds a field by its key, or by its written name.
func (s *schema) property(key string) *property {
	at := slices.IndexFunc(s.properties, func(p property) bool { return p.key == key || p.name == key })
	if at < 0 {
		return nil
	}
	return &s.properties[at]
}

// admitsString reports whether text is a value of s as it stands.
func (s *schema) admitsString(text string) bool {
	forms := s.forms()
	return len(forms) == 0 || slices.ContainsFunc(forms, func(f form) bool {
		return f.kind == jsonx.String &&
			(f.enum == nil || slices.ContainsFunc(f.enum, func(value string) bool { return gjson.Parse(value).String() == text }))
	})
}

// nested returns the nodes of the schemas directly inside s.
func (s *schema) nested() []*node {
	var nodes []*node
	for _, owner := range append([]*schema{s}, s.variants...) {
		nodes = append(nodes, owner.items, owner.extra)
		for _, p := range owner.properties {
			nodes = append(nodes, p.node)
		}
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}

// compiled returns the schema of a linked node. A missing node allows any value.
func (n *node) compiled() *schema {
	if n == nil {
		return &schema{}
	}
	return n.schema
}
