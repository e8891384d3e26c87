package pptx

import (
	"cmp"

	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// boxes returns the shapes of a group that have something to say, and apart those
// whose place is not known. Place puts a rectangle of the group on the slide.
func (s slide) boxes(group *parts.Node, place func(rectangle) rectangle) (placed []box, unplaced []*parts.Node) {
	for _, shape := range group.Children() {
		if shape.Name == "grpSp" {
			frame := shape.Child("grpSpPr", "xfrm")
			inside, rest := s.boxes(shape, func(r rectangle) rectangle { return place(outOfGroup(r, frame)) })
			placed, unplaced = append(placed, inside...), append(unplaced, rest...)
			continue
		}
		if !s.shows(shape) {
			continue
		}
		if frame := cmp.Or(frameOf(shape), s.layout.frame(placeholder(shape))); frame != nil {
			at := place(rectangleOf(frame.Child("off"), frame.Child("ext")))
			placed = append(placed, box{shape, at, lookOf(shape, at)})
		} else {
			unplaced = append(unplaced, shape)
		}
	}
	return placed, unplaced
}

// frameOf returns the element that places a shape, or nil if it inherits its place.
func frameOf(shape *parts.Node) *parts.Node {
	if frame := cmp.Or(shape.Child("spPr", "xfrm"), shape.Child("xfrm")); frame.Child("off") != nil {
		return frame
	}
	return nil
}

func rectangleOf(corner, size *parts.Node) rectangle {
	x, y := float64(corner.Int("x", 0)), float64(corner.Int("y", 0))
	return rectangle{{x, x + float64(max(size.Int("cx", 0), 1))}, {y, y + float64(max(size.Int("cy", 0), 1))}}
}

// outOfGroup moves and scales r, since a group has coordinates of its own.
func outOfGroup(r rectangle, frame *parts.Node) rectangle {
	if frame.Child("chExt").Int("cx", 0) == 0 {
		return r
	}
	outer, inner := rectangleOf(frame.Child("off"), frame.Child("ext")), rectangleOf(frame.Child("chOff"), frame.Child("chExt"))
	for along, e := range r {
		scale := outer[along].length() / inner[along].length()
		from := outer[along].from + (e.from-inner[along].from)*scale
		r[along] = extent{from, from + e.length()*scale}
	}
	return r
}
