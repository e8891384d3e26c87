package rewrite

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

const (
	// speck is a size, in pixels, in which nothing can be read.
	speck = 2.5
	// faint is an opacity at which nothing can be read.
	faint = 0.06
	// offScreen is a distance, in pixels, that no layout moves a box back by.
	offScreen = 900
)

// isTelling reports whether s has a value that may hide or strike out text, depending on others.
func (s *style) isTelling() bool {
	mayShut := s.is(display, "none") || s.isFaint() || s.hasNoSize()
	isUnseen := s.isCamouflaged() || s.isOutOfSight() || ink{}.under(s).isUnseen()
	return mayShut || isUnseen || s.isStruck()
}

func (s *style) isFaint() bool {
	if strings.HasSuffix(s.values[opacity], "%") {
		return isBelow(s.values[opacity], 100*faint)
	}
	return isBelow(s.values[opacity], faint)
}

func (s *style) isStruck() bool { return strings.Contains(s.values[decoration], "line-through") }

func (s *style) isCamouflaged() bool {
	return s.has(color) && s.values[color] == s.values[background] && !s.is(color, "inherit", "initial", "unset", "transparent")
}

// isShut reports whether s hides an element in a way that tabs and accordions use.
func (s *style) isShut() bool {
	isFaded := s.isFaint() && !s.fadesIn()
	return s.is(display, "none") || s.isFlat() || isFaded
}

// isFlat reports whether s gives an element no size, and cuts off what does not fit.
func (s *style) isFlat() bool {
	grow, _, _ := strings.Cut(s.values[stretch], " ")
	isHeldOpen := s.has(stretch) && !isBelow(grow, 1) || strings.Contains(s.values[padding], "%")
	return s.is(overflow, "hidden", "clip", "auto", "scroll") && s.hasNoSize() && !isHeldOpen
}

func (s *style) hasNoSize() bool {
	for _, p := range []property{width, height, maxWidth, maxHeight} {
		if isBelow(s.values[p], speck) {
			return true
		}
	}
	return false
}

// fadesIn reports whether a transparent element waits to be moved into view, as on scrolling.
func (s *style) fadesIn() bool { return s.has(motion) || s.has(transform) }

var (
	emptyClip = lazy.Regexp(`^(rect\(([01](px)?[ ,]*){4}\)|inset\((50|100)%\)|(circle|opacity|polygon)\((0(px|%)?[ ,]*)+\))$`)
	noScale   = lazy.Regexp(`scale[xy]?\(0(\.0*)?[,)]`)
)

// isOutOfSight reports whether s clips an element away or moves it off the screen.
func (s *style) isOutOfSight() bool {
	if s.has(clip) && emptyClip.MatchString(s.values[clip]) {
		return true
	}
	if s.isShrunk() && !s.has(motion) {
		return true
	}
	for _, p := range []property{left, top, right, bottom, margin, textIndent, transform} {
		if s.has(p) && s.movesOffScreen(p) {
			return true
		}
	}
	return false
}

func (s *style) isShrunk() bool {
	factor, _, _ := strings.Cut(s.values[scale], " ")
	isScaledAway := isBelow(factor, faint) && !strings.HasPrefix(factor, "-") // which only mirrors
	return isScaledAway || s.has(transform) && noScale.MatchString(s.values[transform])
}

// movesOffScreen judges each length in an offset. A page may be long, so no distance down it is too far.
func (s *style) movesOffScreen(p property) bool {
	value := s.values[p]
	mayGoDown := p == top || p == transform && !strings.Contains(value, "translatex")
	for length := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" ,()", r) }) {
		if offset, _ := pixels(length); offset < -offScreen || offset > 10*offScreen && !mayGoDown {
			return true
		}
	}
	return p == left && value == "-100%"
}

// An ink says in which ways letters cannot be seen. Children inherit it, and may undo it.
type ink struct{ isInvisible, isTiny, isClear bool }

func (i ink) isUnseen() bool { return i != ink{} }

// under returns the ink of an element that has style s, and inherits i.
func (i ink) under(s *style) ink {
	if s.has(visibility) && !s.is(visibility, "inherit") {
		willFadeIn := s.has(opacity) && s.fadesIn()
		i.isInvisible = s.is(visibility, "hidden", "collapse") && !willFadeIn
	}
	if size := s.values[fontSize]; size != "" && size != "inherit" {
		size, _, _ = strings.Cut(size, "/") // of a shorthand such as 0/0 serif
		size, _, _ = strings.Cut(size, " ")
		isRelative := strings.HasSuffix(size, "%") || strings.HasSuffix(size, "em") && !strings.HasSuffix(size, "rem")
		limit := speck
		if strings.HasSuffix(size, "rem") {
			limit = 1 // some pages make a rem 100 pixels
		}
		i.isTiny = isBelow(size, limit) || i.isTiny && isRelative
	}
	if s.has(color) && !s.is(color, "inherit", "currentcolor") {
		i.isClear = isTransparent(s.values[color])
	}
	i.isClear = i.isClear && !s.has(painted)
	return i
}

var noAlpha = lazy.Regexp(`^(#[0-9a-f]{3}0|#[0-9a-f]{6}00|(rgb|hsl)a?\((([^,]+,){3}|.+/) *(0|0?\.0([0-5]\d*)?|[0-5]%) *\))$`)

func isTransparent(color string) bool {
	return color == "transparent" || noAlpha.MatchString(color)
}
