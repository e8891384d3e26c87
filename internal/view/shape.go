package view

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

const (
	maxSample = 60
	// fewKeys is how many keys stand for an object with more than manyKeys:
	// such an object is a map, and its values are alike.
	fewKeys  = 5
	manyKeys = 60
)

// A branch is one line of a shape, and the lines under it.
type branch struct {
	line     string
	depth    int
	children []*branch
	// members are the values that would become children, and hidden counts the rest.
	members []member
	hidden  int
}

type member struct {
	step  string // in jq's syntax
	value gjson.Result
}

// Shape describes JSON, or one JSON value a line, in about budget bytes: its
// keys, the lengths of its arrays, and the first item of each as a sample.
// It goes breadth first, so that what the budget leaves out is the deepest.
func Shape(text string, budget int) string {
	budget = min(budget, OutlineBytes)
	text = strings.TrimSpace(text)
	value, label := gjson.Parse(text), ""
	if !jsonx.Valid(text) {
		line, _, _ := strings.Cut(text, "\n")
		value, label = gjson.Parse(line), fmt.Sprintf("%d lines of JSON; the first is: ", strings.Count(text, "\n")+1)
	}
	root := newBranch(label, value, 0)
	budget -= root.cost()
	for queue := []*branch{root}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for i, m := range b.members {
			child := newBranch(m.step+": ", m.value, b.depth+1)
			if child.cost() > budget {
				b.hidden += len(b.members) - i
				break
			}
			budget -= child.cost()
			b.children, queue = append(b.children, child), append(queue, child)
		}
	}
	var out strings.Builder
	root.write(&out)
	return strings.TrimSuffix(out.String(), "\n")
}

func newBranch(label string, value gjson.Result, depth int) *branch {
	b := &branch{depth: depth}
	if value.Type != gjson.JSON {
		b.line = label + content.Abridge(value.Raw, maxSample)
		return b
	}
	count, isArray := 0, value.IsArray()
	for key, item := range value.All() {
		count++
		if isArray && count == 1 {
			b.members = append(b.members, member{"[0]", item})
		} else if !isArray && count <= manyKeys {
			b.members = append(b.members, member{jsonx.KeyStep(content.Abridge(key.Str, 2*maxSample)), item})
		}
	}
	if isArray {
		b.line = fmt.Sprintf("%sarray of %d", label, count)
		return b
	}
	if count > manyKeys && depth > 0 {
		b.members = b.members[:fewKeys]
	}
	b.line, b.hidden = fmt.Sprintf("%sobject of %d", label, count), count-len(b.members)
	return b
}

func (b *branch) cost() int { return 2*b.depth + len(b.line) + 1 }

func (b *branch) write(out *strings.Builder) {
	indent := strings.Repeat("  ", b.depth)
	out.WriteString(indent + b.line + "\n")
	for _, child := range b.children {
		child.write(out)
	}
	if b.hidden > 0 && len(b.children) > 0 {
		fmt.Fprintf(out, "%s  … %d more\n", indent, b.hidden)
	}
}
