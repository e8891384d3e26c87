package pptx

import (
	"slices"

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

// shapes writes a slide's shapes by where they stand. The order of the file is that in which they were drawn.
func (s slide) shapes(tree *parts.Node) {
	placed, unplaced := s.boxes(tree, func(r rectangle) rectangle { return r })
	for _, shape := range unplaced {
		s.shape(shape)
	}
	for _, b := range readingOrder(placed) {
		s.shape(b.shape)
	}
}

// shows reports whether a shape has anything for the text.
func (s slide) shows(shape *parts.Node) bool {
	if shape.Name != "sp" {
		return shape.Name == "graphicFrame" || shape.Name == "pic"
	}
	if shape == s.title || isFurniture(shape) && !s.whole {
		return false
	}
	return drawing.Words(shape) != "" || s.link(shape) != ""
}

func (s slide) shape(shape *parts.Node) {
	switch shape.Name {
	case "graphicFrame":
		drawing.Graphic(s.w, s.part, shape.Find("graphicData"))
	case "pic":
		s.w.Paragraph(s.w.Inline([]markdown.Span{{Text: s.w.Image(drawing.Description(shape.Find("cNvPr"))), Link: s.link(shape)}}))
	default:
		drawing.Text(s.w, s.part, shape.Child("txBody"), s.layout.listStyles(placeholder(shape))...)
		s.w.Paragraph(s.w.Target(s.link(shape)))
	}
}

// link returns where a click on a whole shape leads.
func (s slide) link(shape *parts.Node) string {
	return s.part.Link(shape.Find("cNvPr").Child("hlinkClick").Ref("id"))
}

func placeholder(shape *parts.Node) *parts.Node { return shape.Find("nvPr").Child("ph") }

// isFurniture reports whether a shape is one that every slide repeats.
func isFurniture(shape *parts.Node) bool {
	return slices.Contains([]string{"sldNum", "dt", "ftr", "hdr"}, placeholder(shape).Attr("type"))
}
