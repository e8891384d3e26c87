package layout

import (
	"cmp"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
)

// A sheet is the text of a page that runs in one direction, turned so that it reads from left to right.
type sheet struct {
	angle   int
	letters []letter
	words   []word
	// phrases are those that no table has taken, in the order of drawing.
	phrases []phrase
	rules   ruling
	tables  []Block
	// linked are the targets that its words have.
	linked map[string]bool
}

// A letter is a glyph on its sheet.
type letter struct {
	*Glyph
	left, right, base float32
	struck, leader    bool
	// link counts from 1 among the page's links.
	link int32
}

// maxSheets bounds the directions of a page. The glyphs of any more, as of text along a curve, join the last.
const maxSheets = 12

// sheetsOf returns a sheet for each direction, in the order in which they first come.
func sheetsOf(p Page) []*sheet {
	var sheets []*sheet
	var s *sheet
	for i := range p.Glyphs {
		g := &p.Glyphs[i]
		if s == nil || s.angle != g.Angle {
			at := slices.IndexFunc(sheets, func(s *sheet) bool { return s.angle == g.Angle })
			if at < 0 && len(sheets) < maxSheets {
				sheets = append(sheets, &sheet{angle: g.Angle, letters: make([]letter, 0, len(p.Glyphs)-i)})
			}
			s = sheets[(at+len(sheets))%len(sheets)]
		}
		box := g.Box.turned(s.angle)
		s.letters = append(s.letters, letter{Glyph: g, left: box.Left, right: box.Right, base: point(g.X, g.Y).turned(s.angle).Top})
	}
	if len(sheets) == 0 {
		sheets = append(sheets, &sheet{})
	}
	return sheets
}

func (s *sheet) turn(boxes []Box) []Box {
	if s.angle == 0 {
		return boxes
	}
	turned := make([]Box, len(boxes))
	for i, b := range boxes {
		turned[i] = b.turned(s.angle)
	}
	return turned
}

// blocks returns the lines that are left, with each table where it was drawn.
func (s *sheet) blocks(aside bool) []Block {
	blocks := append(lineBlocks(linesOf(s.phrases)), s.tables...)
	slices.SortStableFunc(blocks, func(a, b Block) int { return cmp.Compare(a.order, b.order) })
	for i := range blocks {
		blocks[i].Start, blocks[i].aside = blocks[i].Start.turned(-s.angle), aside
	}
	if len(blocks) > 0 {
		blocks[0].Opens = true
	}
	return blocks
}

// bareLinks returns a line for each target that no word has, as when its link is a picture.
func bareLinks(links []Link, sheets []*sheet) (blocks []Block) {
	listed := map[string]bool{}
	for _, link := range links {
		if !listed[link.Target] && !slices.ContainsFunc(sheets, func(s *sheet) bool { return s.linked[link.Target] }) {
			blocks = append(blocks, Block{Spans: []markdown.Span{{Link: link.Target}}, Start: link.Box, Opens: len(blocks) == 0})
		}
		listed[link.Target] = true
	}
	return blocks
}

// take makes a table a block of s, in place of its phrases.
func (s *sheet) take(t *table) {
	taken := map[int]bool{}
	for _, r := range t.rows {
		for _, p := range r.phrases {
			for i := range p.words {
				taken[p.words[i].order] = true
			}
		}
	}
	bounds := boundsOf(t.rows)
	s.phrases = slices.DeleteFunc(s.phrases, func(p phrase) bool {
		return taken[p.first().order] || p.isLeader() && bounds.holds(p.Box)
	})
	s.tables = append(s.tables, t.block())
}
