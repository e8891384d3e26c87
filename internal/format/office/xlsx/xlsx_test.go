package xlsx

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

type files = officetest.Files

// file has one sheet, with rows and then more. Its cell styles are General, a date,
// a percentage, struck out, and Wingdings.
func file(rows, more string) files {
	return files{
		"xl/workbook.xml":            book("", ""),
		"xl/_rels/workbook.xml.rels": officetest.Relations("1 worksheet a.xml", "2 worksheet b.xml"),
		"xl/a.xml":                   "<worksheet><sheetData>" + rows + "</sheetData>" + more + "</worksheet>",
		"xl/_rels/a.xml.rels":        officetest.Relations("1 hyperlink https://example.test/", "2 drawing drawing.xml"),
		"xl/drawing.xml":             "<wsDr><sp><txBody><p><r><t>Draft</t></r></p></txBody></sp></wsDr>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts>
			<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf fontId="1"/><xf fontId="2"/></cellXfs>
			<fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts><dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>`,
		"xl/sharedStrings.xml": `<sst><si><t>茶</t><rPh><t>チャ</t></rPh></si><si><t>a_x000A_b_x005F_x0041_</t></si>
			<si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></si></sst>`,
	}
}

func book(settings, sheets string) string {
	return "<workbook>" + settings + `<sheets><sheet name="Tea" r:id="1"/>` + sheets + "</sheets></workbook>"
}

// line returns a row whose cells are given as "B2=text".
func line(cells ...string) string {
	var out strings.Builder
	for _, c := range cells {
		at, text, _ := strings.Cut(c, "=")
		if jsonx.Valid(text) {
			fmt.Fprintf(&out, `<c r=%q><v>%s</v></c>`, at, text)
		} else {
			fmt.Fprintf(&out, `<c r=%q t="inlineStr"><is><t>%s</t></is></c>`, at, text)
		}
	}
	return "<row>" + out.String() + "</row>"
}

// column has cells below the header "k".
func column(cells ...string) files {
	return file(line("A1=k")+"<row>"+strings.Join(cells, "</row><row>")+"</row>", "")
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ cell, text, json, note string }{
		{`<c><v>12345678901234567890</v></c>`, "12345678901234567890", "12345678901234567890", ""},
		{`<c s="1"><v>46027</v></c>`, "2026-01-05", `"2026-01-05"`, ""},
		{`<c s="2"><v>0.125</v></c>`, "12.5%", "0.125", ""},
		{`<c s="9"><v>1</v></c>`, "1", "1", ""},
		{`<c t="b"><v>0</v></c>`, "FALSE", "false", ""},
		{`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "#DIV/0!", `"#DIV/0!"`, ""},
		{`<c t="s"><v>0</v></c>`, "茶", `"茶"`, ""},
		{`<c t="s"><v>1</v></c>`, "a<br>b_x0041_", `"a\nb_x0041_"`, ""},
		{`<c t="s"><v>2</v></c>`, "10^3", `"10^3"`, ""},
		{`<c t="str"><f>A9</f><v>007</v></c>`, "007", `"007"`, ""},
		{`<c s="3" t="s"><v>0</v></c>`, "~~茶~~", `"~~茶~~"`, ""},
		{`<c s="3"><is><r><t>old</t></r><r><rPr><b/></rPr><t> new</t></r></is></c>`, "~~old~~ new", `"~~old~~ new"`, ""},
		{`<c><is><r><rPr><strike/></rPr><t>9</t></r><r><rPr><strike val="0"/></rPr><t> 7</t></r></is></c>`, "~~9~~ 7", `"~~9~~ 7"`, ""},
		{`<c s="4" t="str"><v>þ</v></c>`, "☑", `"☑"`, ""},
		{`<c><f>1-1</f><v>0</v></c>`, "0", "0", ""},
		{`<c><f>6*7</f><v/></c>`, "=6*7", `"=6*7"`, "no saved result"},
	} {
		d := column(c.cell).Read(t, Document)
		testkit.Equal(t, d.Text, "# Tea\n\n| k |\n|---|\n| "+c.text+" |")
		officetest.Noted(t, d, c.note)
		d = column(c.cell).Read(t, JSON)
		testkit.Equal(t, d.Text, `{"Tea":[{"k":`+c.json+`}]}`)
		officetest.Noted(t, d, c.note)
	}
}

func TestDatesFrom1904(t *testing.T) {
	d := column(`<c s="1"><v>44565</v></c>`).With(files{"xl/workbook.xml": book(`<workbookPr date1904="1"/>`, "")}).Read(t, Document)
	testkit.Has(t, d.Text, "| 2026-01-05 |")
}

func TestZerosOfAWorkbookThatWasNeverCalculated(t *testing.T) {
	const zero, result = `<c><f>6*7</f><v>0</v></c>`, `<c><f>2+3</f><v>5</v></c>`
	stale := files{"xl/workbook.xml": book(`<calcPr fullCalcOnLoad="1"/>`, "")}
	d := column(zero).With(stale).Read(t, JSON)
	testkit.Equal(t, d.Text, `{"Tea":[{"k":"=6*7"}]}`)
	officetest.Noted(t, d, "no saved result")
	d = column(zero, result).With(stale).Read(t, JSON)
	testkit.Equal(t, d.Text, `{"Tea":[{"k":0},{"k":5}]}`)
	officetest.Noted(t, d, "may not be its result")
}

var header = line("A1=tea", "B1=kg")

var sheets = map[string]struct{ rows, more, text, json, note string }{
	"gaps": {
		rows: header + line("B2=1") + line("A3=Assam"),
		text: "| tea | kg |\n|---|---|\n| | 1 |\n| Assam | |", json: `[{"tea":null,"kg":1},{"tea":"Assam","kg":null}]`,
	},
	"out of order": {
		rows: line("B2=1") + header + line("A2=Assam"),
		text: "| tea | kg |\n|---|---|\n| Assam | 1 |", json: `[{"tea":"Assam","kg":1}]`,
	},
	"far cells": {
		rows: line("A1=tea", "XFD1=kg") + line("XFD1048576=1"),
		text: "Cells A1:XFD1048576, without empty rows and columns:\n\n| tea | kg |\n|---|---|\n| | 1 |", json: `[{"tea":null,"kg":1}]`,
	},
	"a title": {
		rows: line("B1=Stock") + line("B3=tea", "C3=kg") + line("B4=Assam", "C4=1"),
		text: "Stock\n\nCells B3:C4:\n\n| tea | kg |\n|---|---|\n| Assam | 1 |", json: `[{"tea":"Assam","kg":1}]`,
	},
	"merged cells": {
		rows: line("A1=tea", "B1=kg", "C1=lot") + line("A2=Assam", "B2=5", "C2=x") + line("C3=y"),
		more: `<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="B2:B3"/></mergeCells>`,
		text: "| tea | kg | lot |\n|---|---|---|\n| Assam | 5 | x |\n| Assam | | y |",
		json: `[{"tea":"Assam","kg":5,"lot":"x"},{"tea":"Assam","kg":null,"lot":"y"}]`, note: "merged down",
	},
	"a hidden column": {
		rows: header, more: `<cols><col min="2" max="2" hidden="1"/></cols>`,
		text: "| tea | kg |\n|---|---|", json: "[]", note: "Hidden or filtered",
	},
	"a link and a text box": {
		rows: header + line("A2=Assam", "B2=1"), more: `<hyperlinks><hyperlink ref="A2" r:id="1"/></hyperlinks><drawing r:id="2"/>`,
		text: "| tea | kg |\n|---|---|\n| [Assam](https://example.test/) | 1 |\n\nDraft", json: `[{"tea":"Assam","tea_link":"https://example.test/","kg":1}]`,
	},
	"a header of two rows": {
		rows: line("A1=tea", "B1=kg") + line("B2=in", "D2=out") + line("A3=Assam", "B3=1", "D3=2"),
		more: `<mergeCells><mergeCell ref="B1:D1"/></mergeCells>`,
		text: "Cells A1:D3, without empty rows and columns:\n\n| tea | kg | |\n|---|---|---|\n| | in | out |\n| Assam | 1 | 2 |",
		json: `[{"tea":"Assam","kg in":1,"kg out":2}]`,
	},
	"struck out by a rule": {
		rows: header, more: `<conditionalFormatting><cfRule dxfId="0"/></conditionalFormatting>`,
		text: "| tea | kg |\n|---|---|", json: "[]", note: "may strike out",
	},
	"only formatting": {rows: `<row><c s="1"/></row>`, text: "No cell has a value.", json: "[]"},
}

func TestSheets(t *testing.T) {
	for name, c := range sheets {
		t.Run(name, func(t *testing.T) {
			d := file(c.rows, c.more).Read(t, Document)
			testkit.Equal(t, d.Text, "# Tea\n\n"+c.text)
			officetest.Noted(t, d, c.note)
			testkit.Equal(t, file(c.rows, c.more).Read(t, JSON).Text, `{"Tea":`+c.json+"}")
		})
	}
}

func TestEachSheetIsASectionAndAKey(t *testing.T) {
	two := file(sheets["a title"].rows, "").With(files{
		"xl/workbook.xml":     book("", `<sheet name="Old" state="hidden" r:id="2"/>`),
		"xl/b.xml":            "<worksheet><sheetData>" + line("A1=k") + line("A2=v") + "</sheetData></worksheet>",
		"xl/_rels/b.xml.rels": officetest.Relations("1 comments remarks.xml"),
		"xl/remarks.xml":      `<comments><comment ref="A2"><text><t>Why?</t></text></comment></comments>`,
	})
	testkit.Equal(t, officetest.Section(t, two.Read(t, Document), "old"), "# Old\n\n| k |\n|---|\n| v |\n\nComment on A2: Why?")
	d := two.Read(t, JSON)
	testkit.Equal(t, d.Text, `{"Tea":[{"tea":"Assam","kg":1}],"Old":[{"k":"v"}]}`)
	officetest.Noted(t, d, `hides are included: "Old"`)
	officetest.Noted(t, d, `Sheet "Tea": Skipped as a title`)
}

func TestASheetsOwnNameOutranksALikeOne(t *testing.T) {
	d := file("", "").With(files{"xl/workbook.xml": book("", `<sheet name="1.1" r:id="1"/><sheet name="11" r:id="1"/>`)}).Read(t, Document)
	testkit.Has(t, officetest.Section(t, d, "11"), "# 11\n")
}

func TestAStruckNumberStaysANumber(t *testing.T) {
	f := column(`<c s="3"><v>6</v></c>`)
	testkit.Has(t, f.Read(t, Document).Text, "| ~~6~~ |")
	d := f.Read(t, JSON)
	testkit.Equal(t, d.Text, `{"Tea":[{"k":6}]}`)
	officetest.Noted(t, d, "a sum counts them: A2.")
}

func TestASheetsOwnTables(t *testing.T) {
	with := func(first string) files {
		rows := line("A1=by", "B1=me") + line("A2=tea", "B2=lot") + line("A3=Assam", "B3=x") + line("A4=pot", "B4=size")
		return file(rows, `<tableParts><tablePart r:id="2"/><tablePart r:id="1"/></tableParts>`).With(files{
			"xl/_rels/a.xml.rels": officetest.Relations("1 table 1.xml", "2 table 2.xml"), "xl/1.xml": first, "xl/2.xml": `<table ref="A4:B5"/>`,
		})
	}
	f := with(`<table ref="A2:B3"/>`)
	testkit.Has(t, f.Read(t, Document).Text, "| by | me |\n|---|---|\n\nCells A2:B3:\n\n| tea | lot |\n|---|---|\n| Assam | x |\n\nCells A4:B4:")
	d := f.Read(t, JSON)
	testkit.Has(t, d.Text, `{"Tea":[{"tea":"Assam","lot":"x"},`)
	officetest.Noted(t, d, "ends at row 3. What lies below, such as a footnote or another table, has the same keys: .[:1]")
	officetest.Noted(t, d, `"by me"`)

	d = with(`<table ref="A3:B3" headerRowCount="0"><tableColumn name="p"/><tableColumn name="q"/></table>`).Read(t, JSON)
	testkit.Has(t, d.Text, `{"Tea":[{"p":"Assam","q":"x"},`)
	officetest.Noted(t, with("<table").Read(t, JSON), `A table of sheet "Tea" cannot be read`)
}

func TestOneBrokenPartDoesNotCostTheWorkbook(t *testing.T) {
	sound := file(header+line("A2=Assam", "B2=1"), `<drawing r:id="2"/>`).With(files{
		"xl/workbook.xml": `<workbook><sheets><sheet name="Bad" r:id="2"/><sheet name="Tea" r:id="1"/></sheets></workbook>`,
	})
	for cause, more := range map[string]files{
		"missing":                {},
		"unexpected EOF":         {"xl/b.xml": "<worksheet><sheetData>" + header},
		"string that is missing": {"xl/b.xml": `<worksheet><sheetData><row><c t="s"><v>9</v></c></row></sheetData></worksheet>`},
	} {
		d := sound.With(more).With(files{"xl/drawing.xml": "<"}).Read(t, Document)
		testkit.Equal(t, d.Text, "# Bad\n\nThis sheet is damaged, and cannot be read.\n\n# Tea\n\n| tea | kg |\n|---|---|\n| Assam | 1 |")
		testkit.Has(t, strings.Join(d.Notes, "\n"), `Sheet "Bad" cannot be read`, cause, `drawing of sheet "Tea" cannot be read`)
		d = sound.With(more).Read(t, JSON)
		testkit.Equal(t, d.Text, `{"Tea":[{"tea":"Assam","kg":1}]}`)
		officetest.Noted(t, d, cause)
	}
}

func TestRefusals(t *testing.T) {
	var diagonal strings.Builder
	for i := 1; i <= 2300; i++ {
		diagonal.WriteString(line(address{i, i}.String() + "=1"))
	}
	long := files{"xl/sharedStrings.xml": "<sst><si><t>" + strings.Repeat("a", 1<<20) + "</t></si></sst>"}
	for cause, f := range map[string]files{
		"limit of 5000000 cells": file(diagonal.String(), ""),
		"limit of 64 MiB":        column(strings.Repeat(`<c t="s"><v>0</v></c>`, 65)).With(long),
		"string that is missing": column(`<c t="s"><v>3</v></c>`),
	} {
		for _, convert := range []format.Conversion{Document, JSON} {
			_, err := f.Try(t, convert, format.Options{})
			testkit.Fails(t, err, cause)
		}
	}
}

func TestAddresses(t *testing.T) {
	testkit.Equal(t, parseAddress("$ab$12").String(), "AB12")
	testkit.Property(t, func(t *rapid.T) {
		want := address{rapid.IntRange(1, 1<<20).Draw(t, "row"), rapid.IntRange(1, 1<<14).Draw(t, "column")}
		if got := parseAddress(want.String()); got != want {
			t.Errorf("%s reads as %#v", want, got)
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	merged := sheets["merged cells"]
	seed := file(merged.rows+`<row><c t="s"><v>2</v></c><c s="2"><f>A1</f><v>0.5</v></c></row>`, merged.more+sheets["a link and a text box"].more)
	seed.Fuzz(f, func(t *testing.T, files files) {
		_, _ = files.Try(t, Document, format.Options{})
		if d, err := files.Try(t, JSON, format.Options{}); err == nil && !jsonx.Valid(d.Text) {
			t.Errorf("not JSON: %s", d.Text)
		}
	})
}
