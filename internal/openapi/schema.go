package openapi

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A schema is a JSON Schema with its $ref and allOf merged in. Nested schemas
// are nodes, each of which is compiled apart from its owner, so recursion needs
// no special form. It may admit more than its source does, but never less.
type schema struct {
	// kinds is empty for any value, and when there are variants.
	kinds    []string
	variants []*schema
	nullable bool

	title, description string
	// keywords are passed on as written: format, default and the bounds.
	keywords            []*node
	enum                []string // JSON values
	readOnly, writeOnly bool
	binary              bool

	properties []property
	required   []string
	// mentioned are the fields that some variant requires, listed or not.
	mentioned []string
	// hasProperties tells an object with no fields from one with unknown fields.
	hasProperties bool
	// open and closed record what the schema says of fields that it does not list.
	open, closed bool
	extra        *node // the schema of those fields
	items        *node

	// polymorphic says that children which are not known here may add fields.
	polymorphic bool
	// abridged says that it has variants which were not kept.
	abridged bool
	// unchecked says that values of other kinds are valid too.
	unchecked bool

	absent string // a $ref to another file, of a document that is read alone
	err    error  // why it cannot be used
	// unfinished says that it is being compiled, and was reached again through its own variants.
	unfinished bool
	linked     bool // everything that it reaches is compiled and usable
}

// A property is one field of an object.
type property struct {
	name string // as the API spells it
	key  string // as the model is asked for it
	node *node
	// others are its further definitions, where variants differ on it.
	others []*node
	// unchecked says that some variant does not list it, and so allows any value.
	unchecked bool
	schema    *schema // set by [compiler.field]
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
		for _, kind := range variant.kinds {
			forms = append(forms, form{variant, kind})
		}
	}
	return forms
}

func isScalar(kind string) bool { return kind != jsonx.Object && kind != jsonx.Array }

func (s *schema) is(kind string) bool { return len(s.kinds) == 1 && s.kinds[0] == kind }

// mayBe reports whether one of s's forms has the given kind.
func (s *schema) mayBe(kind string) bool {
	return slices.ContainsFunc(s.forms(), func(f form) bool { return f.kind == kind })
}

// admits is [schema.mayBe] that also holds for a schema of any value.
func (s *schema) admits(kind string) bool { return len(s.forms()) == 0 || s.mayBe(kind) }

// hasOtherThanObjects reports whether s names a kind, and is not just an object.
func (s *schema) hasOtherThanObjects() bool { return len(s.kinds) > 0 && !s.is(jsonx.Object) }

// held returns the schema of what f holds, if it is an array or a map.
func (f form) held() *node {
	switch {
	case f.kind == jsonx.Array:
		return f.items
	case f.kind == jsonx.Object && len(f.properties) == 0:
		return f.extra
	}
	return nil
}

// property finds a field by its key, or by its written name.
func (s *schema) property(key string) *property {
	at := slices.IndexFunc(s.properties, func(p property) bool { return p.key == key || p.name == key })
	if at < 0 {
		return nil
	}
	return &s.properties[at]
}

// takesUnlisted reports whether s gives reason to expect a field that it does not list.
func (s *schema) takesUnlisted(name string) bool {
	mayHaveAny := s.open || s.polymorphic || s.abridged
	return mayHaveAny || slices.Contains(s.required, name) || slices.Contains(s.mentioned, name)
}

// admitsString reports whether text is a value of s as it stands.
func (s *schema) admitsString(text string) bool {
	forms := s.forms()
	return len(forms) == 0 || slices.ContainsFunc(forms, func(f form) bool {
		isListed := slices.ContainsFunc(f.enum, func(value string) bool { return gjson.Parse(value).String() == text })
		return f.kind == jsonx.String && (f.enum == nil || isListed)
	})
}

// compiled returns the schema of a linked node. A missing node allows any value.
func (n *node) compiled() *schema {
	if n == nil {
		return &schema{}
	}
	return n.schema
}
