package pdf

import (
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdfium"
)

// A matrix maps the points of one space to those of another, as in PDF's own syntax.
type matrix struct{ a, b, c, d, e, f float32 }

// toLayout turns a page's space, in which y rises, to that of package layout.
var toLayout = matrix{a: 1, d: -1}

func matrixOf(r pdfium.Results) matrix {
	return matrix{r.Float(0), r.Float(1), r.Float(2), r.Float(3), r.Float(4), r.Float(5)}
}

// then returns the matrix that applies m and then n.
func (m matrix) then(n matrix) matrix {
	origin := n.point(m.e, m.f)
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, origin.Left, origin.Top}
}

// point returns where a point lands, as a box of no size.
func (m matrix) point(x, y float32) layout.Box {
	x, y = m.a*x+m.c*y+m.e, m.b*x+m.d*y+m.f
	return layout.Box{Left: x, Top: y, Right: x, Bottom: y}
}

// box returns the bounds of a rectangle, given as two opposite corners.
func (m matrix) box(r pdfium.Results) layout.Box {
	x0, y0, x1, y1 := r.Float(0), r.Float(1), r.Float(2), r.Float(3)
	return m.point(x0, y0).Union(m.point(x1, y1)).Union(m.point(x0, y1)).Union(m.point(x1, y0))
}

// rectOf converts an FS_RECTF in a page's space.
func rectOf(r pdfium.Results) layout.Box {
	return toLayout.point(r.Float(0), r.Float(1)).Union(toLayout.point(r.Float(2), r.Float(3)))
}
