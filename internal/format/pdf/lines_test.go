package pdf

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestHyphensAtTheEndOfALine(t *testing.T) {
	for text, want := range map[string]string{
		"an infu-\nsion of":          "an infusion of",
		"the Anglo-\nIndian trade":   "the Anglo-Indian trade",
		"use --dry-\nrun":            "use --dry-run",
		"in UTF-\n8":                 "in UTF-8",
		"loose-leaf or loose-\nleaf": "loose-leaf or loose-leaf",
	} {
		testkit.Equal(t, textOf(t, pdftest.Page{Text: text}), want)
	}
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
