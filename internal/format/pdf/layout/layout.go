// Package layout reads a page as a person would: from where its glyphs and rules
// lie, it finds the lines, tables, code and headings. It knows nothing of PDFium.
//
// Lengths are in points, and y grows down the page. Most thresholds are in ems,
// which is to say in multiples of the size of the type at hand.
package layout

import (
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A Page is what a page shows.
type Page struct {
	// Glyphs are in the order in which they are drawn, without spaces.
	Glyphs []Glyph
	// Rules are level and upright lines, and Slants bound the other strokes.
	Rules, Slants []Box
	// Struck are the areas whose text an annotation strikes out.
	Struck []Box
	Links  []Link
	Fields []Field
}

// A Glyph is one character.
type Glyph struct {
	Rune rune
	// Box is as wide as its advance, and X and Y are any point on its baseline.
	Box  Box
	X, Y float32
	// Angle is the direction of its baseline, in degrees against the clock, from 0 to 359.
	Angle int
	Type
	// Fixed says that all the glyphs of its font are equally wide.
	Fixed      bool
	AfterSpace bool
}

// A Type is how prominently text is set.
type Type struct {
	Size float32
	Bold bool
}

// A Link is an area that leads somewhere.
type Link struct {
	Box    Box
	Target string
}

// A Field is a part of a form that has a value. Its name is shown only where it has no label.
type Field struct {
	Box         Box
	Name, Value string
}

// The values of a box.
const (
	Ticked   = "[x]"
	Unticked = "[ ]"
)

// A Kind is what a block is.
type Kind int

// The kinds. A block of Prose or Code is one line.
const (
	Prose Kind = iota
	Code
	Table
	Heading
)

// A Block is a line, a heading or a table.
type Block struct {
	Kind Kind
	// Spans are the text of any block but a table, which has Rows of equal
	// length. The first row is empty if the table has no titles.
	Spans []markdown.Span
	Rows  [][]Cell
	// Level is that of a heading, from 1.
	Level int
	// Opens says that it is set off from the block before it.
	Opens bool
	// Start is where its first word lies on the page.
	Start Box

	// typ is that of most of a line, which is bold only if all of it is.
	typ Type
	// spread says that a line has a wide gap or a leader, other than after its first word.
	spread bool
	// aside says that it is turned against the rest of its page, as a watermark is.
	aside bool
	order int
}

// A Cell is the text of one place in a table.
type Cell = []markdown.Span

// Text returns the text of b's spans, without their styles.
func (b Block) Text() string { return textOf(b.Spans) }

func textOf(spans []markdown.Span) string {
	if len(spans) == 1 {
		return spans[0].Text
	}
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Blocks returns a page's lines and tables in reading order, which is that of
// drawing except inside a table. It may change p's slices. Headings are left to
// [Nesting.MarkHeadings], since one page cannot tell what is ordinary type.
func Blocks(p Page) []Block {
	p.Glyphs = joinAccents(p.Glyphs)
	standColumnsUp(p.Glyphs)
	sheets := sheetsOf(p)
	largest := slices.MaxFunc(sheets, func(a, b *sheet) int { return len(a.letters) - len(b.letters) })
	var blocks []Block
	for _, s := range sheets {
		s.mark(p)
		s.spell(p.Links)
		s.adoptScripts()
		if s == largest {
			s.addFields(p.Fields)
		}
		for i := range s.words {
			s.words[i].order = i
		}
		s.phrases = phrasesOf(s.words)
		s.takeGrids()
		s.takeOpenTables()
		blocks = append(blocks, s.blocks(s.angle != 0 && s != largest)...)
	}
	return append(blocks, bareLinks(p.Links, sheets)...)
}
