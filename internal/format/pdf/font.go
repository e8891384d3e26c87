package pdf

import (
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// A font is what a page shows of one. Its flags are seldom set, so it is known by its name and its widths.
type font struct {
	bold, namedFixed bool
	// nameless marks a Type 3 font, whose glyphs may be drawn at any scale.
	nameless bool
	// narrow and wide are the widths, in ems, of its letters that are so in most fonts.
	narrow, wide mean
}

type mean struct{ sum, count float32 }

func (m *mean) add(value float32) { m.sum, m.count = m.sum+value, m.count+1 }

func (m mean) value() float32 { return m.sum / max(m.count, 1) }

var (
	boldName  = lazy.Regexp(`(?i)bold|black|heavy|demi|-medi(ital)?$|(cm|sf|ec)(ss)?bx|cmb\d`)
	fixedName = lazy.Regexp(`(?i)courier|mono($|[^t])|consol|nimbusmon|(cm|sf|ec)(sl|i)?tt`)
)

func (s *scene) fontOf(handle int) *font {
	const forceBold = 1 << 18
	if s.fonts[handle] == nil {
		name := s.Bytes("FPDFFont_GetBaseFontName", handle)
		s.fonts[handle] = &font{
			bold:       boldName.MatchString(name) || max(s.Call("FPDFFont_GetFlags", handle), 0)&forceBold != 0,
			namedFixed: fixedName.MatchString(name),
			nameless:   name == "",
		}
	}
	return s.fonts[handle]
}

func (f *font) measure(g layout.Glyph) {
	width := g.Box.Width()
	if g.Angle%180 != 0 {
		width = g.Box.Height()
	}
	switch g.Rune {
	case 'r', 'j', ',', ':', '(', ')', 'i', 'l':
		f.narrow.add(width / g.Size)
	case 'a', 'e', 'o', 'n', 'm', 'u', 'A', 'E', 'O', 'N', '0', '2':
		f.wide.add(width / g.Size)
	}
}

func (f *font) isFixed() bool {
	const minLetters, tolerance = 3, 1.05
	narrow, wide := f.narrow.value(), f.wide.value()
	isEven := max(narrow, wide) < tolerance*min(narrow, wide)
	return f.namedFixed || isEven && min(f.narrow.count, f.wide.count) >= minLetters
}

// scale returns the real size of a glyph, as a multiple of that at which it is set.
func (f *font) scale() float32 {
	const usual = 0.52 // the width of a letter
	wide := f.wide.value()
	isPlausible := usual/2 < wide && wide < usual*2
	if !f.nameless || wide == 0 || isPlausible {
		return 1
	}
	return wide / usual
}
