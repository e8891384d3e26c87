// Package symbol reads text that is set in a font of symbols.
package symbol

import (
	"strings"
	"unicode/utf8"
)

// PrivateCodes is where the codes of a font of symbols may also be stored.
const PrivateCodes = 0xF000

// A stretch is what a font draws for the codes from first on.
type stretch struct {
	first rune
	drawn string
}

// fonts has all of Symbol, and the ticks, boxes, bullets, faces and arrows of the others.
var fonts = map[string][]stretch{
	"symbol": {
		{0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"},
		{0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"},
	},
	"wingdings": {
		{'J', "☺😐☹"}, {'l', "●○■☐☐☐☐⬧⧫◆❖⬥☒"}, {0x9E, "·•▪○○○◉◎○▪☐"},
		{0xD8, "➢"}, {0xDF, "←→↑↓"}, {0xE7, "←→↑↓"}, {0xFB, "✗✓☒☑"},
	},
	"wingdings 2": {
		{'*', "☐"}, {'0', "☐"}, {'5', "☐"}, {'O', "✗✓☒☑☒☒⊗⊗"}, {0x95, "••●●○○○○◉◉▪▪■■☐☐☐☐"},
	},
}

// InFont returns the characters that a font draws for text. In Symbol, the "m" of "5 mg" is a μ.
func InFont(font, text string) string {
	stretches := fonts[strings.ToLower(font)]
	if stretches == nil {
		return text
	}
	return strings.Map(func(code rune) rune {
		if code&^0xFF == PrivateCodes {
			code -= PrivateCodes
		}
		if code <= ' ' || code > 0xFF {
			return code
		}
		return drawnFor(code, stretches)
	}, text)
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
