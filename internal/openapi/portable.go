package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
)

// A detail says how much prose, and how long an enum, a schema shows.
type detail struct{ argumentAbout, fieldAbout, enum int }

var fullDetail = detail{argumentAbout: 1000, fieldAbout: 1000, enum: 1000}

// InputSchemas returns each operation's input schema in the form that every MCP
// host accepts: no $ref, no boolean schema, and one type for each node.
func InputSchemas(operations []*Operation) ([]string, error) {
	schemas := make([]string, len(operations))
	r := newRenderer(fullDetail)
	for budget := toolBudget; ; budget /= 4 {
		total := 0
		for i, op := range operations {
			r.body = op.body
			shallowest, fits := r.render(op.arguments, 0, MaxSize)
			schemas[i] = r.deepen(shallowest, op.arguments, budget).text
			total += len(schemas[i])
			if total > MaxSize || !fits {
				return nil, fmt.Errorf("its tools' schemas expand past the limit of %s", content.Size(MaxSize))
			}
		}
		if total <= listBudget || budget < 1<<10 {
			return schemas, nil
		}
	}
}

// A rendering is an input schema, with what lies below its depth cut to an open object.
type rendering struct {
	text  string
	depth int
	// cut says that a greater depth would show more.
	cut bool
	// folded is the path of the first place that shows less than there is, if those are marked.
	folded string
}

// A renderer writes portable schemas.
type renderer struct {
	detail
	// marksFolds has it say where it shows less than there is. Hosts refuse such a keyword in a tool's schema.
	marksFolds bool
	body       *body             // the one that the arguments belong to
	written    map[form]string   // each form's own members, which every use of it repeats
	prose      map[string]string // each description without its HTML

	rendering
	out    []byte
	budget int
	path   []*schema // the objects and arrays being written
	keys   []string  // and their keys
}

func newRenderer(d detail) *renderer {
	return &renderer{detail: d, written: map[form]string{}, prose: map[string]string{}}
}

// deepen returns the deepest rendering that fits the budget, or else best.
func (r *renderer) deepen(best rendering, arguments []*argument, budget int) rendering {
	for best.cut && best.depth < maxSchemaDepth {
		deeper, fits := r.render(arguments, best.depth+1, budget)
		if !fits {
			break
		}
		best = deeper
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

// render writes the input schema of arguments. It gives up once that passes the budget.
func (r *renderer) render(arguments []*argument, depth, budget int) (_ rendering, fits bool) {
	r.rendering, r.out, r.budget = rendering{depth: depth}, r.out[:0], budget
	r.path = append(r.path[:0], r.body.flattened())
	var required []string
	r.write(`{"type":"object","properties":{`)
	for _, a := range arguments {
		r.key(a.key)
		r.keys = append(r.keys[:0], a.key)
		r.schema(a.schema, withWrittenName(r.about(a.schema, a.description, r.argumentAbout), a.key, a.fullName), depth, a.parameter == nil)
		if a.required {
			required = append(required, jsonx.Quote(a.key))
		}
	}
	r.write("}")
	r.list("required", required)
	r.write("}")
	if len(r.out) > budget {
		return rendering{}, false
	}
	r.text = string(r.out)
	return r.rendering, true
}

// fold records that the form being written shows less than there is.
func (r *renderer) fold(tooDeep bool) {
	r.cut = r.cut || tooDeep
	if r.marksFolds {
		r.write(`,"folded":true`)
		r.folded = cmp.Or(r.folded, strings.Join(r.keys, "."))
	}
}

// schema writes s. Null is offered only where it can be sent: inside a body.
func (r *renderer) schema(s *schema, about string, depth int, inBody bool) {
	if len(r.out) > r.budget {
		return
	}
	r.write("{")
	forms, nullable := s.forms(), s.nullable && inBody
	isFile := inBody && r.body.takesFiles() && slices.ContainsFunc(forms, func(f form) bool { return f.binary })
	switch {
	case len(forms) == 0:
		r.write(jsonx.AnySchema)
	case len(forms) == 1 && !nullable && !isFile:
		r.form(forms[0], depth, inBody)
	default:
		r.write(`"anyOf":[`)
		for _, f := range forms {
			r.separate()
			r.write("{")
			r.form(f, depth, inBody)
			if f.schema != s && depth > 0 {
				r.describe(r.about(f.schema, f.description, r.fieldAbout))
			}
			r.write("}")
		}
		if isFile {
			r.write(",", fileSchema)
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
		r.written[f] = f.ownMembers(r.enum)
	}
	r.write(r.written[f])
	if isScalar(f.kind) {
		if len(f.enum) > r.enum {
			r.fold(false)
		}
		return
	}
	recursive := slices.Contains(r.path, f.schema)
	r.path = append(r.path, f.schema)
	hidesItems := recursive || depth < 0 || f.items == nil
	switch {
	case f.kind == jsonx.Array && hidesItems:
		if f.items != nil {
			r.fold(!recursive)
		}
		r.write(`,"items":{`, jsonx.AnySchema, "}")
	case f.kind == jsonx.Array:
		r.key("items")
		r.schema(f.items.schema, r.about(f.items.schema, f.items.schema.description, r.fieldAbout), depth-1, inBody)
	case recursive || depth <= 0:
		if len(f.properties) > 0 || f.extra != nil {
			r.fold(!recursive)
		}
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
			if field := p.schema; !field.readOnly && len(r.out) <= r.budget {
				r.key(p.key)
				r.keys = append(r.keys, p.key)
				r.schema(field, withWrittenName(r.about(field, field.description, r.fieldAbout), p.key, p.name), depth, inBody)
				r.keys = r.keys[:len(r.keys)-1]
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
