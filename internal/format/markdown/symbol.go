package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// What the font Symbol draws for the codes from 0x20, and from 0xA0.
const (
	symbolLow  = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolHigh = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)

// The ticks, boxes, faces and arrows of the font Wingdings, and their codes.
const (
	wingdings     = "☺😐☹●■□☐☐▪←→↑↓←→✗✓☒☑"
	wingdingCodes = "JKLlno\u00a8q\u00a7\u00df\u00e0\u00e1\u00e2\u00e7\u00e8\u00fb\u00fc\u00fd\u00fe"
)

// PrivateCodes is where the codes of a font of symbols may also be stored.
const PrivateCodes = 0xF000

// InFont returns the characters that a font draws for text. In Symbol, the "m" of "5 mg" is a μ.
func InFont(font, text string) string {
	if font != "Symbol" && font != "Wingdings" {
		return text
	}
	low, high, pictures, codes := []rune(symbolLow), []rune(symbolHigh), []rune(wingdings), []rune(wingdingCodes)
	return strings.Map(func(r rune) rune {
		code := r
		if r&^0xFF == PrivateCodes {
			code = r - PrivateCodes
		}
		switch {
		case code <= ' ' || code > 0xFF:
			return code
		case font == "Wingdings":
			if at := slices.Index(codes, code); at >= 0 {
				return pictures[at]
			}
		case int(code-0x20) < len(low):
			return low[code-0x20]
		case code >= 0xA0 && int(code-0xA0) < len(high):
			return high[code-0xA0]
		}
		return utf8.RuneError
	}, text)
}
