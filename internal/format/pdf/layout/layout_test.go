package layout

import (
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// turn turns a whole page against the clock.
func turn(p Page, angle int) Page {
	for i, g := range p.Glyphs {
		origin := point(g.X, g.Y).turned(-angle)
		g.Box, g.X, g.Y, g.Angle = g.Box.turned(-angle), origin.Left, origin.Top, angle
		p.Glyphs[i] = g
	}
	for i, r := range p.Rules {
		p.Rules[i] = r.turned(-angle)
	}
	return p
}

// anyPage scatters words, rules and marks over a coarse grid, so that they often line up.
func anyPage(t *rapid.T) Page {
	place := func(step float32) float32 { return step * float32(rapid.IntRange(0, 8).Draw(t, "place")) }
	area := func() Box { return point(place(40)-4, place(12)+3).Union(point(place(40)-4, place(12)+3)) }
	words := []string{"tea", "Pot", "12", "3.50", "$", "•", "(a)", "infu-", "Name:", "=", "....", "a long line of running text in prose"}
	var page Page
	for _, angle := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 90, 180, 45}), 1, 2).Draw(t, "angles") {
		var c canvas
		for range rapid.IntRange(0, 40).Draw(t, "words") {
			model := rapid.SampledFrom([]Glyph{regular, regular, regular, bold, large, small, fixed}).Draw(t, "type")
			rise := rapid.SampledFrom([]float32{0, 0, 0, 4, -2}).Draw(t, "rise")
			c.draw(model, place(40), place(12)-rise, rapid.SampledFrom(words).Draw(t, "word"))
		}
		page.Glyphs = append(page.Glyphs, turn(c.Page, angle).Glyphs...)
	}
	for range rapid.IntRange(0, 4).Draw(t, "frames") {
		b := area()
		page.Rules = append(page.Rules, Box{b.Left, b.Top, b.Right, b.Top}, Box{b.Left, b.Bottom, b.Right, b.Bottom},
			Box{b.Left, b.Top, b.Left, b.Bottom}, Box{b.Right, b.Top, b.Right, b.Bottom})
	}
	if rapid.Bool().Draw(t, "marked") {
		page.Struck, page.Links, page.Fields = []Box{area()}, []Link{{area(), "to"}}, []Field{{Box: area(), Value: "§"}}
	}
	return page
}

// noGlyphIsLostOrDoubled does not count dots, since a table drops its leaders, or hyphens, which a joined word drops.
func noGlyphIsLostOrDoubled(t *rapid.T) {
	page := anyPage(t)
	want, got := map[string]int{}, map[string]int{}
	count := func(counts map[string]int, text string) {
		for _, r := range strings.ReplaceAll(text, "[Field: §]", "§") {
			if !strings.ContainsRune(" .-", r) {
				counts[string(r)]++
			}
		}
	}
	for _, g := range page.Glyphs {
		count(want, string(g.Rune))
	}
	for _, f := range page.Fields {
		count(want, f.Value)
	}
	blocks := Blocks(page)
	for _, b := range new(Nesting).MarkHeadings(blocks, NormOf([][]Block{blocks})) {
		count(got, b.Text())
		for _, row := range b.Rows {
			testkit.Equal(t, len(row), len(b.Rows[0]))
			count(got, textOf(slices.Concat(row...)))
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v, in:\n%s", got, want, show(blocks))
	}
}

func TestNoGlyphIsLostOrDoubled(t *testing.T) { testkit.Property(t, noGlyphIsLostOrDoubled) }

func FuzzBlocks(f *testing.F) { f.Fuzz(rapid.MakeFuzz(noGlyphIsLostOrDoubled)) }

func TestCellsKeepTheirPlacesInAnyOrderAndDirection(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		type cell struct {
			row, column int
			text        string
		}
		height, width := rapid.IntRange(3, 12).Draw(t, "rows"), rapid.IntRange(3, 6).Draw(t, "columns")
		var cells []cell
		var want []string
		for row := range height {
			texts, empty := make([]string, width), rapid.IntRange(1, width).Draw(t, "empty column")
			for column := range texts {
				switch {
				case row == 0 || column == 0:
					texts[column] = "Name"
				case column != empty || row == 1:
					texts[column] = strconv.Itoa(rapid.IntRange(0, 99999).Draw(t, "figure"))
				}
				cells = append(cells, cell{row, column, texts[column]})
			}
			want = append(want, strings.Join(texts, "|"))
		}
		var c canvas
		toTheRight := rapid.Bool().Draw(t, "set to the right")
		for _, cell := range rapid.Permutation(cells).Draw(t, "order") {
			x := float32(60 * cell.column)
			if toTheRight {
				x -= 5 * float32(len(cell.text))
			}
			c.draw(regular, x, float32(14*cell.row), cell.text)
		}
		page := turn(c.Page, rapid.SampledFrom([]int{0, 90, 180, 270}).Draw(t, "angle"))
		testkit.Equal(t, show(Blocks(page)), strings.Join(want, "\n"))
	})
}

func TestAbsurdGeometry(t *testing.T) {
	for _, number := range []float32{0, -1, 1e30, float32(math.Inf(1)), float32(math.NaN())} {
		for _, spoil := range []func(*Glyph){
			func(g *Glyph) { g.Size = number },
			func(g *Glyph) { g.Y = number },
			func(g *Glyph) { g.Box.Left = number },
			func(g *Glyph) { g.Box.Right = number },
		} {
			page := pictured("---------\n| a | 1 |\n---------\n| b | 2 |\nc     3\nd     4\ne     5")
			page.Rules = append(page.Rules, Box{number, number, number, 9}, Box{0, 95, number, 95})
			for i := 0; i < len(page.Glyphs); i += 3 {
				spoil(&page.Glyphs[i])
			}
			testkit.Has(t, show(Blocks(page)), "a", "b", "c", "d", "e", "1", "2", "3", "4", "5")
		}
	}
}

// growingPages have a number of lines, or of short tables.
var growingPages = map[string]func(n int) Page{
	"prose":  func(n int) Page { return pictured(strings.Repeat(prose, n)) },
	"table":  func(n int) Page { return pictured(strings.Repeat("Assam   12   3   4.5\n", n)) },
	"grid":   func(n int) Page { return pictured(strings.Repeat("------------------\n| Assam | 12 | 3 |\n", n)) },
	"tables": func(n int) Page { return pictured(strings.Repeat("A  1  2\nB  3  4\nC  5  6\n"+prose, n/4)) },
	"wide":   func(n int) Page { return pictured(strings.Repeat(strings.Repeat("12   ", n)+"\n", 4)) },
}

// Memory stands in for time, which is not steady. BenchmarkBlocks has that.
func TestWorkGrowsAsTheGlyphsDo(t *testing.T) {
	allocated := func(p Page) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Blocks(p)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for name, page := range growingPages {
		if few, many := allocated(page(100)), allocated(page(1000)); many > 20*few {
			t.Errorf("%s: ten times the glyphs take %d bytes, against %d", name, many, few)
		}
	}
}

func BenchmarkBlocks(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(growingPages)) {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				page := growingPages[name](n)
				for b.Loop() {
					Blocks(page)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(page.Glyphs)), "ns/glyph")
			})
		}
	}
}
