package pdf

import (
	"fmt"
	"unicode"
)

// flaws are the reasons why a page's text is not what it shows, or not all that it holds.
type flaws uint8

const (
	noText flaws = 1 << iota
	mostlyImage
	garbled
	hiddenText
	damaged
)

// flaws calls a page garbled when its fonts do not say what a fifth of its characters are.
func (s *scene) flaws() (found flaws) {
	const maxStamp = 200 // characters that a scanner or an archive adds to a scan
	all, unknown := len(s.drawn.Glyphs), 0
	for _, g := range s.drawn.Glyphs {
		if g.Rune == unicode.ReplacementChar || unicode.Is(unicode.Co, g.Rune) {
			unknown++
		}
	}
	var imageArea float32
	for _, image := range s.images {
		imageArea += max(image.Width(), 0) * max(image.Height(), 0)
	}
	switch {
	case all == 0:
		found = noText
	case unknown*5 > all:
		found = garbled
	case all <= maxStamp && imageArea > s.paper.Width()*s.paper.Height()/2:
		found = mostlyImage
	}
	if s.hidesText {
		found |= hiddenText
	}
	return found
}

// flawNotes are given the pages that have a flaw, and the first of them.
var flawNotes = []struct {
	flaw flaws
	note string
}{
	{noText, `There is no text on %s. If that is a scan or a figure, view "image" with section "page=%d" shows it.`},
	{mostlyImage, `Images fill most of %s, and any text in them is left out. View "image" with section "page=%d" shows it.`},
	{garbled, `The text of %s is garbled, as its fonts do not name their characters. View "image" with section "page=%d" shows it.`},
	{hiddenText, `Hidden text, which a reader would not see, is left out of %[1]s.`},
	{damaged, `The file is damaged: %[1]s cannot be read.`},
}

func describeFlaws(pages []page) []string {
	var notes []string
	for _, kind := range flawNotes {
		var numbers []int
		for _, p := range pages {
			if p.flaws&kind.flaw != 0 {
				numbers = append(numbers, p.number)
			}
		}
		if len(numbers) > 0 {
			notes = append(notes, fmt.Sprintf(kind.note, pageList(numbers), numbers[0]))
		}
	}
	return notes
}
