package pptx

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format/office/drawing"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
)

// A look is what tells a heading or a label from its text. In each measure, a difference of 1 is plain to see.
type look [measures]float64

const (
	bold = iota
	colon
	figure
	fontSize
	textLength
	boxWidth
	boxHeight
	measures
)

func lookOf(shape *parts.Node, at rectangle) look {
	const usualSize, plainStep = 1800, 400 // in hundredths of a point
	words, font := drawing.Words(shape), shape.Find("rPr")
	return look{
		bold:       oneIf(font.Flag("b")),
		colon:      oneIf(strings.HasSuffix(words, ":")),
		figure:     oneIf(strings.IndexAny(strings.TrimLeft(words, "$€£+-"), "0123456789") == 0),
		fontSize:   float64(font.Int("sz", usualSize)) / plainStep,
		textLength: math.Log(float64(1+utf8.RuneCountInString(words))) / 2,
		boxWidth:   math.Log2(at[across].length()),
		boxHeight:  math.Log2(at[down].length()),
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func unlikeness(a, b []box) (sum float64) {
	for measure := range measures {
		sum += min(math.Abs(mean(a, measure)-mean(b, measure)), 1)
	}
	return sum
}

func mean(boxes []box, measure int) (sum float64) {
	for _, b := range boxes {
		sum += b.look[measure]
	}
	return sum / float64(len(boxes))
}
