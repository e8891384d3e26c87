package graphql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// HowToCall shows a call that selects m. It returns "" if no root field that is served leads to m.
func (g *Guide) HowToCall(m Member) string {
	w := g.wayTo(m)
	if w == nil {
		return ""
	}
	tool := "read_operation"
	if w.kind == Mutation {
		tool = "call_operation"
	}
	request, isPaged := g.example(w)
	text := fmt.Sprintf(`%s {"name":"%s.%s","arguments":%s}`, tool, g.api, Endpoint, request.Body())
	if isPaged {
		text += "\nAdd max_pages to read all its pages as one."
	}
	return text
}

// A draft is a document that is being written.
type draft struct {
	*Guide
	names, declarations []string
	variables           jsonx.Members
}

// example returns a request that takes w. Each value that the caller must choose is its type, in angle brackets.
func (g *Guide) example(w *way) (_ Request, isPaged bool) {
	d := &draft{Guide: g}
	steps := w.fromRoot()
	paged := -1
	if w.kind == Query {
		paged = slices.IndexFunc(steps, g.canBePaged)
	}
	opening, closing := "", ""
	for i, step := range steps {
		opening += " " + step.lastStep() + d.arguments(step.field, i == paged)
		if !step.to.IsCompositeType() {
			break
		}
		opening, closing = opening+" {", " }"+closing
		if i == paged {
			closing = " pageInfo { hasNextPage endCursor }" + closing
		}
	}
	if w.to.IsCompositeType() {
		opening += " " + g.selection(w.to, true)
	}
	r := Request{Query: w.kind + parenthesised(d.declarations) + " {" + opening + closing + " }"}
	if len(d.variables) > 0 {
		r.Variables = gjson.Parse(d.variables.Object())
	}
	return r, paged >= 0
}

func (g *Guide) canBePaged(step *way) bool {
	info := step.to.Fields.ForName("pageInfo")
	if step.field == nil || info == nil {
		return false
	}
	fields := g.typeOf(info.Type).Fields
	hasCursor := fields.ForName(forwards.hasMore) != nil && fields.ForName(forwards.cursor) != nil
	return hasCursor && step.field.Arguments.ForName(forwards.argument) != nil
}

// arguments gives those that f requires, and those that page it. F is nil for a fragment.
func (d *draft) arguments(f *ast.FieldDefinition, isPaged bool) string {
	if f == nil {
		return ""
	}
	var given []string
	isConnection := d.items(d.typeOf(f.Type)) != nil
	for _, a := range f.Arguments {
		switch {
		case isConnection && a.Name == "first": // many servers want it, though their schemas do not say so
			given = append(given, "first: 50")
		case isRequired(a.Type, a.DefaultValue):
			name := d.declare(a)
			d.variables.Add(name, d.placeholder(a.Type, 1))
			given = append(given, a.Name+": $"+name)
		case isPaged && a.Name == forwards.argument:
			given = append(given, a.Name+": $"+d.declare(a))
		}
	}
	return parenthesised(given)
}

// declare adds a variable for a, and returns its name.
func (d *draft) declare(a *ast.ArgumentDefinition) string {
	name := a.Name
	for n := 2; slices.Contains(d.names, name); n++ {
		name = a.Name + strconv.Itoa(n)
	}
	d.names, d.declarations = append(d.names, name), append(d.declarations, "$"+name+": "+a.Type.String())
	return name
}

// placeholder stands for a value of t. An input object shows its required fields, to a depth.
func (g *Guide) placeholder(t *ast.Type, depth int) string {
	var fields jsonx.Members
	if t.Elem == nil && depth > 0 {
		for _, f := range g.typeOf(t).Fields {
			if isRequired(f.Type, f.DefaultValue) {
				fields.Add(f.Name, g.placeholder(f.Type, depth-1))
			}
		}
	}
	if len(fields) == 0 {
		return jsonx.Quote("<" + strings.TrimSuffix(t.String(), "!") + ">")
	}
	return fields.Object()
}

// tellingFields name a thing in most schemas.
var tellingFields = []string{"id", "name", "title"}

// selection returns a few fields of t that need no arguments.
func (g *Guide) selection(t *ast.Definition, mayBeConnection bool) string {
	const few = 3
	if items := g.items(t); items != nil && mayBeConnection {
		item := g.typeOf(items[len(items)-1].Type)
		if item.IsCompositeType() {
			text := g.selection(item, false)
			for _, f := range slices.Backward(items) {
				text = f.Name + " { " + text + " }"
			}
			return text
		}
	}
	var telling, others []string
	for _, f := range t.Fields {
		_, isDeprecated := deprecation(f.Directives)
		switch {
		case isDeprecated || len(f.Arguments) > 0 || !g.typeOf(f.Type).IsLeafType():
		case slices.Contains(tellingFields, f.Name):
			telling = append(telling, f.Name)
		default:
			others = append(others, f.Name)
		}
	}
	if len(telling) == 0 {
		telling = others[:min(len(others), few)]
	}
	return cmp.Or(strings.Join(telling, " "), "__typename")
}

func parenthesised(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "(" + strings.Join(list, ", ") + ")"
}
