package pptx

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func frame(x, y, width, height int) string {
	return fmt.Sprintf(`<off x="%d" y="%d"/><ext cx="%d" cy="%d"/>`, x, y, width, height)
}

// textBox is bold if its text starts with an exclamation mark.
func textBox(text string, x, y, width, height int) string {
	text, isBold := strings.CutPrefix(text, "!")
	return fmt.Sprintf(`<sp><spPr><xfrm>%s</xfrm></spPr><txBody><p><r><rPr b="%t"/><t>%s</t></r></p></txBody></sp>`, frame(x, y, width, height), isBold, text)
}

// wordsOf returns the text of a slide on one line, without its heading and its marks.
func wordsOf(t *testing.T, shapes ...string) string {
	d := deck.With(officetest.Files{
		"ppt/2.xml":            "<sld>" + tree(strings.Join(shapes, "")) + "</sld>",
		"ppt/_rels/2.xml.rels": officetest.Relations("1 slideLayout layout.xml"),
		"ppt/layout.xml":       `<sldLayout><sp><nvSpPr><nvPr><ph idx="1"/></nvPr></nvSpPr></sp></sldLayout>`,
		"ppt/master.xml":       `<sldMaster><sp><nvSpPr><nvPr><ph type="body"/></nvPr></nvSpPr><spPr><xfrm>` + frame(0, 20, 30, 5) + `</xfrm></spPr></sp></sldMaster>`,
	}).Read(t, Document)
	return strings.NewReplacer("# Slide 1\n\n", "", "\n\n", " ", "*", "").Replace(officetest.Section(t, d, "1"))
}

func TestTextStaysWithItsHeadingOrLabel(t *testing.T) {
	for name, c := range map[string]struct {
		want   string
		shapes []string
	}{
		"one column":     {"a b c", []string{textBox("a", 5, 0, 30, 6), textBox("b", 0, 5, 30, 6), textBox("c", 0, 20, 30, 6)}},
		"near headings":  {"A a B b", []string{textBox("A", 0, 0, 30, 6), textBox("a", 0, 6, 30, 6), textBox("B", 40, 0, 30, 6), textBox("b", 40, 6, 30, 6)}},
		"bold headings":  {"A a B b", []string{textBox("!A", 0, 0, 30, 6), textBox("a", 0, 12, 30, 6), textBox("!B", 31, 0, 30, 6), textBox("b", 31, 12, 30, 6)}},
		"near labels":    {"A a B b", []string{textBox("A", 0, 1, 30, 6), textBox("a", 31, 0, 30, 6), textBox("B", 0, 12, 30, 6), textBox("b", 31, 11, 30, 6)}},
		"distant labels": {"A: a B: b", []string{textBox("A:", 0, 0, 30, 6), textBox("a", 50, 0, 30, 6), textBox("B:", 0, 7, 30, 6), textBox("b", 50, 7, 30, 6)}},
		"between wide lines": {"top A a B b end", []string{
			textBox("top", 0, 0, 70, 6), textBox("A", 0, 10, 30, 6), textBox("a", 0, 16, 30, 20),
			textBox("B", 40, 10, 30, 6), textBox("b", 40, 16, 30, 20), textBox("end", 0, 40, 70, 6),
		}},
		"cards": {"A a B b C c D d", []string{
			textBox("A", 0, 0, 30, 6), textBox("a", 0, 6, 30, 6), textBox("B", 40, 0, 30, 6), textBox("b", 40, 6, 30, 6),
			textBox("C", 0, 20, 30, 6), textBox("c", 0, 26, 30, 6), textBox("D", 40, 20, 30, 6), textBox("d", 40, 26, 30, 6),
		}},
		"a table of figures": {"Tea kg a 4 b 5", []string{
			textBox("!Tea", 0, 0, 30, 6), textBox("!kg", 40, 0, 30, 6), textBox("a", 0, 7, 30, 6),
			textBox("4", 40, 7, 30, 6), textBox("b", 0, 14, 30, 6), textBox("5", 40, 14, 30, 6),
		}},
		"on a backdrop": {"back A a B b", []string{
			textBox("back", 0, 0, 90, 40), textBox("A", 10, 10, 30, 6), textBox("a", 10, 16, 30, 6), textBox("B", 50, 10, 30, 6), textBox("b", 50, 16, 30, 6),
		}},
		"placed by a master and a group": {"a b c", []string{
			textBox("a", 0, 10, 30, 5), shape(`<ph idx="1"/>`, "b"),
			`<grpSp><grpSpPr><xfrm>` + frame(0, 30, 30, 5) + `<chOff x="0" y="0"/><chExt cx="60" cy="10"/></xfrm></grpSpPr>` + textBox("c", 0, 0, 60, 10) + "</grpSp>",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, wordsOf(t, c.shapes...), c.want)
			slices.Reverse(c.shapes)
			testkit.Equal(t, wordsOf(t, c.shapes...), c.want)
		})
	}
}

func TestEveryBoxIsReadOnce(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		boxes := make([]box, rapid.IntRange(0, 20).Draw(t, "count"))
		for i := range boxes {
			boxes[i].look[0] = float64(i)
			for along := range boxes[i].at {
				from := float64(rapid.IntRange(0, 9).Draw(t, "from"))
				boxes[i].at[along] = extent{from, from + float64(rapid.IntRange(1, 3).Draw(t, "length"))}
			}
		}
		ordered := slices.SortedFunc(slices.Values(readingOrder(boxes)), func(a, b box) int { return int(a.look[0] - b.look[0]) })
		if !slices.Equal(ordered, boxes) {
			t.Fatalf("got %v", ordered)
		}
	})
}
