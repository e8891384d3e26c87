package openapi

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// shapingKeywords say which values a schema admits. The rest annotate it, or lead to its parts.
var shapingKeywords = []string{
	"type", "const", "enum", "properties", "required", "items", "additionalProperties", "patternProperties",
	"unevaluatedProperties", "oneOf", "anyOf", "discriminator", "then", "else", "dependentSchemas", "dependencies",
}

func shapes(n *node) bool {
	return slices.ContainsFunc(n.members(), func(member *node) bool { return slices.Contains(shapingKeywords, member.key) })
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
			s.nullable = s.nullable || member.Raw == "true"
		case "readOnly":
			s.readOnly = member.Raw == "true"
		case "writeOnly":
			s.writeOnly = member.Raw == "true"
		case "const":
			s.enum = []string{jsonx.Compact(member.Raw)}
		case "enum":
			for value := range gjson.Parse(member.Raw).Values() {
				s.enum = append(s.enum, jsonx.Compact(value.Raw))
			}
		case "format", "default", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems":
			s.keywords = append(s.keywords, member)
		case "items":
			if member.isObject() && n.get("prefixItems") == nil {
				s.items = member
			}
		default:
			s.readFields(n, member)
		}
	}
	isRawContent := n.get("contentMediaType") != nil && n.get("contentEncoding") == nil && !content.TypeOf(n.text("contentMediaType")).IsText()
	s.binary = s.binary || n.text("format") == "binary" || isRawContent
	return s
}

// readFields reads a keyword of n, if it is about an object's fields.
func (s *schema) readFields(n, keyword *node) {
	switch keyword.key {
	case "required":
		if keyword.isArray() {
			s.required = n.texts("required")
		}
	case "properties":
		s.hasProperties = true
		for _, field := range keyword.members() {
			s.properties = append(s.properties, property{name: field.key, node: field})
		}
	case "patternProperties", "unevaluatedProperties":
		s.open = s.open || keyword.Raw != "false"
	case "additionalProperties":
		if n.get("patternProperties") != nil {
			return // it speaks only of the fields that match no pattern
		}
		s.closed, s.open = keyword.Raw == "false", keyword.Raw != "false"
		if keyword.isObject() {
			s.extra = keyword
		}
	}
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
