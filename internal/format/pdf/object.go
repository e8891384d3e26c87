package pdf

import (
	"cmp"
	"strconv"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
)

// The kinds of page object.
const (
	textKind = 1 + iota
	pathKind
	imageKind
	shadingKind
	formKind
)

// An object is something that a page draws.
type object struct {
	handle int
	box    layout.Box
	setting
}

// A setting is what an object has from the forms and the marks around it.
type setting struct {
	// toPage maps the space of its form to that of package layout.
	toPage matrix
	// clip bounds all that it can paint.
	clip layout.Box
	// layer is the same for objects that are switched on and off together, and empty for those that cannot be.
	layer string
}

func (s *scene) readObjects() {
	for i := range s.Call("FPDFPage_CountObjects", s.handle) {
		s.readObject(s.Call("FPDFPage_GetObject", s.handle, i), setting{toPage: toLayout, clip: s.paper})
	}
}

func (s *scene) readObject(handle int, outer setting) {
	o := object{handle: handle, box: outer.toPage.box(s.Numbers("FPDFPageObj_GetBounds", 4, handle)), setting: outer}
	kind := s.Call("FPDFPageObj_GetType", handle)
	o.clip = s.clipOf(o)
	o.layer += s.layerOf(handle)
	switch kind {
	case formKind:
		o.toPage = s.matrixOf(o)
		o.layer += " " + strconv.Itoa(handle) // PDFium does not say whether a form is a layer
		for i := range s.Call("FPDFFormObj_CountObjects", handle) {
			s.readObject(s.Call("FPDFFormObj_GetObject", handle, i), o.setting)
		}
		return
	case textKind:
		s.texts = append(s.texts, s.readText(o))
	case pathKind:
		s.addPath(o)
	case imageKind:
		s.images = append(s.images, o.box.Intersect(o.clip))
		fallthrough
	case shadingKind:
		s.backdrops = append(s.backdrops, o.box)
	}
	s.leaves = append(s.leaves, handle)
}

// matrixOf maps an object's own space to that of package layout.
func (s *scene) matrixOf(o object) matrix {
	return matrixOf(s.Struct("FPDFPageObj_GetMatrix", o.handle)).then(o.toPage)
}

// clipOf narrows an object's clip to the bounds of its own clipping paths.
func (s *scene) clipOf(o object) layout.Box {
	paths := s.Call("FPDFPageObj_GetClipPath", o.handle)
	for i := range s.Call("FPDFClipPath_CountPaths", paths) {
		first := s.Call("FPDFClipPath_GetPathSegment", paths, i, 0)
		bounds, known := s.clips[first] // many objects share a path
		if !known {
			bounds = s.pointOf(first, o.toPage)
			for j := range s.Call("FPDFClipPath_CountPathSegments", paths, i) {
				bounds = bounds.Union(s.pointOf(s.Call("FPDFClipPath_GetPathSegment", paths, i, j), o.toPage))
			}
			s.clips[first] = bounds
		}
		o.clip = o.clip.Intersect(bounds)
	}
	return o.clip
}

func (s *scene) pointOf(segment int, m matrix) layout.Box {
	point := s.Numbers("FPDFPathSegment_GetPoint", 2, segment)
	return m.point(point.Float(0), point.Float(1))
}

// layerOf names the optional content that an object is marked as.
func (s *scene) layerOf(handle int) (names string) {
	for i := range s.Call("FPDFPageObj_CountMarks", handle) {
		if mark := s.Call("FPDFPageObj_GetMark", handle, i); s.ShortText("FPDFPageObjMark_GetName", mark) == "OC" {
			names += "/" + cmp.Or(s.ShortText("FPDFPageObjMark_GetParamStringValue", mark, s.keys.name), strconv.Itoa(mark))
		}
	}
	return names
}

// A colour is red, green, blue and opacity, each up to 255.
type colour [4]int

func (s *scene) fillOf(handle int) colour {
	r := s.Numbers("FPDFPageObj_GetFillColor", 4, handle)
	if r == [len(r)]uint32{} && s.Call("FPDFPageObj_HasTransparency", handle) == 0 {
		return colour{3: 255} // none was set
	}
	return colour{r.Int(0), r.Int(1), r.Int(2), r.Int(3)}
}

// nearlyWhite is the least of each colour in what cannot be told from paper.
const nearlyWhite = 250

func (c colour) isWhite() bool { return min(c[0], c[1], c[2]) >= nearlyWhite }

func (c colour) isClear() bool { return c[3] == 0 }
