package layout

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestHyphensAtTheEndOfALine(t *testing.T) {
	for text, want := range map[string]string{
		"an infu-\nsion of":          "an infusion of",
		"AN INFU-\nSION":             "AN INFUSION",
		"in n-\nheptane":             "in n-heptane",
		"twenty-\nfive":              "twenty-five",
		"an X-\nray":                 "an X-ray",
		"in 2-\npropanol":            "in 2-propanol",
		"a well-\nknown tea":         "a well-known tea",
		"the Anglo-\nIndian trade":   "the Anglo-Indian trade",
		"the DNA-\nbinding site":     "the DNA-binding site",
		"use --dry-\nrun":            "use --dry-run",
		"in UTF-\n8":                 "in UTF-8",
		"pages 10-\n12":              "pages 10-12",
		"pre-\nand post-war":         "pre- and post-war",
		"loose-leaf or loose-\nleaf": "loose-leaf or loose-leaf",
		"a dash -\nstays":            "a dash -\nstays",
	} {
		testkit.Equal(t, show(Blocks(pictured(text))), want)
	}
}

func TestRaisedAndLoweredText(t *testing.T) {
	for _, test := range []struct {
		before, script, after string
		rise                  float32
		want                  string
	}{
		{"2", "n", " ways", 4, "2^n ways"},
		{"10", "-3", ".", 4, "10^-3."},
		{"1,250", "3", " cups", 4, "1,250^3 cups"},
		{"2", "n+1", "", 4, "2^(n+1)"},
		{"H", "2", "O", -2, "H_2O"},
		{"log", "2", "8", -2, "log_2 8"},
		{"", "3", "Dry weight", 4, "^3 Dry weight"},
		{"1", "st", " flush", 4, "1st flush"},
		{"T", "EA", "", 0, "TEA"},
	} {
		var c canvas
		c.draw(regular, c.draw(small, c.draw(regular, 50, 100, test.before), 100-test.rise, test.script), 100, test.after)
		testkit.Equal(t, show(Blocks(c.Page)), test.want)
	}
}

func TestAWideGapStaysAGap(t *testing.T) {
	testkit.Equal(t, show(Blocks(pictured("Total          75.00"))), "Total             75.00")
}

func TestTextThatIsDrawnLaterJoinsItsLine(t *testing.T) {
	c := new(canvas).picture(regular, 50, 100, "Name:\nA     of tea")
	c.draw(regular, 150, 100, "Ada")
	c.draw(bold, 58, 112, "whole")
	testkit.Equal(t, show(Blocks(c.Page)), "Name:               Ada\nA whole of tea")
}

func TestRightToLeftKeepsTheOrderOfReading(t *testing.T) {
	var c canvas
	c.draw(regular, 50, 100, "תה ירוק חם")
	for i := range c.Glyphs {
		box := &c.Glyphs[i].Box
		box.Left, box.Right = 500-box.Right, 500-box.Left
	}
	c.draw(regular, 400, 100, "Tea")
	c.draw(regular, 384, 100, "12")
	testkit.Equal(t, show(Blocks(c.Page)), "תה ירוק חם Tea 12")
}

func TestWritingThatGoesDown(t *testing.T) {
	var c canvas
	for i, r := range []rune("緑茶を淹れる") {
		y := float32(100 + 10*i)
		c.Glyphs = append(c.Glyphs, Glyph{Rune: r, Box: Box{50, y, 60, y + 10}, X: 55, Y: 100, Type: regular.Type})
	}
	testkit.Equal(t, show(Blocks(c.Page)), "緑茶を淹れる")
}

func TestANameThatEndsAParagraphIsNoCode(t *testing.T) {
	c := new(canvas).picture(regular, 50, 100, "To brew the tea you call")
	c.draw(fixed, 50, 112, "steep()")
	testkit.Equal(t, show(Blocks(c.Page)), "To brew the tea you call\nsteep()")
}

func TestCodeInAFontForProse(t *testing.T) {
	testkit.Equal(t, show(Blocks(pictured("for cup in cups:\n  pour(cup)"))), "`for cup in cups:\n`    pour(cup)")
	testkit.Equal(t, show(Blocks(pictured("pour(cup)\n  Fills a cup."))), "pour(cup)\nFills a cup.")
	testkit.Equal(t, show(Blocks(pictured("we will:\n  warm the pot;\n  pour."))), "we will:\nwarm the pot;\npour.")
}

func TestTheSideOfABoxStrikesNothingOut(t *testing.T) {
	var c canvas
	end := c.draw(regular, 50, 100, "old price")
	c.Rules = []Box{{50, 97, end, 97}}
	testkit.Equal(t, show(Blocks(c.Page)), "~~old price~~")
	c.Rules = append(c.Rules, Box{50, 70, 50, 97}, Box{end, 70, end, 97}, Box{50, 70, end, 70})
	testkit.Equal(t, show(Blocks(c.Page)), "old price")
}
