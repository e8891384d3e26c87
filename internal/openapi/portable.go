package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	// toolBudget and listBudget are what one input schema, and all of them, aim
	// to stay within. The TypeScript client refuses a message over 10 MiB.
	toolBudget = 24 << 10
	listBudget = 7 << 20
	// maxSchemaDepth keeps a schema within the nesting that hosts' parsers allow.
	maxSchemaDepth = 10
	maxFieldAbout  = 1000
	maxEnum        = 1000
)

// InputSchemas returns each operation's input schema in the form that every MCP
// host accepts: no $ref, no boolean schema, and one type for each node.
func InputSchemas(operations []*Operation) ([]string, error) {
	schemas := make([]string, len(operations))
	r := renderer{written: map[form]string{}}
	for budget := toolBudget; ; budget /= 4 {
		total := 0
		for i, op := range operations {
			schemas[i] = r.deepestWithin(op, budget)
			if total += len(schemas[i]); total > MaxSize || r.overrun {
				return nil, fmt.Errorf("its tools' schemas expand past the limit of %s", content.Size(MaxSize))
			}
		}
		if total <= listBudget || budget < 1<<10 {
			return schemas, nil
		}
	}
}

// A renderer writes portable schemas, with what lies below a depth cut to an open object.
type renderer struct {
	out     []byte
	budget  int
	path    []*schema       // the objects and arrays being written
	cut     bool            // a greater depth would show more
	written map[form]string // each form's own members, which every use of it repeats
	overrun bool            // the arguments alone were too large
}

// deepestWithin cuts at the greatest depth that fits the budget. The arguments
// themselves are always listed.
func (r *renderer) deepestWithin(op *Operation, budget int) string {
	r.overrun = !r.arguments(op, 0, MaxSize)
	best := string(r.out)
	for depth := 1; r.cut && depth <= maxSchemaDepth && r.arguments(op, depth, budget); depth++ {
		best = string(r.out)
	}
	return best
}

func (r *renderer) write(texts ...string) {
	for _, text := range texts {
		r.out = append(r.out, text...)
	}
}

// separate writes a comma, unless a container has just opened.
func (r *renderer) separate() {
	if last := r.out[len(r.out)-1]; last != '{' && last != '[' {
		r.out = append(r.out, ',')
	}
}

func (r *renderer) key(name string) {
	r.separate()
	r.out = append(jsonx.AppendQuote(r.out, name), ':')
}

func (r *renderer) list(name string, values []string) {
	if len(values) > 0 {
		r.key(name)
		r.write("[", strings.Join(values, ","), "]")
	}
}

// arguments renders op's input schema, and reports whether it fits the budget.
func (r *renderer) arguments(op *Operation, depth, budget int) bool {
	r.out, r.budget, r.cut = r.out[:0], budget, false
	r.path = append(r.path[:0], op.body.flattened())
	var required []string
	r.write(`{"type":"object","properties":{`)
	for _, a := range op.arguments {
		r.key(a.key)
		r.schema(a.schema, a.about, depth, a.parameter == nil)
		if a.required {
			required = append(required, jsonx.Quote(a.key))
		}
	}
	r.write("}")
	r.list("required", required)
	r.write("}")
	return len(r.out) <= budget
}

// schema writes s. Null is offered only where it can be sent: inside a body.
func (r *renderer) schema(s *schema, about string, depth int, inBody bool) {
	if len(r.out) > r.budget {
		return
	}
	r.write("{")
	forms, nullable := s.forms(), s.nullable && inBody
	switch {
	case len(forms) == 0:
		r.write(jsonx.AnySchema)
	case len(forms) == 1 && !nullable:
		r.form(forms[0], depth, inBody)
	default:
		r.write(`"anyOf":[`)
		for _, f := range forms {
			r.separate()
			r.write("{")
			r.form(f, depth, inBody)
			if f.schema != s && depth > 0 {
				r.describe(f.described())
			}
			r.write("}")
		}
		if nullable {
			r.write(`,{"type":"null"}`)
		}
		r.write("]")
	}
	r.describe(about)
	r.write("}")
}

func (r *renderer) describe(about string) {
	if about != "" {
		r.key("description")
		r.out = jsonx.AppendQuote(r.out, about)
	}
}

func (r *renderer) form(f form, depth int, inBody bool) {
	if r.written[f] == "" {
		r.written[f] = f.ownMembers()
	}
	r.write(r.written[f])
	if f.kind != jsonx.Object && f.kind != jsonx.Array {
		return
	}
	recursive := slices.Contains(r.path, f.schema)
	r.path = append(r.path, f.schema)
	switch {
	case f.kind == jsonx.Array && (recursive || depth < 0 || f.items == nil):
		r.cut = r.cut || !recursive && f.items != nil
		r.write(`,"items":{`, jsonx.AnySchema, "}")
	case f.kind == jsonx.Array:
		r.key("items")
		r.schema(f.items.schema, f.items.schema.described(), depth-1, inBody)
	case recursive:
	case depth <= 0:
		r.cut = r.cut || len(f.properties) > 0 || f.extra != nil
	default:
		r.fields(f.schema, depth-1, inBody)
	}
	r.path = r.path[:len(r.path)-1]
}

func (r *renderer) fields(s *schema, depth int, inBody bool) {
	var required []string
	if len(s.properties) > 0 {
		r.write(`,"properties":{`)
		for _, p := range s.properties {
			if field := p.node.schema; !field.readOnly && len(r.out) <= r.budget {
				r.key(p.key)
				r.schema(field, withWrittenName(field.described(), p.key, p.name), depth, inBody)
				if slices.Contains(s.required, p.name) {
					required = append(required, jsonx.Quote(p.key))
				}
			}
		}
		r.write("}")
	}
	r.list("required", required)
	if s.extra != nil && len(s.extra.schema.forms()) > 0 {
		r.key("additionalProperties")
		r.schema(s.extra.schema, "", depth, inBody)
	}
}

// ownMembers returns the keywords of f's schema that are valid for its kind. Real
// documents quote their numbers, and give defaults of the wrong type.
func (f form) ownMembers() string {
	members := jsonx.Members{`"type":"` + f.kind + `"`}
	if f.binary && f.kind == jsonx.String {
		return members[0] + `,"contentEncoding":"base64"`
	}
	for _, keyword := range f.keywords {
		kind := jsonx.Integer
		switch keyword.key {
		case "default":
			kind = f.kind
		case "format":
			kind = jsonx.String
		case "minimum", "maximum":
			kind = jsonx.Number
		}
		if value, ok := jsonx.As(gjson.Parse(keyword.raw), kind); ok && len(value.Raw) <= maxFieldAbout {
			members.Add(keyword.key, value.Raw)
		}
	}
	if len(f.enum) > maxEnum {
		return strings.Join(members, ",")
	}
	var values []string
	for _, raw := range f.enum {
		if value, ok := jsonx.As(gjson.Parse(raw), f.kind); ok && !slices.Contains(values, value.Raw) {
			values = append(values, value.Raw)
		}
	}
	if len(values) > 0 {
		members.Add("enum", "["+strings.Join(values, ",")+"]")
	}
	return strings.Join(members, ",")
}

// described returns s's own description, as [schema.describedAs] completes it.
func (s *schema) described() string {
	if s.about == "" {
		s.about = s.describedAs(s.description)
	}
	return s.about
}

var repeatedKeywords = map[string]string{"default": "Default", "minimum": "Minimum", "maximum": "Maximum"}

// describedAs completes a description with the keywords that some hosts drop.
func (s *schema) describedAs(description string) string {
	const maxValue = 100
	description = content.Abridge(strings.TrimSpace(description), maxFieldAbout)
	if s.binary {
		description += " Binary content, given as base64."
	}
	for _, keyword := range s.keywords {
		if label := repeatedKeywords[keyword.key]; label != "" && keyword.raw != "null" && len(keyword.raw) <= maxValue {
			description += " " + label + ": " + cmp.Or(keyword.scalar(), jsonx.Compact(keyword.raw)) + "."
		}
	}
	return strings.TrimSpace(description)
}

func withWrittenName(about, key, name string) string {
	if key == name {
		return about
	}
	return strings.TrimSpace(about + " Sent as " + strconv.Quote(name) + ".")
}
