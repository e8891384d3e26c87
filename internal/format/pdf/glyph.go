package pdf

import (
	"math"
	"regexp"
	"slices"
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
	// inkless text paints nothing, and white text nothing that would show on bare paper.
	inkless, white bool
	hidden         bool
}

func (s *scene) readText(o object) textObject {
	const minSize = 1 // point
	m, f := s.matrixOf(o), s.fontOf(s.Call("FPDFTextObj_GetFont", o.handle))
	size := s.Numbers("FPDFTextObj_GetFontSize", 1, o.handle).Float(0)
	mode := s.Call("FPDFTextObj_GetTextRenderMode", o.handle) % modeCount
	t := textObject{object: o, model: layout.Glyph{X: m.e, Y: m.f, Angle: angleOf(m.a*size, m.b*size), Fixed: f.fixed}}
	t.model.Bold = f.bold || mode == fillAndStrokeMode
	t.model.Size = float32(math.Abs(float64(size*(m.a*m.d-m.b*m.c))) / math.Hypot(float64(m.a), float64(m.b)))
	if mode == fillMode {
		fill := s.colourOf("FPDFPageObj_GetFillColor", o.handle)
		t.inkless, t.white = fill.isClear(), fill.isWhite()
	}
	if f.drawn { // its glyphs have a scale of their own
		t.model.Size = 0
	}
	t.inkless = t.inkless || mode == invisibleMode || t.model.Size < minSize && !f.drawn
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
	owners := make(map[int]*textObject, len(s.texts))
	for i := range s.texts {
		owners[s.texts[i].handle] = &s.texts[i]
	}
	count := max(s.Call("FPDFText_CountChars", text), 0)
	glyphs, afterSpace := make([]layout.Glyph, 0, count), true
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
		owner := owners[s.Call("FPDFText_GetTextObject", text, i)]
		if owner == nil {
			continue
		}
		g := owner.model
		g.Rune, g.Box, g.AfterSpace = legible(r), rectOf(s.Struct("FPDFText_GetLooseCharBox", text, i)), afterSpace
		if g.Size == 0 {
			g.Size = owner.drawnSize()
		}
		isSeen := g.Box.Meets(owner.clip)
		if last := len(glyphs) - 1; !isSeen && !afterSpace && g.Box.Left > glyphs[last].Box.Left {
			g.Rune = '…' // the rest of a word is cut off
			glyphs = append(glyphs, g)
		} else if isSeen {
			glyphs = append(glyphs, g)
		}
		s.hidesText, afterSpace = s.hidesText || !isSeen, !isSeen
	}
	s.drawn.Glyphs = glyphs
}

// drawnSize guesses the size of text whose font does not say it.
func (t *textObject) drawnSize() float32 {
	if t.model.Angle%180 == 90 {
		return max(t.box.Width(), 1)
	}
	return max(t.box.Height(), 1)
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

// A font is what matters here of one.
type font struct {
	bold, fixed bool
	// drawn marks a Type 3 font, whose glyphs are little pages.
	drawn bool
}

var (
	boldName  = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(ital)?$|(cm|sf|ec)(ss)?bx|cmb\d`)
	fixedName = regexp.MustCompile(`(?i)courier|mono($|[^t])|consol`)
)

func (s *scene) fontOf(handle int) font {
	const forceBold = 1 << 18
	f, known := s.fonts[handle]
	if !known {
		name := s.Bytes("FPDFFont_GetBaseFontName", handle)
		f.bold = boldName.MatchString(name) || max(s.Call("FPDFFont_GetFlags", handle), 0)&forceBold != 0
		f.fixed = fixedName.MatchString(name) || s.hasOneWidth(handle)
		f.drawn = name == ""
		s.fonts[handle] = f
	}
	return f
}

// hasOneWidth compares narrow letters with wide ones, since few fonts set the flag
// that says it. A font that is embedded in part has no width for some.
func (s *scene) hasOneWidth(handle int) bool {
	widths := func(letters string) (found []float32) {
		for _, letter := range letters {
			if width := s.Numbers("FPDFFont_GetGlyphWidth", 1, handle, int(letter), pdfium.Float(1)).Float(0); width > 0 {
				found = append(found, width)
			}
		}
		return found
	}
	narrow, wide := widths("ilt."), widths("maeo")
	if len(narrow) == 0 || len(wide) == 0 {
		return false
	}
	all := slices.Concat(narrow, wide)
	return slices.Min(all) == slices.Max(all) && 0.45 < all[0] && all[0] < 0.7
}
