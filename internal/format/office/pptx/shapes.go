package pptx

import (
	"cmp"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/drawing"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A slide writes the shapes of one slide.
type slide struct {
	*converter
	part   *parts.Part
	layout *layout
	// title is the shape that the heading already shows.
	title *parts.Node
}

// shapes writes a group in the order in which a screen reader would speak it.
func (s slide) shapes(group *parts.Node) {
	for _, shape := range group.Children() {
		switch shape.Name {
		case "grpSp":
			s.shapes(shape)
		case "graphicFrame":
			drawing.Graphic(s.w, s.part, shape.Find("graphicData"))
		case "pic":
			s.w.Paragraph(s.w.Inline([]markdown.Span{{Text: s.w.Image(drawing.Description(shape.Find("cNvPr"))), Link: s.link(shape)}}))
		case "sp":
			if shape != s.title && (s.whole || !isFurniture(shape)) {
				drawing.Text(s.w, s.part, shape.Child("txBody"), s.layout.listStyles(placeholder(shape))...)
				s.w.Paragraph(s.w.Target(s.link(shape)))
			}
		}
	}
}

// link returns where a click on a whole shape leads.
func (s slide) link(shape *parts.Node) string {
	return s.part.Link(shape.Find("cNvPr").Child("hlinkClick").Ref("id"))
}

func placeholder(shape *parts.Node) *parts.Node { return shape.Child("nvSpPr", "nvPr", "ph") }

// isFurniture reports whether a shape is one that every slide repeats.
func isFurniture(shape *parts.Node) bool {
	kind := placeholder(shape).Attr("type")
	return kind == "sldNum" || kind == "dt" || kind == "ftr" || kind == "hdr"
}

// A layout holds the list styles that a slide's placeholders inherit.
type layout struct {
	byIndex map[string]*parts.Node
	// body is the master's style for content.
	body *parts.Node
}

// layout reads a layout or a master, once.
func (c *converter) layout(name string) *layout {
	if l, known := c.layouts[name]; known {
		return l
	}
	l := &layout{byIndex: map[string]*parts.Node{}}
	c.layouts[name] = l
	if !c.archive.Has(name) {
		return l
	}
	root := c.archive.Tree(name)
	for shape := range root.All("sp") {
		if holder := placeholder(shape); holder != nil {
			l.byIndex[holder.Attr("idx")] = shape.Child("txBody", "lstStyle")
		}
	}
	l.body = cmp.Or(root.Child("txStyles", "bodyStyle"), c.layout(c.archive.Part(name).OfKind("slideMaster")).body)
	return l
}

// listStyles returns what a placeholder inherits, from the nearest. Other shapes have no bullets but their own.
func (l *layout) listStyles(holder *parts.Node) []*parts.Node {
	if kind := holder.Attr("type"); holder == nil || kind != "" && kind != "body" && kind != "obj" {
		return nil
	}
	return []*parts.Node{l.byIndex[holder.Attr("idx")], l.body}
}
