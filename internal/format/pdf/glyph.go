package pdf

import (
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdfium"
)

// The ways in which text is painted. Each has a twin, four above it, that also clips.
const (
	fillMode = iota
	strokeMode
	fillAndStrokeMode
	invisibleMode
	modeCount
)

// A textObject is a run of glyphs in one font.
type textObject struct {
	object
	// model has what its glyphs share.
	model layout.Glyph
	font  *font
	// inkless text paints nothing, and white text nothing that would show on bare paper.
	inkless, white bool
	// stencil text is inkless, but what is painted later shows through it.
	stencil bool
	hidden  bool
}

func (s *scene) readText(o object) textObject {
	const minSize = 1 // point
	m, f := s.matrixOf(o), s.fontOf(s.Call("FPDFTextObj_GetFont", o.handle))
	size := s.Numbers("FPDFTextObj_GetFontSize", 1, o.handle).Float(0)
	painting := s.Call("FPDFTextObj_GetTextRenderMode", o.handle)
	mode := painting % modeCount
	t := textObject{object: o, model: layout.Glyph{X: m.e, Y: m.f, Angle: angleOf(m.a*size, m.b*size)}, font: f}
	t.stencil = painting == modeCount+invisibleMode
	t.model.Bold = f.bold || mode == fillAndStrokeMode
	t.model.Size = float32(math.Abs(float64(size*(m.a*m.d-m.b*m.c))) / math.Hypot(float64(m.a), float64(m.b)))
	if mode == fillMode {
		fill := s.fillOf(o.handle)
		t.inkless, t.white = fill.isClear(), fill.isWhite()
	}
	isTiny := t.model.Size < minSize && o.box.Height() < minSize && !f.nameless
	t.inkless = t.inkless || mode == invisibleMode || isTiny
	if min(o.box.Width(), o.box.Height()) < 0.1 {
		s.widen(o.handle)
	}
	return t
}

// widen keeps PDFium from dropping an object whose bounds are empty, as are those
// of a lone character that no font at hand can draw. A stroke gives it a width.
func (s *scene) widen(handle int) {
	s.Call("FPDFTextObj_SetTextRenderMode", handle, strokeMode)
	s.Call("FPDFPageObj_SetStrokeWidth", handle, pdfium.Float(0.1))
	s.Call("FPDFPageObj_GetMatrix", handle, s.Scratch())
	s.Call("FPDFPageObj_SetMatrix", handle, s.Scratch()) // this measures it again
}

// angleOf returns the direction of a baseline. One that is a little askew, as in a scan, counts as straight.
func angleOf(x, y float32) int {
	const maxSkew = 5
	degrees := int(math.Round(math.Atan2(float64(-y), float64(x))*180/math.Pi)) + 360
	if (degrees+maxSkew)%90 <= 2*maxSkew {
		degrees = (degrees + maxSkew) / 90 * 90
	}
	return degrees % 360
}

// readGlyphs takes the characters in PDFium's order, with its spaces. Each costs three calls.
func (s *scene) readGlyphs() {
	text := s.Call("FPDFText_LoadPage", s.handle)
	defer s.Call("FPDFText_ClosePage", text)
	byHandle := make(map[int]*textObject, len(s.texts))
	for i := range s.texts {
		byHandle[s.texts[i].handle] = &s.texts[i]
	}
	count := max(s.Call("FPDFText_CountChars", text), 0)
	glyphs, owners := make([]layout.Glyph, 0, count), make([]*textObject, 0, count)
	afterSpace := true
	for i := 0; i < count; i++ {
		r := s.runeAt(text, i)
		if utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, s.runeAt(text, i+1)); r != unicode.ReplacementChar {
				i++
			}
		}
		if unicode.IsSpace(r) {
			afterSpace = true
			continue
		}
		owner := byHandle[s.Call("FPDFText_GetTextObject", text, i)]
		if owner == nil {
			continue
		}
		g := owner.model
		g.Rune, g.Box, g.AfterSpace = legible(r), rectOf(s.Struct("FPDFText_GetLooseCharBox", text, i)), afterSpace
		owner.font.measure(g)
		isSeen := g.Box.Meets(owner.clip)
		if !isSeen {
			s.hidesText, g.Rune = true, '…'
		}
		if isSeen || !afterSpace { // a word that is cut off must not pass for whole
			glyphs, owners = append(glyphs, g), append(owners, owner)
		}
		afterSpace = !isSeen
	}
	for i, owner := range owners {
		glyphs[i].Size *= owner.font.scale()
		glyphs[i].Fixed = !owner.inkless && owner.font.isFixed() // a scan's font is only a stand-in
	}
	s.drawn.Glyphs = glyphs
}

func (s *scene) runeAt(text, index int) rune {
	return rune(s.Call("FPDFText_GetUnicode", text, index)) //nolint:gosec // it has 32 bits
}

// legible marks a character that its font does not name, so that its loss shows.
func legible(r rune) rune {
	const lineEndHyphen, softHyphen = '\x02', '\u00AD'
	switch {
	case r == lineEndHyphen, r == softHyphen: // either was drawn
		return '-'
	case unicode.IsControl(r):
		return unicode.ReplacementChar
	}
	return r
}
