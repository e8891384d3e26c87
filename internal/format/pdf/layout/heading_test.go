package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A paragraph is lines in one type.
type paragraph struct {
	model Glyph
	text  string
}

var body = paragraph{regular, strings.Repeat(prose, 3)}

// headingsOf returns the headings of pages that have room between their paragraphs.
func headingsOf(pages ...[]paragraph) string {
	var sample [][]Block
	for _, paragraphs := range pages {
		var c canvas
		y := float32(50)
		for _, p := range paragraphs {
			for line := range strings.Lines(p.text) {
				y += 1.2 * p.model.Size
				c.draw(p.model, 50, y, strings.TrimSpace(line))
			}
			y += pitch
		}
		sample = append(sample, Blocks(c.Page))
	}
	var nesting Nesting
	var all []Block
	for _, blocks := range sample {
		all = append(all, nesting.MarkHeadings(blocks, NormOf(sample))...)
	}
	return show(slices.DeleteFunc(all, func(b Block) bool { return b.Kind != Heading }))
}

func TestHeadings(t *testing.T) {
	for want, page := range map[string][]paragraph{
		"# Picking\n## By hand\n# Firing":            {{large, "Picking"}, body, {bold, "By hand"}, body, {large, "Firing"}, body},
		"# 1 Picking\n## 1.1 By hand\n# 2 Firing":    {{bold, "1 Picking"}, body, {bold, "1.1 By hand"}, body, {bold, "2 Firing"}, body},
		"# Picking the leaves in the rain":           {{large, "Picking the leaves\nin the rain"}, body},
		"# Picking\n# Firing and drying":             {{large, "Picking"}, {regular, "By hand."}, {large, "Firing and drying"}, {regular, "In a pan."}},
		"# Chapter 2 Firing":                         {{bold, "Chapter 2"}, {large, "Firing"}, body},
		"# Small print does not make the body large": {{large, "Small print does not make the body large"}, {regular, strings.Repeat(prose, 12)}, {regular, "Notes"}, {small, strings.Repeat(prose, 20)}},
	} {
		testkit.Equal(t, headingsOf(page), want)
	}
}

func TestWhatIsNoHeading(t *testing.T) {
	for _, p := range []paragraph{
		{bold, "Do not boil it."},
		{bold, "Table 2: Yields"},
		{bold, "Picking        3"},
		{large, "2024"},
		{large, strings.Repeat(prose, 4)},
	} {
		testkit.Equal(t, headingsOf([]paragraph{body, body, p, body}), "")
	}
	running := []paragraph{{bold, "A Manual of Tea"}, body}
	testkit.Equal(t, headingsOf(running, running), "")
}

func TestAWatermarkIsNoHeading(t *testing.T) {
	var stamp canvas
	stamp.draw(large, 50, 400, "Draft copy")
	page := pictured(body.text)
	page.Glyphs = append(page.Glyphs, turn(stamp.Page, 45).Glyphs...)
	blocks := Blocks(page)
	testkit.Equal(t, show(new(Nesting).MarkHeadings(blocks, NormOf([][]Block{blocks}))), body.text+"Draft copy")
}
