package pdf

import (
	"fmt"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestStrokesAndLinks(t *testing.T) {
	price := pdftest.At("/F 10", 50, 700, "Now") + pdftest.At("/F 10", 74, 700, "40") + pdftest.At("/F 10", 88, 700, "35")
	const area = "/Rect[73 697 86 709]"
	for _, test := range []struct{ content, annotation, want string }{
		{content: "74 703 11 0.6 re f", want: "Now ~~40~~ 35"},
		{content: "74 703 m 85 703 l S", want: "Now ~~40~~ 35"},
		{content: "74 699 m 85 708 l S", want: "Now ~~40~~ 35"},
		{content: "74 698.5 m 85 698.5 l S", want: "Now 40 35"},
		{content: "0 703 m 612 703 l S", want: "Now 40 35"},
		{content: "1 1 0 rg 73 697 13 12 re f", want: "Now 40 35"},
		{annotation: "/Subtype/StrikeOut" + area, want: "Now ~~40~~ 35"},
		{annotation: "/Subtype/StrikeOut/Rect[0 0 612 792]/QuadPoints[73 709 86 709 73 697 86 697]", want: "Now ~~40~~ 35"},
		{annotation: "/Subtype/StrikeOut/F 2" + area, want: "Now 40 35"},
		{annotation: "/Subtype/Line/L[74 703 85 703]" + area, want: "Now ~~40~~ 35"},
		{annotation: "/Subtype/Highlight/Contents(Too\ndear)" + area, want: "Now 40 35\n\n[Comment: Too dear]"},
		{annotation: "/Subtype/Link/A<</S/URI/URI(https://a.test/)>>" + area, want: "Now [40](https://a.test/) 35"},
		{annotation: "/Subtype/Link/A<</S/URI/URI(https://a.test/)>>/Rect[0 0 9 9]", want: "Now 40 35\n\n<https://a.test/>"},
		{annotation: "/Subtype/Link/A<</S/GoToR/F(b.pdf)/D[0/Fit]>>" + area, want: "Now [40](b.pdf) 35"},
		{annotation: "/Subtype/Link/Dest[0/Fit]" + area, want: "Now 40 35"},
	} {
		page := pdftest.Page{Content: price + test.content, Entries: "/Annots[null<<" + test.annotation + ">>]"}
		if got := textOf(t, page); got != test.want {
			t.Errorf("%s%s: got %q, want %q", test.content, test.annotation, got, test.want)
		}
	}
}

func TestPlainTextHasNoTargets(t *testing.T) {
	page := pdftest.Page{Text: "Terms", Entries: "/Annots[<</Subtype/Link/A<</S/URI/URI(https://a.test/)>>/Rect[0 700 612 792]>>]"}
	doc, err := Format.Document(sourceOf(pdftest.File{Pages: []pdftest.Page{page}}.Bytes()), format.Options{Plain: true})
	testkit.Must(t, err)
	testkit.Equal(t, doc.Text, "# Page 1\nTerms\n")
}

func TestFieldsStandBesideTheirLabels(t *testing.T) {
	const options = "/FT/Ch/Opt[[(a)(Assam)][(c)(Ceylon)][(d)(Darjeeling)]]"
	fields := []struct{ label, entries, want string }{
		{"Name:", "/FT/Tx/V(Ada)", "Name: Ada"},
		{"Town: __________", "/FT/Tx/V(Bath)", "Town: Bath"},
		{"Note:", "/FT/Tx", "Note:"},
		{"Code:", "/FT/Tx/V(unseen)/F 2", "Code:"},
		{"PIN:", "/FT/Tx/Ff 8192/V(4711)", "PIN: ••••"},
		{"Tea:", options + "/Ff 131072/V(c)", "Tea: Ceylon"},
		{"Own:", options + "/Ff 393216/V(Mint)", "Own: Mint"},
		{"Teas:", options + "/Ff 2097152/V[(a)(d)]", "Teas: Assam, Darjeeling"},
		{"Milk:", "/FT/Btn/V/Ja/AS/Ja", "Milk: [x]"},
		{"Lime:", "/FT/Btn/V/Off/AS/Off", "Lime: [ ]"},
		{"Mint:", "/FT/Btn/V/Yes", "Mint: [x]"},
		{"Cup:", "/FT/Btn/Ff 32768/V/Pot/AS/Off", "Cup: [ ]"},
		{"", "/FT/Tx/TU(Your age)/V(36)", "[Field Your age: 36]"},
	}
	var file pdftest.File
	var content, list, want string
	for i, field := range fields {
		y := 700 - 16*i
		content += pdftest.At("/F 10", 56, float64(y), field.label)
		file.Objects = append(file.Objects, fmt.Sprintf("<</Subtype/Widget/T(f%d)/Rect[85 %d 200 %d]%s>>", i, y-3, y+10, field.entries))
		list, want = fmt.Sprintf("%d 0 R %s", i+1, list), want+field.want+"\n"
	}
	file.Pages = []pdftest.Page{{Content: content, Entries: "/Annots[" + list + "]"}}
	unlisted, _ := read(t, Format.Document, file.Bytes(), "")
	testkit.Has(t, unlisted, "Name: Ada", "Tea: Ceylon", "Milk: [x]", "Lime: [ ]")

	file.Catalog = "/AcroForm<</Fields[" + list + "]>>"
	text, _ := read(t, Format.Document, file.Bytes(), "")
	testkit.Equal(t, text, "# Page 1\n"+want)
}
