package layout

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A canvas makes a page. Each of its letters is half an em wide, and a space a quarter.
type canvas struct{ Page }

var (
	regular = Glyph{Type: Type{Size: 10}}
	bold    = Glyph{Type: Type{Size: 10, Bold: true}}
	large   = Glyph{Type: Type{Size: 16}}
	small   = Glyph{Type: Type{Size: 7}}
	fixed   = Glyph{Type: Type{Size: 10}, Fixed: true}
)

// draw sets text like model from a point on its baseline, and returns where it ends.
func (c *canvas) draw(model Glyph, x, y float32, text string) (end float32) {
	n := len(c.Glyphs)
	model.AfterSpace = n == 0 || c.Glyphs[n-1].Box.Right != x
	for _, r := range text {
		width := model.Size / 2
		if r == ' ' && !model.Fixed {
			width /= 2
		}
		if r != ' ' {
			model.Rune, model.X, model.Y = r, x, y
			model.Box = Box{x, y - 0.8*model.Size, x + width, y + 0.2*model.Size}
			c.Glyphs = append(c.Glyphs, model)
		}
		x, model.AfterSpace = x+width, r == ' '
	}
	return x
}

const pitch = 12

// picture draws a text as it is laid out, with six points for each of its columns.
// Two spaces part phrases, a | is an upright rule, and a line of dashes a level one.
func (c *canvas) picture(model Glyph, left, y float32, text string) *canvas {
	const column = 6
	for line := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
		line = strings.TrimLeft(line, "\t")
		isRule := strings.Contains(line, "---")
		for at := 0; at < len(line); {
			x, length := left+float32(at)*column, 1
			switch {
			case line[at] == '|' && !isRule:
				c.Rules = append(c.Rules, Box{x, y - 9, x, y + 3})
			case line[at] == '-' && isRule:
				c.Rules = append(c.Rules, Box{x - column, y - 9, x + column, y - 9})
			case line[at] != ' ' && !isRule:
				text, _, _ := strings.Cut(line[at:], "  ")
				text, _, _ = strings.Cut(text, "|")
				c.draw(model, x, y, text)
				length = len(text)
			}
			at += length
		}
		if !isRule {
			y += pitch
		}
	}
	return c
}

func pictured(text string) Page { return new(canvas).picture(regular, 50, 100, text).Page }

// show gives a line for each block, and for each row of a table with its cells parted by a |.
func show(blocks []Block) string {
	var lines []string
	for _, b := range blocks {
		switch b.Kind {
		case Table:
			for _, row := range b.Rows {
				cells := make([]string, len(row))
				for i, cell := range row {
					cells[i] = markdown.Styled(cell)
				}
				lines = append(lines, strings.Join(cells, "|"))
			}
		case Heading:
			lines = append(lines, strings.Repeat("#", b.Level)+" "+b.Text())
		case Code:
			lines = append(lines, "`"+b.Text())
		case Prose:
			lines = append(lines, markdown.Styled(b.Spans))
		}
	}
	return strings.Join(lines, "\n")
}
