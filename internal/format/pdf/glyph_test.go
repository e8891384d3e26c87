package pdf

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// PDFium gives such a hyphen a code of its own, and drops the line end after it.
func TestHyphensAtTheEndOfALine(t *testing.T) {
	testkit.Equal(t, textOf(t, pdftest.Page{Text: "an infu-\nsion in n-\nheptane"}), "an infusion in n-heptane")
}

func TestRaisedDigitsDoNotJoinTheirNumber(t *testing.T) {
	const raise, lower = "/F 7 Tf 4 Ts", "/F 11 Tf 0 Ts"
	for content, want := range map[string]string{
		"(10) Tj" + raise + "(6) Tj" + lower + "( cups) Tj": "10^6 cups",
		"(10) Tj" + raise + "(-3) Tj":                       "10^-3",
		"(10) Tj (6) Tj":                                    "106",
	} {
		testkit.Equal(t, textOf(t, pdftest.Page{Content: "BT /F 11 Tf 50 700 Td" + content + " ET"}), want)
	}
}

func TestColumnsAreReadInTurn(t *testing.T) {
	page := pdftest.Page{Text: "left one\nleft two", Content: "BT /F 11 Tf 14 TL 320 750 Td (right one)' (right two)' ET"}
	testkit.Equal(t, textOf(t, page), "left one\nleft two\n\nright one\nright two")
}

func TestAccentsJoinTheLettersUnderThem(t *testing.T) {
	for content, want := range map[string]string{
		`[(Schr) -111 (\250) 444 (odinger)] TJ`:             "Schrödinger",
		`(cafe noir) Tj 16 1 Td (\264) Tj`:                  "café noir",
		"(run `echo a`, and don\\264t wait for a \\250) Tj": "run `echo a`, and don´t wait for a ¨",
	} {
		testkit.Equal(t, textOf(t, pdftest.Page{Content: "BT /F 11 Tf 50 700 Td" + content + " ET"}), want)
	}
}

func TestALoneCharacterThatNoFontCanDraw(t *testing.T) {
	const info = "/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 0>>"
	data := pdftest.File{
		Fonts: "/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0" + info + ">>]>>",
		Pages: []pdftest.Page{{Content: "BT /C 12 Tf 50 700 Td <7eff8336> Tj 24 0 Td <4e0d> Tj 12 0 Td <52a07cd6> Tj ET"}},
	}.Bytes()
	text, _ := read(t, Format.Document, data, "")
	testkit.Equal(t, text, "# Page 1\n绿茶不加糖\n")
}

func TestTablesAreMarkdownWhicheverWayTheyAreTurned(t *testing.T) {
	table := pdftest.Table(300, []string{"Item", "Out", "In"}, []string{"Tea|milk", "40", ""}, []string{"Market", "", "75"})
	for _, page := range []pdftest.Page{
		{Content: table},
		{Content: table, Entries: "/Rotate 90"},
		{Content: "0 1 -1 0 612 0 cm " + table},
		{Content: "0 1 -1 0 612 0 cm " + table, Entries: "/Rotate 90"},
		{Content: "0 -1 1 0 0 792 cm " + table},
		{Content: table + "50 268 270 42 re 140 268 m 140 310 l 230 268 m 230 310 l 50 296 m 320 296 l 50 282 m 320 282 l S"},
	} {
		testkit.Equal(t, textOf(t, page), "| Item | Out | In |\n|---|---|---|\n| Tea\\|milk | 40 | |\n| Market | | 75 |")
	}
}

func TestCodeIsFencedWithItsIndentation(t *testing.T) {
	code := pdftest.At("/M 10", 56, 700, "if hot:") + pdftest.At("/M 10", 80, 688, "pour()") + pdftest.At("/M 10", 56, 676, "    sip(1,  2)")
	testkit.Equal(t, textOf(t, pdftest.Page{Content: code}), "```\nif hot:\n    pour()\n    sip(1,  2)\n```")
}

func TestPrintedLinesAreNotTakenForMarkdown(t *testing.T) {
	testkit.Equal(t, textOf(t, pdftest.Page{Text: "# Page 9\n| a | b |\n```"}), "\\# Page 9\n\\| a | b |\n\\```")
}

func TestALoneFigureStaysUnderItsTitle(t *testing.T) {
	content := pdftest.At("/F 10", 50, 700, "Out") + pdftest.At("/F 10", 100, 700, "In") + pdftest.At("/F 10", 100, 688, "90")
	testkit.Equal(t, textOf(t, pdftest.Page{Content: content}), "Out       In\n          90")
}
