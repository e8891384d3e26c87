// Package symbol reads text that is set in a font of symbols.
package symbol

import (
	"strings"
	"unicode/utf8"
)

// privateCodes is where the codes of a font of symbols may also be stored.
const privateCodes = 0xF000

// isPrivate reports whether code means something only in a font of symbols.
func isPrivate(code rune) bool { return code&^0xFF == privateCodes }

// A stretch is what a font draws for the codes from first on.
type stretch struct {
	first rune
	drawn string
}

// These are all of Symbol, and the ticks, boxes, bullets, faces and arrows of the others.
var (
	symbol = []stretch{
		{0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"},
		{0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"},
	}
	wingdings = []stretch{
		{'J', "☺😐☹"}, {'l', "●○■☐☐☐☐⬧⧫◆❖⬥☒"}, {0x9E, "·•▪○○○◉◎○▪☐"},
		{0xD8, "➢"}, {0xDF, "←→↑↓"}, {0xE7, "←→↑↓"}, {0xFB, "✗✓☒☑"},
	}
	wingdings2 = []stretch{
		{'*', "☐"}, {'0', "☐"}, {'5', "☐"}, {'O', "✗✓☒☑☒☒⊗⊗"}, {0x95, "••●●○○○○◉◉▪▪■■☐☐☐☐"},
	}
)

// isFont reports whether a font is one of symbols.
func isFont(name string) bool { return stretchesOf(name) != nil }

func stretchesOf(font string) []stretch {
	switch {
	case strings.EqualFold(font, "Symbol"):
		return symbol
	case strings.EqualFold(font, "Wingdings"):
		return wingdings
	case strings.EqualFold(font, "Wingdings 2"):
		return wingdings2
	}
	return nil
}

// InFont returns the characters that a font draws for text. In Symbol, the "m" of "5 mg" is a μ.
func InFont(font, text string) string {
	stretches := stretchesOf(font)
	if stretches == nil {
		return text
	}
	return strings.Map(func(code rune) rune {
		if isPrivate(code) {
			code -= privateCodes
		}
		if code <= ' ' || code > 0xFF {
			return code
		}
		return drawnFor(code, stretches)
	}, text)
}

// InFonts is [InFont] for text that has one font for ASCII, one for other letters and one for private codes.
func InFonts(ascii, other, private, text string) string {
	if !isFont(ascii) && !isFont(other) && !isFont(private) {
		return text
	}
	var out strings.Builder
	for _, code := range text {
		font := other
		switch {
		case code < utf8.RuneSelf:
			font = ascii
		case isPrivate(code) && isFont(private):
			font = private
		}
		out.WriteString(InFont(font, string(code)))
	}
	return out.String()
}

func drawnFor(code rune, stretches []stretch) rune {
	for _, s := range stretches {
		at := s.first
		for _, drawn := range s.drawn {
			if at == code {
				return drawn
			}
			at++
		}
	}
	return utf8.RuneError
}
