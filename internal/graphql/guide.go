package graphql

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Endpoint is the name of the one operation that sends documents.
const Endpoint = "graphql"

// A Guide shows a model the part of a schema that it may use. It is safe for concurrent use.
type Guide struct {
	*Schema
	// api starts every name.
	api     string
	permits func(kind, field string) error
	// roots has the root fields that are served, by their kind.
	roots map[string]ast.FieldList
	// ways has the shortest from a permitted root field to each type that has one, and reached those types, nearest first.
	ways    map[*ast.Definition]*way
	reached []*ast.Definition
}

// NewGuide returns the guide to the API of this name. Permits refuses the root fields that are not served.
func NewGuide(api string, s *Schema, permits func(kind, field string) error) *Guide {
	g := &Guide{Schema: s, api: api, permits: permits, roots: map[string]ast.FieldList{}}
	for _, kind := range []string{Query, Mutation} {
		if root := s.root(kind); root != nil {
			g.roots[kind] = slices.DeleteFunc(ownFields(root), func(f *ast.FieldDefinition) bool { return permits(kind, f.Name) != nil })
		}
	}
	g.findWays()
	return g
}

// A Member is a type, or one of its fields. The zero value stands for [Endpoint].
type Member struct {
	// kind is set for a root field.
	kind  string
	owner *ast.Definition
	field *ast.FieldDefinition
}

// Name is what m is called within its API: query.teas, Customer or Customer.name.
func (m Member) Name() string {
	switch {
	case m.owner == nil:
		return Endpoint
	case m.field == nil:
		return m.owner.Name
	}
	return cmp.Or(m.kind, m.owner.Name) + "." + m.field.Name
}

// ownFields leaves out the fields of introspection.
func ownFields(t *ast.Definition) ast.FieldList {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f *ast.FieldDefinition) bool { return strings.HasPrefix(f.Name, "__") })
}

// kindOf returns the kind of operation whose root t is, or "".
func (g *Guide) kindOf(t *ast.Definition) string {
	switch t {
	case g.types.Query:
		return Query
	case g.types.Mutation:
		return Mutation
	case g.types.Subscription:
		return Subscription
	}
	return ""
}

// served returns t's fields, without the root fields that are refused.
func (g *Guide) served(t *ast.Definition) ast.FieldList {
	if kind := g.kindOf(t); kind != "" {
		return g.roots[kind]
	}
	return t.Fields
}

// Roots returns the names of the root fields of a kind that are served.
func (g *Guide) Roots(kind string) (names []string) {
	for _, field := range g.roots[kind] {
		names = append(names, field.Name)
	}
	return names
}

// orSearch ends the error for a name that the schema lacks.
const orSearch = "; search_operations finds a field by what it does"

// Find returns the member of this name. A root field may go without its kind.
func (g *Guide) Find(name string) (Member, error) {
	if name == Endpoint {
		return Member{}, nil
	}
	typeName, fieldName, hasField := strings.Cut(name, ".")
	owner := cmp.Or(g.root(typeName), g.types.Types[typeName])
	switch {
	case owner != nil && owner == g.types.Subscription:
		return Member{}, ErrSubscription
	case owner != nil && hasField:
		return g.fieldOf(owner, fieldName)
	case owner != nil:
		return Member{owner: owner}, nil
	}
	for _, root := range []*ast.Definition{g.types.Query, g.types.Mutation} {
		if root != nil && root.Fields.ForName(name) != nil {
			return g.fieldOf(root, name)
		}
	}
	names := append([]string{Endpoint, Query, Mutation}, slices.Sorted(maps.Keys(g.types.Types))...)
	return Member{}, fmt.Errorf("the schema has no type or root field %q%s%s", typeName, suggestion(typeName, names), orSearch)
}

func (g *Guide) fieldOf(owner *ast.Definition, name string) (Member, error) {
	m := Member{kind: g.kindOf(owner), owner: owner, field: owner.Fields.ForName(name)}
	switch {
	case m.field == nil:
		return m, fmt.Errorf("%s has no field %q%s%s", owner.Name, name, suggestion(name, memberNames(owner)), orSearch)
	case m.kind != "":
		return m, g.permits(m.kind, name)
	}
	return m, nil
}

// A Field is one that a search may find.
type Field struct {
	Member
	// Kind is [Query] or [Mutation] for a root field, and otherwise empty.
	Kind string
	// Owner names its type, and Own the field itself.
	Owner, Own, Description string
	// Steps counts the fields that lead to it from a root field, and that one.
	Steps        int
	IsDeprecated bool
	// Arguments has their names, and the names of their fields and values.
	Arguments []string
	// Result names what it gives or lists, and Parts the fields of that, for a root field.
	Result string
	Parts  []string
}

// Fields returns the root fields that are served, then the fields that they lead to, nearest first.
// The plumbing of connections is left out, and so are the direct results of mutations.
func (g *Guide) Fields() []Field {
	var fields []Field
	for _, kind := range []string{Query, Mutation} {
		for _, f := range g.roots[kind] {
			fields = append(fields, g.searchable(Member{kind, g.root(kind), f}, 0))
		}
	}
	for _, t := range g.reached {
		w := g.ways[t]
		if w.kind == Mutation && w.steps == 1 {
			continue
		}
		for _, f := range t.Fields {
			if !isPlumbing(t, f) {
				fields = append(fields, g.searchable(Member{owner: t, field: f}, w.steps))
			}
		}
	}
	return fields
}

// isPlumbing reports whether a field is one that every connection has.
func isPlumbing(t *ast.Definition, f *ast.FieldDefinition) bool {
	has := func(name string) bool { return t.Fields.ForName(name) != nil }
	switch f.Name {
	case "nodes", "edges", "pageInfo", "totalCount":
		return has("nodes") || has("edges")
	case "node", "cursor":
		return has("node") && has("cursor")
	}
	return has(forwards.hasMore)
}

func (g *Guide) searchable(m Member, steps int) Field {
	const maxWords = 30
	few := func(t *ast.Definition) []string {
		if m.kind == "" {
			return nil
		}
		names := memberNames(t)
		return names[:min(len(names), maxWords)]
	}
	result := g.listed(m.field)
	f := Field{
		Member: m, Kind: m.kind, Owner: m.owner.Name, Own: m.field.Name, Description: m.field.Description,
		Steps: steps, Result: result.Name, Parts: few(result),
	}
	_, f.IsDeprecated = deprecation(m.field.Directives)
	for _, a := range m.field.Arguments {
		f.Arguments = append(append(f.Arguments, a.Name), few(g.typeOf(a.Type))...)
	}
	return f
}

// listed returns a field's type or, if that is a connection, the type of its items.
func (g *Guide) listed(f *ast.FieldDefinition) *ast.Definition {
	if items := g.items(g.typeOf(f.Type)); items != nil {
		f = items[len(items)-1]
	}
	return g.typeOf(f.Type)
}

// Line lists a field in the results of a search.
func (g *Guide) Line(m Member) string {
	line := g.api + "." + m.Name() + ": " + m.field.Type.String()
	if about := oneLine(m.field.Description, briefProse); about != "" {
		line += " - " + about
	}
	if _, isDeprecated := deprecation(m.field.Directives); isDeprecated {
		line += " (deprecated)"
	}
	if m.kind == "" {
		line += " (from " + g.spellWay(g.ways[m.owner]) + ")"
	}
	return line
}
