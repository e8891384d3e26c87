package openapi

import "slices"

// A Filter selects operations. An empty list selects all.
type Filter struct {
	// Names are tool names, or operationIds as written.
	Names []string
	Tags  []string
}

// Apply returns the operations that match both lists, and the entries that match no operation.
func (f Filter) Apply(operations []*Operation) (selected []*Operation, unmatched Filter) {
	unmatched = Filter{slices.Clone(f.Names), slices.Clone(f.Tags)}
	for _, op := range operations {
		named := func(name string) bool { return name == op.Name || name == op.ID }
		tagged := func(tag string) bool { return slices.Contains(op.Tags, tag) }
		unmatched = Filter{slices.DeleteFunc(unmatched.Names, named), slices.DeleteFunc(unmatched.Tags, tagged)}
		hasName := len(f.Names) == 0 || slices.ContainsFunc(f.Names, named)
		hasTag := len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, tagged)
		if hasName && hasTag {
			selected = append(selected, op)
		}
	}
	return selected, unmatched
}
