package graphql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// These leave room, in a window of 16,000 bytes and 1,800 lines, for headings and notes.
const (
	maxSDL     = 11_000
	maxExample = 2000
	// maxNeighbours is the most types that are shown beside a field.
	maxNeighbours = 25
)

// laterMembers starts the part that is the rest of a long type, as in "from 120".
const laterMembers = "from "

// Describe gives m as SDL, and shows how to call it. Part is empty, or names one of
// m's fields, another type, or the rest of a type that was cut.
func (g *Guide) Describe(m Member, part string) (string, error) {
	skip, err := strconv.ParseUint(strings.TrimPrefix(part, laterMembers), 10, 31)
	if err != nil && part != "" {
		if m, err = g.partOf(m, part); err != nil {
			return "", err
		}
	}
	var sections []string
	switch {
	case m.owner == nil:
		return g.describeEndpoint(), nil
	case m.field == nil:
		sections = g.describeType(m.owner, int(skip))
	default:
		sections = g.describeField(m.field)
	}
	heading := g.api + "." + m.Name()
	if w := g.ways[m.owner]; w != nil {
		heading += ", from " + g.spellWay(w)
	}
	if call := g.HowToCall(m); call != "" {
		sections = append(sections, "Call it like this:\n"+content.Abridge(call, maxExample))
	}
	return heading + "\n\n" + strings.Join(sections, "\n\n"), nil
}

func (g *Guide) partOf(m Member, part string) (Member, error) {
	owner := m.owner
	if m.field != nil {
		owner = g.listed(m.field)
	}
	if owner != nil && owner.Fields.ForName(part) != nil {
		return g.fieldOf(owner, part)
	}
	return g.Find(strings.TrimPrefix(part, g.api+"."))
}

func (g *Guide) describeEndpoint() string {
	return fmt.Sprintf(`%[1]s.%[2]s: sends a GraphQL document, once the schema allows it.

Arguments:
  query (string, required): the document
  variables (object): the values of its variables
  operationName (string): the one to run, if it has several

Send a query with read_operation, and a mutation with call_operation. Find fields with search_operations, or describe %[1]s.query, %[1]s.mutation or any type.
max_pages follows a connection, if the query selects pageInfo { hasNextPage endCursor } and passes a variable as after.`, g.api, Endpoint)
}

func (g *Guide) describeType(t *ast.Definition, skip int) []string {
	var heading string
	if about := oneLine(t.Description, fullProse); about != "" && t.Kind != ast.Scalar {
		heading = "# " + about + "\n"
	}
	if len(t.Interfaces) > 0 {
		heading += "# It implements " + oneLine(strings.Join(t.Interfaces, ", "), fullProse) + "\n"
	}
	heading += g.implementers(t)
	text, next := g.typeSDL(t, skip, maxSDL-len(heading))
	sections := []string{heading + content.Abridge(text, maxSDL+briefProse)}
	switch {
	case next > 0:
		sections = append(sections, fmt.Sprintf("The rest is part %q.", laterMembers+strconv.Itoa(next)))
	case strings.Contains(text, "(…)"):
		sections = append(sections, fmt.Sprintf("For the arguments of a field, describe %s.%s.FIELD.", g.api, t.Name))
	}
	return sections
}

// implementers is a line that names the types of an interface, or "".
func (g *Guide) implementers(t *ast.Definition) string {
	const maxList = 400
	if t.Kind != ast.Interface {
		return ""
	}
	var names []string
	for _, possible := range g.types.GetPossibleTypes(t) {
		names = append(names, possible.Name)
	}
	return "# " + t.Name + " may be " + oneLine(strings.Join(names, ", "), maxList) + "\n"
}

// describeField shares the room among the field's types. The small ones go first, and leave what they do not need.
func (g *Guide) describeField(f *ast.FieldDefinition) []string {
	field := fieldSDL(f, maxSDL/2)
	types := g.neighbours(f)
	isCut := len(types) > maxNeighbours
	types = types[:min(len(types), maxNeighbours)]
	bySize := slices.Clone(types)
	slices.SortStableFunc(bySize, func(a, b *ast.Definition) int { return cmp.Compare(memberCount(a), memberCount(b)) })
	room, texts := maxSDL-len(field), map[*ast.Definition]string{}
	for i, t := range bySize {
		heading, share := g.implementers(t), max(room/(len(types)-i), briefProse)
		text, next := g.typeSDL(t, 0, share-len(heading))
		texts[t] = content.Abridge(heading+text, share+briefProse)
		room -= len(texts[t])
		isCut = isCut || next > 0 || strings.Contains(text, "(…)")
	}
	sections := []string{field}
	var sdl []string
	for _, t := range types {
		sdl = append(sdl, texts[t])
	}
	if len(sdl) > 0 {
		sections = append(sections, strings.Join(sdl, "\n"))
	}
	if isCut {
		sections = append(sections, fmt.Sprintf("For what is left out, describe %[1]s.TYPE or %[1]s.TYPE.FIELD.", g.api))
	}
	return sections
}

func memberCount(t *ast.Definition) int { return len(t.Fields) + len(t.EnumValues) + len(t.Types) }

// neighbours returns the types of a field and of its arguments. A connection is
// seen through to its items, and an input object to its enums.
func (g *Guide) neighbours(f *ast.FieldDefinition) []*ast.Definition {
	var types []*ast.Definition
	add := func(t *ast.Definition) {
		if !t.BuiltIn && len(types) <= maxNeighbours && !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	add(g.typeOf(f.Type))
	for _, item := range g.items(g.typeOf(f.Type)) {
		add(g.typeOf(item.Type))
	}
	for _, a := range f.Arguments {
		add(g.typeOf(a.Type))
	}
	for _, a := range f.Arguments {
		for _, inner := range g.typeOf(a.Type).Fields {
			if t := g.typeOf(inner.Type); t.Kind == ast.Enum {
				add(t)
			}
		}
	}
	return types
}
