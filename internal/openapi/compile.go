package openapi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	// maxVariants is the number of alternatives past which only their kinds are kept.
	maxVariants = 32
	// maxMerged bounds the fields that allOf and oneOf copy, over a whole document.
	maxMerged = 2_000_000
)

var errExpansion = fmt.Errorf("its schemas expand past the limit of %d merged fields", maxMerged)

// A compiler turns nodes into schemas, each one once.
type compiler struct {
	files  *loader
	merged int
}

// link compiles n and all that it reaches, so that later readers change nothing.
func (c *compiler) link(n *node) (*schema, error) {
	if n == nil {
		return &schema{}, nil
	}
	var reached []*schema
	for pending := []*node{n}; len(pending) > 0; {
		s := c.compile(pending[len(pending)-1], 0)
		pending = pending[:len(pending)-1]
		if s.err != nil {
			for _, unfinished := range reached {
				unfinished.linked = false
			}
			return nil, s.err
		}
		if !s.linked {
			s.linked = true
			reached, pending = append(reached, s), append(pending, s.nested()...)
		}
	}
	return n.schema, nil
}

// compile returns n's schema. Asked again while it is at work on n, it returns
// what it has so far: a parent may list as variants the children that extend it.
func (c *compiler) compile(n *node, depth int) *schema {
	if n.schema != nil {
		return n.schema
	}
	s := &schema{}
	n.schema = s
	if depth > maxRefHops {
		s.err = fmt.Errorf("its schemas chain more than %d $ref, allOf or oneOf", maxRefHops)
		return s
	}
	if reference := n.text("$ref"); reference != "" {
		target, err := c.files.target(n.file, reference)
		if s.err = err; err != nil {
			return s
		}
		if len(n.members()) == 1 {
			n.schema = c.compile(target, depth+1)
			return n.schema
		}
		c.merge(s, c.compile(target, depth+1))
	}
	own := ownKeywords(n)
	c.merge(s, own)
	for _, part := range n.get("allOf").members() {
		c.merge(s, c.compile(part, depth+1))
	}
	s.description = cmp.Or(own.description, s.description)
	s.title, s.polymorphic = cmp.Or(own.title, s.title), own.polymorphic
	var variants []*schema
	for _, variant := range slices.Concat(n.get("oneOf").members(), n.get("anyOf").members()) {
		variants = append(variants, c.compile(variant, depth+1))
	}
	c.settleVariants(s, slices.Concat(s.variants, variants))
	s.finish()
	return s
}

// ownKeywords reads what n says by itself.
func ownKeywords(n *node) *schema {
	s := &schema{}
	for _, member := range n.members() {
		switch member.key {
		case "type":
			s.addKinds(n.texts("type"))
		case "title":
			s.title = member.scalar()
		case "description":
			s.description = member.scalar()
		case "nullable", "x-nullable":
			s.nullable = s.nullable || member.raw == "true"
		case "readOnly":
			s.readOnly = member.raw == "true"
		case "discriminator":
			s.polymorphic = true
		case "const":
			s.enum = []string{member.raw}
		case "enum":
			for _, value := range member.members() {
				s.enum = append(s.enum, value.raw)
			}
		case "format", "default", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems":
			s.keywords = append(s.keywords, member)
		case "required":
			if member.isArray() {
				s.required = n.texts("required")
			}
		case "properties":
			s.hasProperties = true
			for _, field := range member.members() {
				s.properties = append(s.properties, property{name: field.key, node: field})
			}
		case "additionalProperties":
			s.closed, s.open = member.raw == "false", member.raw != "false"
			if member.isObject() {
				s.extra = member
			}
		case "items":
			if member.isObject() && n.get("prefixItems") == nil {
				s.items = member
			}
		}
	}
	s.binary = s.binary || n.text("format") == "binary" ||
		n.get("contentMediaType") != nil && n.get("contentEncoding") == nil && !isTextual(n.text("contentMediaType"))
	return s
}

func (s *schema) addKinds(types []string) {
	for _, kind := range types {
		switch kind {
		case jsonx.Null:
			s.nullable = true
		case "file": // Swagger 2.0
			s.kinds, s.binary = append(s.kinds, jsonx.String), true
		case jsonx.String, jsonx.Number, jsonx.Integer, jsonx.Boolean, jsonx.Object, jsonx.Array:
			if !slices.Contains(s.kinds, kind) {
				s.kinds = append(s.kinds, kind)
			}
		}
	}
}

// merge adds to s what part says. Where they differ, the later part wins.
func (c *compiler) merge(s, part *schema) {
	s.err = cmp.Or(s.err, part.err)
	s.title, s.description = cmp.Or(s.title, part.title), cmp.Or(part.description, s.description)
	s.items, s.extra = cmp.Or(part.items, s.items), cmp.Or(part.extra, s.extra)
	s.nullable, s.readOnly, s.binary = s.nullable || part.nullable, s.readOnly || part.readOnly, s.binary || part.binary
	s.open, s.closed = s.open || part.open, s.closed || part.closed
	s.hasProperties = s.hasProperties || part.hasProperties
	if part.kinds != nil {
		s.kinds = part.kinds
	}
	if part.enum != nil {
		s.enum = part.enum
	}
	if part.variants != nil && !part.polymorphic {
		s.variants = part.variants
	}
	for _, keyword := range part.keywords {
		s.keywords = append(slices.DeleteFunc(s.keywords, func(k *node) bool { return k.key == keyword.key }), keyword)
	}
	s.required = slices.Concat(s.required, part.required)
	slices.Sort(s.required)
	s.required = slices.Compact(s.required)
	c.addProperties(s, part.properties, definesShape)
}

// definesShape reports whether a repeated field is defined anew, rather than annotated.
func definesShape(n *node) bool {
	return n.get("type") != nil || n.get("$ref") != nil || n.get("readOnly") != nil
}

// addProperties appends the fields that s lacks. One that it has is replaced if replaces says so.
func (c *compiler) addProperties(s *schema, added []property, replaces func(*node) bool) {
	if len(added) == 0 {
		return
	}
	if c.merged += len(s.properties) + len(added); c.merged > maxMerged {
		s.err = errExpansion
		return
	}
	position := make(map[string]int, len(s.properties)+len(added))
	for i, p := range s.properties {
		position[p.name] = i
	}
	for _, p := range added {
		if i, ok := position[p.name]; !ok {
			position[p.name], s.properties = len(s.properties), append(s.properties, p)
		} else if replaces(p.node) {
			s.properties[i] = p
		}
	}
}

// settleVariants leaves s with kinds or with variants, never both.
func (c *compiler) settleVariants(s *schema, listed []*schema) {
	s.variants = nil
	variants := s.flatten(listed)
	switch {
	case len(variants) == 0:
	case len(variants) == 1 && variants[0] != s:
		own := s.description
		c.merge(s, variants[0])
		s.description = cmp.Or(own, s.description)
	case len(s.properties) > 0:
		// A variant's fields are optional fields of the whole.
		s.open = s.open || s.polymorphic
		for _, variant := range variants {
			c.addProperties(s, variant.properties, func(*node) bool { return false })
		}
	case len(s.kinds) > 0 && !s.is(jsonx.Object) && !s.is(jsonx.Array):
		if s.enum == nil && !slices.ContainsFunc(variants, func(v *schema) bool { return v.enum == nil }) {
			for _, variant := range variants {
				s.enum = append(s.enum, variant.enum...)
			}
		}
	case slices.ContainsFunc(variants, func(v *schema) bool { return len(v.kinds) == 0 }):
		// A variant that allows anything adds nothing to what s says itself.
	case len(variants) > maxVariants:
		s.kinds = nil
		for _, variant := range variants {
			s.addKinds(variant.kinds)
		}
	default:
		s.kinds, s.variants = nil, variants
	}
}

// flatten splices in the variants of variants, and moves nulls and errors up to s.
func (s *schema) flatten(listed []*schema) []*schema {
	var flat []*schema
	seen := map[*schema]bool{}
	for _, variant := range listed {
		s.err, s.nullable = cmp.Or(s.err, variant.err), s.nullable || variant.nullable
		leaves := variant.variants
		if onlyNull := variant.nullable && len(variant.kinds) == 0; leaves == nil && !onlyNull {
			leaves = []*schema{variant}
		}
		for _, leaf := range leaves {
			if !seen[leaf] {
				seen[leaf], flat = true, append(flat, leaf)
			}
		}
	}
	return flat
}

// finish infers the kind that s only implies, and names its fields for the model.
func (s *schema) finish() {
	if len(s.kinds) == 0 && len(s.variants) == 0 {
		switch {
		case s.hasProperties || s.open:
			s.kinds = []string{jsonx.Object}
		case s.items != nil:
			s.kinds = []string{jsonx.Array}
		case s.binary:
			s.kinds = []string{jsonx.String}
		default:
			for _, value := range s.enum {
				s.addKinds([]string{jsonx.Kind(gjson.Parse(value))})
			}
		}
	}
	if len(s.properties) == 0 {
		return
	}
	names := make([]string, len(s.properties))
	for i, p := range s.properties {
		names[i] = p.name
	}
	for i, key := range portableKeys(names) {
		s.properties[i].key = key
	}
}
