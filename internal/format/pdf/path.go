package pdf

import "github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"

const (
	// maxSegments bounds what is read of a page's paths. A map can have millions, and a table has not.
	maxSegments = 100_000
	// maxRuleWidth is the thickness, in points, past which a rectangle is no line.
	maxRuleWidth = 3.5
	// moveTo is the kind of segment that starts a figure, and lineTo that of a straight one.
	lineTo, moveTo = 0, 2
)

type pathObject struct {
	object
	filled, stroked bool
}

func (s *scene) addPath(o object) {
	mode := s.Numbers("FPDFPath_GetDrawMode", 2, o.handle)
	p := pathObject{object: o, stroked: mode.Int(1) != 0}
	if mode.Int(0) != 0 {
		fill := s.fillOf(o.handle)
		p.filled = !fill.isClear()
		if p.filled && !fill.isWhite() {
			s.backdrops = append(s.backdrops, o.box)
		}
	}
	if (p.filled || p.stroked) && o.box.Meets(o.clip) {
		s.paths = append(s.paths, p)
	}
}

// readPaths sorts what the paths paint into rules and slants.
func (s *scene) readPaths() {
	budget := maxSegments
	for _, p := range s.paths {
		if isThin(p.box) {
			s.drawn.Rules = append(s.drawn.Rules, p.box.Intersect(p.clip))
			continue
		}
		count := s.Call("FPDFPath_CountSegments", p.handle)
		if budget -= count; budget < 0 {
			return
		}
		s.readPath(p, count)
	}
}

func isThin(b layout.Box) bool { return min(b.Width(), b.Height()) <= maxRuleWidth }

func (s *scene) readPath(p pathObject, count int) {
	const maxTilt = 1 // points
	m := s.matrixOf(p.object)
	var last, figure layout.Box
	for i := range count {
		segment := s.Call("FPDFPath_GetPathSegment", p.handle, i)
		point, kind := s.pointOf(segment, m), s.Call("FPDFPathSegment_GetType", segment)
		switch stroke := last.Union(point); {
		case kind == moveTo || i == 0:
			s.addFill(p, figure)
			figure = point
		case !stroke.Meets(p.clip):
		case min(stroke.Width(), stroke.Height()) > maxTilt:
			s.drawn.Slants = append(s.drawn.Slants, stroke)
		case kind == lineTo && p.stroked:
			s.drawn.Rules = append(s.drawn.Rules, stroke.Intersect(p.clip))
		}
		last, figure = point, figure.Union(point)
	}
	s.addFill(p, figure)
}

func (s *scene) addFill(p pathObject, figure layout.Box) {
	if p.filled && isThin(figure) && figure.Meets(p.clip) {
		s.drawn.Rules = append(s.drawn.Rules, figure.Intersect(p.clip))
	}
}
