package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/openapi"
)

// Line returns the line by which an operation is listed under name.
func Line(name string, op *openapi.Operation) string {
	line := fmt.Sprintf("%s: %s %s", name, op.Method, op.Path)
	if op.Summary != "" || op.Description != "" {
		line += " - " + op.Headline()
	}
	if op.Deprecated {
		line += " (deprecated)"
	}
	return line
}

// Tags lists as many tags as fit in size bytes, each with its number of
// operations, the largest first. An operation with no tag counts under the first word of its path.
func Tags(operations []*openapi.Operation, size int) string {
	counts := map[string]int{}
	for _, op := range operations {
		for _, tag := range op.Tags {
			counts[tag]++
		}
		if len(op.Tags) == 0 {
			counts[cmp.Or(append(routeOf(op.Path).fixed, "/")...)]++
		}
	}
	tags := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	var listed []string
	for i, tag := range tags {
		entry := fmt.Sprintf("%s (%d)", tag, counts[tag])
		size -= len(entry) + len(", ")
		if size < 0 {
			listed = append(listed, fmt.Sprintf("and %d more", len(tags)-i))
			break
		}
		listed = append(listed, entry)
	}
	return cmp.Or(strings.Join(listed, ", "), "none")
}
