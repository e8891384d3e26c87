package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// maxMerged bounds the fields, values and variants that allOf and oneOf copy, over a whole document.
const maxMerged = 2_000_000

var (
	errExpansion = fmt.Errorf("its schemas expand past the limit of %d merged fields", maxMerged)
	errChain     = fmt.Errorf("its schemas chain more than %d $ref, allOf or oneOf", maxRefHops)
)

// A compiler turns nodes into schemas, each one once.
type compiler struct {
	files  *loader
	merged int
	// children lists, for each named schema of a file, those that extend it.
	children map[*file]map[*node][]*node
}

// afford counts n more copies, and fails s if they are too many.
func (c *compiler) afford(s *schema, n int) bool {
	c.merged += n
	if c.merged > maxMerged {
		s.err = errExpansion
	}
	return c.merged <= maxMerged
}

// link compiles n and all that it reaches, so that later readers change nothing.
func (c *compiler) link(n *node) (*schema, error) {
	root := c.compile(n, 0)
	var reached []*schema
	for pending := []*schema{root}; len(pending) > 0; {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.err != nil {
			for _, unfinished := range reached {
				unfinished.linked = false
			}
			return nil, s.err
		}
		if s.linked {
			continue
		}
		s.linked = true
		reached, pending = append(reached, s), append(pending, s.variants...)
		for _, nested := range []*node{s.items, s.extra} {
			if nested != nil {
				pending = append(pending, c.compile(nested, 0))
			}
		}
		for i := range s.properties {
			pending = append(pending, c.field(&s.properties[i]))
		}
	}
	return root, nil
}

// compile returns n's schema, which for a missing node allows any value. Asked
// again while it is at work on n, it returns what it has so far.
func (c *compiler) compile(n *node, depth int) *schema {
	if n == nil {
		return &schema{}
	}
	if n.schema != nil {
		return n.schema
	}
	s := &schema{unfinished: true}
	n.schema = s
	defer func() { s.unfinished = false }()
	switch base, notes := c.annotated(n); {
	case depth > maxRefHops:
		s.err = errChain
	case base != nil && len(n.members()) == 1 && len(notes) == 1:
		n.schema = c.compile(base, depth+1)
	case base != nil && !c.compile(base, depth+1).unfinished:
		*s = *base.schema // the two share their fields
		s.title, s.linked = cmp.Or(n.text("title"), s.title), false
		for _, note := range notes {
			c.merge(s, ownKeywords(note))
		}
		if s.binary && len(s.forms()) == 0 {
			s.finish()
		}
	default:
		var parts []*node
		c.include(s, n, &parts, depth)
		c.settle(s, parts, depth)
		s.finish()
	}
	return n.schema
}

// annotated returns the one schema that n stands for, if all else that it says
// is notes on that schema, such as a description. The last of notes is n.
func (c *compiler) annotated(n *node) (base *node, notes []*node) {
	if shapes(n) {
		return nil, nil
	}
	var bases []*node
	if reference := n.text("$ref"); reference != "" {
		target, err := c.files.target(n.file, reference)
		if err != nil {
			return nil, nil
		}
		bases = append(bases, target)
	}
	for _, part := range n.get("allOf").members() {
		if shapes(part) || part.get("$ref") != nil || part.get("allOf") != nil {
			bases = append(bases, part)
		} else {
			notes = append(notes, part)
		}
	}
	if len(bases) != 1 {
		return nil, nil
	}
	return bases[0], append(notes, n)
}

// include merges into s what n says, and what its $ref and allOf say. It adds
// each of those nodes to parts once, the outermost first.
func (c *compiler) include(s *schema, n *node, parts *[]*node, depth int) {
	if depth > maxRefHops {
		s.err = errChain
		return
	}
	if !c.afford(s, len(*parts)) || slices.Contains(*parts, n) {
		return
	}
	*parts = append(*parts, n)
	own := ownKeywords(n)
	s.title = cmp.Or(s.title, own.title)
	if reference := n.text("$ref"); reference != "" {
		switch target, err := c.files.target(n.file, reference); {
		case errors.Is(err, errAlone):
			s.absent = reference
		case err != nil:
			s.err = err
		default:
			c.include(s, target, parts, depth+1)
		}
	}
	c.merge(s, own)
	for _, part := range n.get("allOf").members() {
		c.include(s, part, parts, depth+1)
	}
	s.description = cmp.Or(own.description, s.description)
}

// merge adds to s what part says. A valid value satisfies both, so where they
// differ either will do, and the later wins.
func (c *compiler) merge(s, part *schema) {
	s.err, s.absent = cmp.Or(s.err, part.err), cmp.Or(s.absent, part.absent)
	s.title, s.description = cmp.Or(s.title, part.title), cmp.Or(part.description, s.description)
	s.items, s.extra = cmp.Or(part.items, s.items), cmp.Or(part.extra, s.extra)
	s.nullable, s.binary = s.nullable || part.nullable, s.binary || part.binary
	s.readOnly, s.writeOnly = s.readOnly || part.readOnly, s.writeOnly || part.writeOnly
	s.open, s.closed = s.open || part.open, s.closed || part.closed
	s.hasProperties = s.hasProperties || part.hasProperties
	s.polymorphic, s.abridged = s.polymorphic || part.polymorphic, s.abridged || part.abridged
	if part.kinds != nil {
		s.kinds = part.kinds
	}
	if part.enum != nil {
		s.enum = part.enum
	}
	for _, keyword := range part.keywords {
		s.keywords = append(slices.DeleteFunc(slices.Clone(s.keywords), func(k *node) bool { return k.key == keyword.key }), keyword)
	}
	s.required, s.mentioned = united(s.required, part.required), united(s.mentioned, part.mentioned)
	if c.afford(s, len(part.enum)+len(part.required)+len(part.mentioned)) {
		c.addProperties(s, part.properties)
	}
}

// united returns the names in either list. It changes neither.
func united(names, more []string) []string {
	if len(more) == 0 {
		return names
	}
	all := slices.Concat(names, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// addProperties appends the fields that s lacks. One that it has is replaced
// if it is defined anew, rather than annotated.
func (c *compiler) addProperties(s *schema, added []property) {
	if len(added) == 0 || !c.afford(s, len(s.properties)+len(added)) {
		return
	}
	position := s.positions()
	s.properties = slices.Grow(s.properties, len(added))
	for _, p := range added {
		if i, ok := position[p.name]; !ok {
			position[p.name], s.properties = len(s.properties), append(s.properties, p)
		} else if cmp.Or(p.node.get("type"), p.node.get("$ref"), p.node.get("readOnly")) != nil {
			s.properties[i] = p
		}
	}
}

// positions returns the index of each field, by its written name.
func (s *schema) positions() map[string]int {
	position := make(map[string]int, len(s.properties))
	for i, p := range s.properties {
		position[p.name] = i
	}
	return position
}
