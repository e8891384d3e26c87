package openapi

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	foldedObject = "{…}"
	// maxShapeEnum is the length up to which an enum is shown in place of its kind.
	maxShapeEnum = 120
	// maxWrapping bounds the arrays and maps that lie around one object.
	maxWrapping = 4
)

// A shaper writes what a response looks like, far more briefly than its schema:
//
//	{items:[{id:integer, state:"open"|"closed", owner:{…}|null}], labels:{*:string}}
type shaper struct {
	schemas *compiler
	// opened has the path at which each object shows its fields, by its fingerprint.
	opened map[uint64]string
	// folded are the objects that were met and not shown.
	folded []part
	// wrappings counts down the arrays and maps that may still be entered, since their variants multiply.
	wrappings int
}

// shapeOf returns the shape of root within budget, and the path of something that it leaves out.
func (c *compiler) shapeOf(root part, budget int) (shape, folded string) {
	if root.skip == 0 {
		w := &shaper{schemas: c, opened: map[uint64]string{}}
		shape = w.unfold(root, budget)
		hidesRoot := slices.ContainsFunc(w.folded, func(p part) bool { return strings.TrimRight(p.path, "[]") == strings.TrimRight(root.path, "[]") })
		if !hidesRoot && len(shape) <= budget {
			if len(w.folded) > 0 {
				folded = w.folded[0].path
			}
			return shape, folded
		}
	}
	return c.fieldList(root, budget)
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint is the same for objects whose fields are written alike, since documents repeat them.
func fingerprint(object *schema) uint64 {
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	for _, p := range object.properties {
		maphash.WriteComparable(&hash, p.node.file)
		_, _ = hash.WriteString(p.name) // it never fails
		_, _ = hash.WriteString(p.node.Raw)
	}
	return hash.Sum64()
}

// unfold opens objects, the shallowest first, for as long as they fit.
func (w *shaper) unfold(root part, budget int) string {
	var order []uint64
	size := len(w.write(root))
	for pending := w.folded; len(pending) > 0 && size < budget; pending = pending[1:] {
		next := pending[0]
		id := fingerprint(next.schema)
		if _, isOpen := w.opened[id]; isOpen {
			continue
		}
		w.folded = nil
		if cost := len(w.fields(next)); size+cost <= budget {
			w.opened[id], order = next.path, append(order, id)
			size, pending = size+cost, append(pending, w.folded...)
		}
	}
	for { // a repeat that was counted as folded may since have grown into a path
		w.folded = nil
		shape := w.write(root)
		if len(shape) <= budget || len(order) == 0 {
			return shape
		}
		delete(w.opened, order[len(order)-1])
		order = order[:len(order)-1]
	}
}

// fieldList shows as many as fit of the fields that p's objects have.
func (c *compiler) fieldList(p part, budget int) (shape, folded string) {
	w, fields := &shaper{schemas: c}, c.allFields(p.schema).properties
	fields = fields[min(p.skip, len(fields)):]
	var entries []string
	for i := range fields {
		entry := w.field(p.path, &fields[i])
		budget -= len(entry) + len(", ")
		if budget < 0 && i > 0 {
			entries, folded = append(entries, fmt.Sprintf("… %d more", len(fields)-i)), p.continued(i)
			break
		}
		entries = append(entries, entry)
	}
	if len(w.folded) > 0 {
		folded = cmp.Or(folded, w.folded[0].path)
	}
	return c.around(p.schema) + "{" + strings.Join(entries, ", ") + "}", folded
}

func (w *shaper) write(p part) string {
	w.wrappings = 1000
	return w.value(p, 0)
}

func (w *shaper) value(p part, depth int) string {
	s := p.schema
	if s.err != nil || s.absent != "" && len(s.forms()) == 0 {
		return "unknown"
	}
	var choices []string
	for _, f := range s.forms() {
		if choice := w.form(f, p.path, depth); !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	if len(choices) == 0 {
		return "any"
	}
	if s.nullable && !strings.HasSuffix(choices[len(choices)-1], "|null") {
		choices = append(choices, jsonx.Null)
	}
	return strings.Join(choices, "|")
}

func (w *shaper) form(f form, path string, depth int) string {
	held := func(n *node) string {
		if w.wrappings--; depth == maxWrapping || w.wrappings < 0 {
			return "…"
		}
		return w.value(part{path: path + "[]", schema: w.schemas.compile(n, 0)}, depth+1)
	}
	switch {
	case f.kind == jsonx.Array:
		return "[" + held(f.items) + "]"
	case f.kind == jsonx.Object && len(f.properties) > 0:
		return w.object(part{path: path, schema: f.schema})
	case f.kind == jsonx.Object && f.extra != nil:
		return "{*:" + held(f.extra) + "}"
	case f.binary:
		return "binary"
	}
	if len(f.enum) > 0 && len(f.enum) < maxShapeEnum && len(f.kinds) == 1 {
		if values := strings.Join(f.enum, "|"); len(values) <= maxShapeEnum {
			return values
		}
	}
	return f.kind
}

func (w *shaper) object(p part) string {
	switch at, isOpen := w.opened[fingerprint(p.schema)]; {
	case !isOpen:
		w.folded = append(w.folded, p)
		return foldedObject
	case at != p.path:
		return "like ." + strings.TrimPrefix(strings.TrimPrefix(at, partResponse), ".")
	}
	return w.fields(p)
}

func (w *shaper) fields(p part) string {
	var entries []string
	for i := range p.schema.properties {
		if field := &p.schema.properties[i]; !w.schemas.field(field).writeOnly {
			entries = append(entries, w.field(p.path, field))
		}
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// field quotes a name that jq would need quoted.
func (w *shaper) field(path string, p *property) string {
	name := p.name
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && r != '_' }) {
		name = jsonx.Quote(name)
	}
	return name + ":" + w.write(part{path: path + "." + p.name, schema: p.schema})
}
