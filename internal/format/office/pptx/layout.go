package pptx

import (
	"cmp"

	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A layout holds what a slide's placeholders inherit.
type layout struct {
	// byIndex and byKind are its own placeholders.
	byIndex, byKind map[string]*parts.Node
	// body is the master's style for content.
	body   *parts.Node
	master *layout
}

// layout reads a layout or a master, once.
func (c *converter) layout(name string) *layout {
	if l, known := c.layouts[name]; known {
		return l
	}
	l := &layout{byIndex: map[string]*parts.Node{}, byKind: map[string]*parts.Node{}}
	l.master = l
	c.layouts[name] = l
	if !c.archive.Has(name) {
		return l
	}
	root := c.archive.Tree(name)
	for shape := range root.All("sp") {
		if holder := placeholder(shape); holder != nil {
			l.byIndex[holder.Attr("idx")], l.byKind[kindOf(holder)] = shape, shape
		}
	}
	l.master = c.layout(c.archive.Part(name).OfKind("slideMaster"))
	l.body = cmp.Or(root.Child("txStyles", "bodyStyle"), l.master.body)
	return l
}

// kindOf returns the type of a placeholder, as a master has it.
func kindOf(holder *parts.Node) string {
	if kind := holder.Attr("type"); kind != "" && kind != "obj" {
		return kind
	}
	return "body"
}

// frame returns the element that places a placeholder, or nil.
func (l *layout) frame(holder *parts.Node) *parts.Node {
	if holder == nil {
		return nil
	}
	return cmp.Or(frameOf(l.byIndex[holder.Attr("idx")]), frameOf(l.master.byKind[kindOf(holder)]))
}

// listStyles returns what a placeholder inherits, from the nearest. Other shapes have no bullets but their own.
func (l *layout) listStyles(holder *parts.Node) []*parts.Node {
	if holder == nil || kindOf(holder) != "body" {
		return nil
	}
	return []*parts.Node{l.byIndex[holder.Attr("idx")].Child("txBody", "lstStyle"), l.body}
}
