package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// graft returns what edited means, in the spelling of original wherever the two
// agree, and the places at which they do not. jq sorts keys and forgets spacing.
func graft(original, edited string) (string, []difference, error) {
	old, err := parse(original)
	if err != nil {
		return "", nil, err
	}
	wanted, err := parse(edited)
	if err != nil {
		return "", nil, err
	}
	g := &grafter{known: map[meaning]string{}}
	g.learn(old)
	before, after, _ := strings.Cut(original, old.text)
	g.out.WriteString(before)
	g.value(old, wanted, ".")
	g.out.WriteString(after)
	return g.out.String(), g.differences, nil
}

type grafter struct {
	// known has the spelling of each container of the original, for those that the filter moved.
	known       map[meaning]string
	out         strings.Builder
	differences []difference
}

func (g *grafter) learn(v *value) {
	if _, isKnown := g.known[v.meaning]; len(v.members) > 0 && !isKnown {
		g.known[v.meaning] = v.text
	}
	for _, m := range v.members {
		g.learn(m.value)
	}
}

// value writes wanted, which takes the place of old.
func (g *grafter) value(old, wanted *value, path string) {
	switch {
	case old.meaning == wanted.meaning:
		g.out.WriteString(old.text)
	case old.isObject() && wanted.isObject():
		g.object(old, wanted, path)
	case old.isArray() && wanted.isArray():
		g.array(old, wanted, path)
	default:
		g.differences = append(g.differences, difference{path, old.text, wanted.text})
		g.fresh(wanted)
	}
}

// fresh writes a value that takes no other's place.
func (g *grafter) fresh(v *value) {
	if spelling, isKnown := g.known[v.meaning]; isKnown || len(v.members) == 0 {
		g.out.WriteString(cmp.Or(spelling, v.text))
		return
	}
	g.out.WriteByte(v.text[0])
	for i, m := range v.members {
		g.begin(i, m.lead)
		g.fresh(m.value)
	}
	g.end(v)
}

// begin starts the member that has count others before it.
func (g *grafter) begin(count int, lead string) {
	if count > 0 {
		g.out.WriteByte(',')
	}
	g.out.WriteString(lead)
}

// end closes a container as v is closed.
func (g *grafter) end(v *value) {
	inner := v.text[:len(v.text)-1]
	g.out.WriteString(v.text[len(strings.TrimRight(inner, whiteSpace)):])
}

// indent returns the white space before the member of v at index, or before its last.
func indent(v *value, index int) string {
	if len(v.members) == 0 {
		return ""
	}
	lead := v.members[min(index, len(v.members)-1)].lead
	return lead[:len(lead)-len(strings.TrimLeft(lead, whiteSpace))]
}

// object keeps the old keys in their order, and puts new ones last.
func (g *grafter) object(old, wanted *value, path string) {
	olds, wanteds := byKey(old), byKey(wanted)
	g.out.WriteByte('{')
	count := 0
	for _, m := range old.members {
		switch next := wanteds[m.key]; {
		case next == nil:
			g.differences = append(g.differences, difference{path: keyPath(path, m.key), before: m.text})
			continue
		case olds[m.key] != m.value: // a later member has the key too, and is the one that jq saw
			g.begin(count, m.lead+m.text)
		default:
			g.begin(count, m.lead)
			g.value(m.value, next, keyPath(path, m.key))
		}
		count++
	}
	for _, m := range wanted.members {
		if olds[m.key] == nil {
			g.differences = append(g.differences, difference{path: keyPath(path, m.key), after: m.text})
			g.begin(count, indent(old, count)+m.lead)
			g.fresh(m.value)
			count++
		}
	}
	g.end(old)
}

func byKey(object *value) map[string]*value {
	values := make(map[string]*value, len(object.members))
	for _, m := range object.members {
		values[m.key] = m.value
	}
	return values
}

func keyPath(parent, key string) string {
	return strings.TrimSuffix(parent, ".") + jsonx.KeyStep(key)
}

func (g *grafter) array(old, wanted *value, path string) {
	origins, removed := match(old.members, wanted.members)
	if kept := slices.DeleteFunc(slices.Clone(origins), func(at int) bool { return at == added }); !slices.IsSorted(kept) {
		g.differences = append(g.differences, difference{path, old.text, wanted.text}) // the order has changed
	}
	for _, at := range removed {
		g.differences = append(g.differences, difference{path: fmt.Sprintf("%s[%d]", path, at), before: old.members[at].text})
	}
	g.out.WriteByte('[')
	for i, m := range wanted.members {
		g.begin(i, indent(old, i))
		if place := fmt.Sprintf("%s[%d]", path, i); origins[i] == added {
			g.differences = append(g.differences, difference{path: place, after: m.text})
			g.fresh(m.value)
		} else {
			g.value(old.members[origins[i]].value, m.value, place)
		}
	}
	g.end(old)
}

// added is the origin of an element that takes no old one's place.
const added = -1

// match returns the index of the old element that each wanted one comes from, and those that none does.
// An element that did not change is found wherever it went. The others are paired in order.
func match(old, wanted []member) (origins, removed []int) {
	origins = slices.Repeat([]int{added}, len(wanted))
	isTaken := make([]bool, len(old))
	unmatched := map[meaning][]int{}
	for at, m := range old {
		if len(old) == len(wanted) && m.meaning == wanted[at].meaning {
			origins[at], isTaken[at] = at, true
		} else {
			unmatched[m.meaning] = append(unmatched[m.meaning], at)
		}
	}
	for i, m := range wanted {
		if alike := unmatched[m.meaning]; origins[i] == added && len(alike) > 0 {
			origins[i], isTaken[alike[0]], unmatched[m.meaning] = alike[0], true, alike[1:]
		}
	}
	// A changed element comes from the one after its neighbour's, if that is free.
	next := 0
	for i := range origins {
		if origins[i] == added && next < len(old) && !isTaken[next] {
			origins[i], isTaken[next] = next, true
		}
		if origins[i] != added {
			next = origins[i] + 1
		}
	}
	for at := range old {
		if !isTaken[at] {
			removed = append(removed, at)
		}
	}
	return origins, removed
}
