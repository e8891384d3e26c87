package xlsx

import (
	"html"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// linking has a formula in B2, beside the text "a.pdf".
func linking(formula, result string) files {
	if result != "" {
		result = "<v>" + result + "</v>"
	}
	return file(line("A1=file", "B1=page")+`<row><c r="A2" t="inlineStr"><is><t>a.pdf</t></is></c>
		<c t="str"><f>`+html.EscapeString(formula)+"</f>"+result+"</c></row>", "")
}

func TestHyperlinkFormulas(t *testing.T) {
	const open = "[Open](https://x.test/a.pdf)"
	for _, c := range []struct{ formula, result, want, note string }{
		{`HYPERLINK("https://x.test/a.pdf","Open")`, "Open", open, ""},
		{`hyperlink( "https://x.test/a.pdf" , PROPER(LEFT(C9,4)))`, "Open", open, ""},
		{`HYPERLINK("https://x.test/"&Tea!$A2,C9)`, "Open", open, ""},
		{`HYPERLINK(CONCATENATE("https://",("x.test"&"/"),'Tea'!A2),"Open")`, "", open, ""},
		{`HYPERLINK("https://x.test/""")`, "", `https://x.test/"`, ""},
		{`IF(A2="","none",HYPERLINK("https://x.test/"&A2,UPPER("none")))`, "Open", open, ""},
		{`IF(A2="a.pdf","none",HYPERLINK("https://x.test/","Open"))`, "none", "none", ""},
		{`"HYPERLINK(A2)"`, "Open", "Open", ""},
		{`HYPERLINK("https://x.test/"&LOWER(A2),"Open")`, "Open", `Open (=HYPERLINK("https://x.test/"&LOWER(A2),"Open"))`, "only a calculation"},
		{`HYPERLINK(A2:A3)`, "", "=HYPERLINK(A2:A3)", "no saved result"},
	} {
		d := linking(c.formula, c.result).Read(t, Document)
		testkit.Has(t, d.Text, "| a.pdf | "+c.want+" |")
		officetest.Noted(t, d, c.note)
	}
}

func TestAFilledLinkMovesWithItsCell(t *testing.T) {
	f := file(line("A1=id", "B1=page")+
		`<row><c r="A2"><v>7</v></c><c t="str"><f t="shared" si="0">HYPERLINK("/"&amp;A$1&amp;A2,"Open")</f><v>Open</v></c></row>
		<row><c r="A3"><v>8</v></c><c t="str"><f t="shared" si="0"/><v>Open</v></c></row>`, "")
	testkit.Equal(t, f.Read(t, JSON).Text, `{"Tea":[{"id":7,"page":"Open","page_link":"/id7"},{"id":8,"page":"Open","page_link":"/id8"}]}`)
}

func TestALinkWithAZeroForItsResultGetsItsLabel(t *testing.T) {
	f := column(`<c><f>HYPERLINK("/a","Open")</f><v>0</v></c>`, `<c><f>2+3</f><v>5</v></c>`)
	d := f.With(files{"xl/workbook.xml": book(`<calcPr fullCalcOnLoad="1"/>`, "")}).Read(t, JSON)
	testkit.Equal(t, d.Text, `{"Tea":[{"k":"Open","k_link":"/a"},{"k":5}]}`)
}

func FuzzLinkFormula(f *testing.F) {
	f.Add(`IF(A2="",1,HYPERLINK(CONCAT("a",'Tea'!$A2)&B1,"b"))`)
	f.Fuzz(func(t *testing.T, formula string) {
		_, _ = linking(formula, "Open").Try(t, Document, format.Options{})
	})
}
