package openapi

import (
	"cmp"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// maxVariants is the number of alternatives past which only their kinds are kept.
const maxVariants = 32

// settle adds to s the alternatives that its parts offer. It leaves s with
// kinds or with variants, never both.
func (c *compiler) settle(s *schema, parts []*node, depth int) {
	var choices [][]*schema
	for _, part := range parts {
		for _, keyword := range []string{"oneOf", "anyOf"} {
			listed := part.get(keyword).members()
			if len(listed) == 0 || c.isChosen(listed, parts) {
				continue
			}
			s.polymorphic = s.polymorphic || part.get("discriminator") != nil
			switch variants := c.flatten(s, listed, depth); {
			case len(variants) > 1:
				choices = append(choices, variants)
			case len(variants) == 1:
				own := s.description
				c.merge(s, variants[0])
				s.description = cmp.Or(own, s.description)
			}
		}
	}
	extensions := c.extensions(s, parts, depth)
	ofObjects := !slices.ContainsFunc(slices.Concat(choices...), (*schema).hasOtherThanObjects)
	isCompound := len(choices) > 1 || len(extensions) > 0
	switch {
	case len(s.properties) > 0 || ofObjects && isCompound:
		c.absorb(s, append(choices, extensions))
	case len(choices) > 0:
		s.abridged = s.abridged || isCompound
		c.choose(s, choices[len(choices)-1])
	}
}

// isChosen reports whether one of the listed variants is among parts: a child
// that extends the parent which lists it does not inherit its siblings.
func (c *compiler) isChosen(listed, parts []*node) bool {
	return slices.ContainsFunc(listed, func(variant *node) bool {
		base, _ := c.annotated(variant)
		return slices.Contains(parts, cmp.Or(base, variant))
	})
}

// flatten compiles variants, splices in their own, and moves nulls and errors up to s.
func (c *compiler) flatten(s *schema, listed []*node, depth int) []*schema {
	var flat []*schema
	seen := map[*schema]bool{s: true}
	for _, n := range listed {
		variant := c.compile(n, depth+1)
		s.err, s.absent, s.nullable = cmp.Or(s.err, variant.err), cmp.Or(s.absent, variant.absent), s.nullable || variant.nullable
		leaves := variant.variants
		switch onlyNull := variant.nullable && len(variant.kinds) == 0 && !variant.abridged; {
		case leaves != nil:
			s.abridged = s.abridged || variant.open || variant.abridged
			s.polymorphic, s.mentioned = s.polymorphic || variant.polymorphic, united(s.mentioned, united(variant.required, variant.mentioned))
		case !onlyNull:
			leaves = []*schema{variant}
		}
		if !c.afford(s, len(leaves)) {
			return nil
		}
		for _, leaf := range leaves {
			if !seen[leaf] {
				seen[leaf], flat = true, append(flat, leaf)
			}
		}
	}
	return flat
}

// choose makes s, which has no fields of its own, one of variants.
func (c *compiler) choose(s *schema, variants []*schema) {
	switch {
	case len(s.kinds) > 0 && !s.is(jsonx.Object) && !s.is(jsonx.Array):
		if s.enum == nil {
			s.enum = c.everyValue(s, variants)
		}
	case slices.ContainsFunc(variants, func(v *schema) bool { return len(v.kinds) == 0 }):
		// A variant that allows anything adds nothing to what s says itself.
	case len(variants) > maxVariants:
		s.kinds = kindsOf(variants)
	default:
		s.kinds, s.variants = nil, variants
		return
	}
	for _, v := range variants {
		s.abridged = s.abridged || len(v.properties)+len(v.required) > 0 || v.takesUnlisted("")
	}
}

// kindsOf returns the kinds that any of variants has.
func kindsOf(variants []*schema) []string {
	var all schema
	for _, variant := range variants {
		all.addKinds(variant.kinds)
	}
	return all.kinds
}

// everyValue returns each value of the variants' enums once, or nil if a variant has no enum.
func (c *compiler) everyValue(s *schema, variants []*schema) []string {
	var values []string
	seen := map[string]bool{}
	for _, variant := range variants {
		if variant.enum == nil || !c.afford(s, len(variant.enum)) {
			return nil
		}
		for _, value := range variant.enum {
			if !seen[value] {
				seen[value], values = true, append(values, value)
			}
		}
	}
	return values
}

// absorb makes the fields of each choice's variants optional fields of s.
func (c *compiler) absorb(s *schema, choices [][]*schema) {
	own, position := len(s.properties), s.positions()
	variants := slices.Concat(choices...)
	listings := make([]int, own) // how many variants list each field
	for _, v := range variants {
		if !c.afford(s, len(v.properties)+len(s.mentioned)+len(v.required)) {
			return
		}
		isMoreOpen := v.open && !s.open
		s.abridged = s.abridged || v.abridged || isMoreOpen
		s.polymorphic = s.polymorphic || v.polymorphic
		s.mentioned = united(s.mentioned, united(v.required, v.mentioned))
		for _, p := range v.properties {
			at, known := position[p.name]
			switch {
			case !known:
				at = len(s.properties)
				position[p.name], s.properties, listings = at, append(s.properties, p), append(listings, 0)
			case at >= own && c.afford(s, len(s.properties[at].others)+len(p.others)): // what s itself says holds for every variant
				s.properties[at].widen(p)
			}
			listings[at]++
		}
	}
	for at := own; at < len(listings); at++ {
		if p := &s.properties[at]; listings[at] < len(variants) {
			p.unchecked, p.schema = true, nil
		}
	}
	s.hasProperties = s.hasProperties || len(s.properties) > 0
	if len(s.kinds) == 0 && slices.ContainsFunc(variants, (*schema).hasOtherThanObjects) {
		s.kinds = united(kindsOf(variants), []string{jsonx.Object})
	}
}

// widen lets p have any value that other may have.
func (p *property) widen(other property) {
	p.unchecked, p.schema = p.unchecked || other.unchecked, nil
	for _, n := range append([]*node{other.node}, other.others...) {
		same := func(known *node) bool { return known.Raw == n.Raw && known.file == n.file }
		if !same(p.node) && !slices.ContainsFunc(p.others, same) {
			p.others = append(slices.Clip(p.others), n)
		}
	}
}

// field returns p's schema, which admits what any of its definitions does.
func (c *compiler) field(p *property) *schema {
	if p.schema != nil {
		return p.schema
	}
	first := c.compile(p.node, 0)
	if len(p.others) == 0 {
		p.schema = first
		if p.unchecked {
			p.schema = new(*first)
			p.schema.unchecked, p.schema.linked = true, false
		}
		return p.schema
	}
	definitions := append([]*node{p.node}, p.others...)
	s := &schema{}
	variants := c.flatten(s, definitions, 0)
	hasUntyped := slices.ContainsFunc(variants, func(v *schema) bool { return len(v.kinds) == 0 || v.binary })
	if kinds := kindsOf(variants); len(kinds) == 1 && isScalar(kinds[0]) && !hasUntyped {
		s.kinds = kinds // so that the values of a tag make one enum
	}
	if len(variants) == 1 {
		c.merge(s, variants[0])
	} else if len(variants) > 1 {
		c.choose(s, variants)
	}
	s.description, s.unchecked = first.description, p.unchecked
	s.readOnly = !slices.ContainsFunc(definitions, func(n *node) bool { return !n.schema.readOnly })
	p.schema = s
	return s
}
