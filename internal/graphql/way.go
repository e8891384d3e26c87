package graphql

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// A way leads from a root field to a type. Its last step is a field, or else a fragment on that type.
type way struct {
	before *way // nil at the root field
	field  *ast.FieldDefinition
	to     *ast.Definition
	kind   string
	// steps counts its fields, but for the plumbing of connections.
	steps int
}

// What each step costs. The cheapest way is the one that a person would take:
// repository > issue, rather than node > ... on Issue.
const (
	costOfPlumbing   = 1
	costOfNamesake   = 2 // a field that is called after its type
	costOfField      = 3
	costOfFragment   = 8
	costOfDeprecated = 12
)

// findWays takes a mutation's way only to a type that no query reaches.
func (g *Guide) findWays() {
	g.ways = map[*ast.Definition]*way{}
	for _, kind := range []string{Query, Mutation} {
		var byCost [][]*way // the ways on offer, by what they cost above the cheapest
		offer := func(w *way, cost int) {
			if w.to.IsCompositeType() && g.ways[w.to] == nil && g.kindOf(w.to) == "" {
				byCost = append(byCost, make([][]*way, max(cost+1-len(byCost), 0))...)
				byCost[cost] = append(byCost[cost], w)
			}
		}
		for _, f := range g.roots[kind] {
			offer(&way{field: f, to: g.typeOf(f.Type), kind: kind, steps: 1}, g.cost(f))
		}
		for len(byCost) > 0 {
			for _, w := range byCost[0] {
				if g.ways[w.to] == nil {
					g.ways[w.to], g.reached = w, append(g.reached, w.to)
					g.extend(w, offer)
				}
			}
			byCost = byCost[1:]
		}
	}
}

// extend offers each way that is one step longer than w, with the cost of that step.
func (g *Guide) extend(w *way, offer func(*way, int)) {
	for _, f := range w.to.Fields {
		longer := &way{before: w, field: f, to: g.typeOf(f.Type), kind: w.kind, steps: w.steps}
		if isPlumbing(w.to, f) {
			offer(longer, costOfPlumbing)
			continue
		}
		longer.steps++
		offer(longer, g.cost(f))
	}
	for _, possible := range g.types.GetPossibleTypes(w.to) {
		offer(&way{before: w, to: possible, kind: w.kind, steps: w.steps + 1}, costOfFragment)
	}
}

func (g *Guide) cost(f *ast.FieldDefinition) int {
	if _, isDeprecated := deprecation(f.Directives); isDeprecated {
		return costOfDeprecated
	}
	if name := g.listed(f).Name; strings.EqualFold(f.Name, name) || strings.EqualFold(f.Name, name+"s") {
		return costOfNamesake
	}
	return costOfField
}

// wayTo returns the way that ends in m, or nil if there is none.
func (g *Guide) wayTo(m Member) *way {
	before := g.ways[m.owner]
	switch {
	case m.kind != "":
		return &way{field: m.field, to: g.typeOf(m.field.Type), kind: m.kind}
	case m.field == nil || before == nil:
		return before
	}
	return &way{before: before, field: m.field, to: g.typeOf(m.field.Type), kind: before.kind}
}

// fromRoot returns each of w's steps, in the order in which they are taken.
func (w *way) fromRoot() []*way {
	var steps []*way
	for ; w != nil; w = w.before {
		steps = append(steps, w)
	}
	slices.Reverse(steps)
	return steps
}

func (w *way) lastStep() string {
	if w.field == nil {
		return "... on " + w.to.Name
	}
	return w.field.Name
}

// spellWay gives w as in "shop.query.customer > shipments".
func (g *Guide) spellWay(w *way) string {
	const maxWay = 400
	var steps []string
	for _, step := range w.fromRoot() {
		steps = append(steps, step.lastStep())
	}
	return oneLine(g.api+"."+w.kind+"."+strings.Join(steps, " > "), maxWay)
}
