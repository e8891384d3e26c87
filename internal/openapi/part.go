package openapi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A part is a place in an operation's arguments or in its response.
type part struct {
	path   string
	schema *schema
	// skip is the number of fields, or of an enum's values, that an earlier answer listed.
	skip int
}

// continued returns the path that goes on after n more entries.
func (p part) continued(n int) string { return fmt.Sprintf("%s.%d-", p.path, p.skip+n) }

// descend follows steps from p: the keys of fields, which may hold dots
// themselves, and at the end perhaps a number of entries to skip, as in "40-".
func (c *compiler) descend(p part, steps string) (part, error) {
	for {
		for strings.HasPrefix(steps, "[]") {
			p.path, steps = p.path+"[]", steps[len("[]"):]
		}
		steps = strings.TrimPrefix(steps, ".")
		if steps == "" {
			p.path = strings.TrimRight(p.path, "[]") // its schema is still the array's
			return p, nil
		}
		object := c.allFields(p.schema)
		var found *property
		var spelled string
		for i, field := range object.properties {
			for _, name := range []string{field.key, field.name} {
				if _, ok := cutStep(steps, name); ok && len(name) > len(spelled) {
					found, spelled = &object.properties[i], name
				}
			}
		}
		if found == nil {
			return p.skipping(steps, object)
		}
		p, steps = part{path: p.path + "." + spelled, schema: found.schema}, steps[len(spelled):]
	}
}

// cutStep cuts name from the start of steps, if it is the whole of a step there.
func cutStep(steps, name string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(steps, name)
	return rest, ok && (rest == "" || strings.ContainsAny(rest[:1], ".["))
}

func (p part) skipping(step string, object *schema) (part, error) {
	const maxListed = 600
	count, isCount := strings.CutSuffix(step, "-")
	if n, err := strconv.Atoi(count); err == nil && isCount && n >= 0 {
		p.path, p.skip = strings.TrimRight(p.path, "[]"), n
		return p, nil
	}
	names := make([]string, len(object.properties))
	for i, field := range object.properties {
		names[i] = field.name
	}
	if len(names) == 0 {
		return part{}, fmt.Errorf("%s has no fields, so there is no %q in it", p.path, step)
	}
	return part{}, fmt.Errorf("%s has no %q; its fields are %s", p.path, step, content.Abridge(strings.Join(names, ", "), maxListed))
}

// leaves returns the forms that s holds once arrays and maps are seen through.
func (c *compiler) leaves(s *schema) []form {
	var leaves []form
	seen := map[*schema]bool{s: true}
	for pending := s.forms(); len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		if inner := f.held(); inner == nil {
			leaves = append(leaves, f)
		} else if held := c.compile(inner, 0); !seen[held] {
			seen[held], pending = true, append(pending, held.forms()...)
		}
	}
	return leaves
}

// objectsIn returns those of the leaves of s that have fields.
func (c *compiler) objectsIn(s *schema) []form {
	return slices.DeleteFunc(c.leaves(s), func(f form) bool { return f.kind != jsonx.Object || len(f.properties) == 0 })
}

// allFields returns one object with the fields of all the objects in s, compiled.
func (c *compiler) allFields(s *schema) *schema {
	all, objects := &schema{kinds: []string{jsonx.Object}}, c.objectsIn(s)
	if len(objects) == 1 {
		all.required = objects[0].required
	}
	position := map[string]int{}
	for _, object := range objects {
		for i := range object.properties {
			field := c.field(&object.properties[i])
			p := object.properties[i]
			if at, known := position[p.name]; !known {
				position[p.name], all.properties = len(all.properties), append(all.properties, p)
			} else {
				all.properties[at].schema = either(all.properties[at].schema, field)
			}
		}
	}
	return all
}

// around says what [compiler.allFields] has seen through, in words that go before those fields.
func (c *compiler) around(s *schema) string {
	var words string
	switch {
	case s.mayBe(jsonx.Array):
		words = "an array of "
	case s.is(jsonx.Object) && len(s.properties) == 0 && s.extra != nil:
		words = "a map of "
	}
	if n := len(c.objectsIn(s)); n > 1 {
		words += fmt.Sprintf("%d variants, whose fields together are ", n)
	}
	return words
}

// either returns a schema that has the forms of both a and b.
func either(a, b *schema) *schema {
	if a == b || len(a.variants) >= maxVariants {
		return a
	}
	both := &schema{description: a.description, nullable: a.nullable || b.nullable}
	for _, f := range append(a.forms(), b.forms()...) {
		isSame := func(known *schema) bool {
			isSameScalar := isScalar(f.kind) && known.is(f.kind) && slices.Equal(known.enum, f.enum)
			return isSameScalar || known == f.schema
		}
		if !slices.ContainsFunc(both.variants, isSame) {
			both.variants = append(both.variants, f.schema)
		}
	}
	return both
}
