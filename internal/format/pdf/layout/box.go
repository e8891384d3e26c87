package layout

import "math"

// A Box is a rectangle. One whose width or height is negative is empty.
type Box struct{ Left, Top, Right, Bottom float32 }

// Width returns the distance between b's sides.
func (b Box) Width() float32 { return b.Right - b.Left }

// Height returns the distance between b's top and bottom.
func (b Box) Height() float32 { return b.Bottom - b.Top }

// Union returns the bounds of two boxes.
func (b Box) Union(c Box) Box {
	return Box{min(b.Left, c.Left), min(b.Top, c.Top), max(b.Right, c.Right), max(b.Bottom, c.Bottom)}
}

// Intersect returns what two boxes share.
func (b Box) Intersect(c Box) Box {
	return Box{max(b.Left, c.Left), max(b.Top, c.Top), min(b.Right, c.Right), min(b.Bottom, c.Bottom)}
}

// Meets reports whether two boxes share a point.
func (b Box) Meets(c Box) bool {
	shared := b.Intersect(c)
	return shared.Width() >= 0 && shared.Height() >= 0
}

func (b Box) midX() float32 { return (b.Left + b.Right) / 2 }
func (b Box) midY() float32 { return (b.Top + b.Bottom) / 2 }

// holds reports whether the middle of c is inside b.
func (b Box) holds(c Box) bool {
	return between(c.midX(), b.Left, b.Right) && between(c.midY(), b.Top, b.Bottom)
}

// isLevelWith reports whether two boxes are on one line.
func (b Box) isLevelWith(c Box) bool {
	return b.Intersect(c).Height() > 0.55*min(b.Height(), c.Height())
}

// gapTo returns the room between two boxes from side to side, which is negative if they overlap.
func (b Box) gapTo(c Box) float32 { return -b.Intersect(c).Width() }

// turned returns the bounds of b as one sees it who reads at an angle.
func (b Box) turned(angle int) Box {
	switch (angle + 360) % 360 {
	case 0:
		return b
	case 90:
		return Box{-b.Bottom, b.Left, -b.Top, b.Right}
	case 180:
		return Box{-b.Right, -b.Bottom, -b.Left, -b.Top}
	case 270:
		return Box{b.Top, -b.Right, b.Bottom, -b.Left}
	}
	sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
	corner := func(x, y float32) Box {
		return point(x*float32(cos)-y*float32(sin), x*float32(sin)+y*float32(cos))
	}
	return corner(b.Left, b.Top).Union(corner(b.Right, b.Top)).Union(corner(b.Left, b.Bottom)).Union(corner(b.Right, b.Bottom))
}

func point(x, y float32) Box { return Box{x, y, x, y} }

func between(x, low, high float32) bool { return low <= x && x <= high }

func abs(x float32) float32 { return max(x, -x) }
