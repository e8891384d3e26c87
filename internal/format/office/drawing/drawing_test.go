package drawing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/format/office/parts"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// runs expands «x» to a run of text.
var runs = strings.NewReplacer("«", "<r><t>", "»", "</t></r>")

// convert writes the part "a", which is a text body or a graphic.
func convert(src format.Source, _ format.Options) (*document.Document, error) {
	archive := parts.Open(src)
	w, root := markdown.NewWriter(false, archive.Fail), archive.Tree("a")
	Graphic(w, archive.Part("a"), root.Child("graphicData"))
	Text(w, archive.Part("a"), root.Child("txBody"))
	return w.Document(), archive.Err()
}

// file has a drawing, and a second part to which its relation 1 leads.
func file(drawing, related string) officetest.Files {
	return officetest.Files{
		"a": "<a>" + runs.Replace(drawing) + "</a>", "b": runs.Replace(related),
		"_rels/a.rels": officetest.Relations("1 any b", "2 hyperlink https://example.test/"),
	}
}

// cache returns a list of points, in which an empty one is left out.
func cache(kind, code string, values ...string) string {
	var points strings.Builder
	for i, value := range values {
		if value != "" {
			fmt.Fprintf(&points, `<pt idx="%d"><v>%s</v></pt>`, i, value)
		}
	}
	return fmt.Sprintf("<%s><formatCode>%s</formatCode>%s</%[1]s>", kind, code, &points)
}

const (
	chartFrame   = `<graphicData><chart r:id="1"/></graphicData>`
	diagramFrame = `<graphicData><relIds r:dm="1"/></graphicData>`
	smartArt     = `<dataModel><pt modelId="0"/><pt modelId="c"><t><p>«Pour»</p></t></pt><pt modelId="a"><t><p>«Boil»</p></t></pt>
		<pt modelId="b"><t><p>«Water»</p></t></pt><cxn srcId="0" destId="c" srcOrd="1"/><cxn srcId="0" destId="a" srcOrd="0"/>
		<cxn srcId="a" destId="b"/><cxn srcId="b" destId="a"/></dataModel>`
)

var (
	days  = "<cat>" + cache("numCache", "d/m", "46027", "46028") + "</cat>"
	sales = `<chartSpace><chart><title><p>«Sales»</p></title><plotArea>
		<ser><tx><v>Assam</v></tx>` + days + `<val>` + cache("numCache", "0%", "0.25", "0.5") + `</val></ser>
		<ser>` + days + `<val>` + cache("numCache", "General", "", "4.4000000000000004") + `</val></ser>
		<ser><xVal>` + cache("strCache", "", "007") + `</xVal><yVal>` + cache("numLit", "", "1") + `</yVal></ser>
		<valAx><title><p>«kg»</p></title></valAx></plotArea></chart></chartSpace>`
)

func TestDrawings(t *testing.T) {
	const numbered, lettered = `<pPr><buAutoNum type="arabicPeriod" startAt="3"/></pPr>`, `<pPr lvl="1"><buAutoNum type="alphaUcParenR"/></pPr>`
	for name, c := range map[string]struct{ drawing, related, want, note string }{
		"numbers": {
			drawing: "<txBody><p>" + numbered + "«a»</p><p>" + lettered + "«b»</p><p>" + numbered + "</p><p>" + numbered + "«c»</p><p>" + lettered + "«d»</p><p>«e»</p></txBody>",
			want:    "3. a\n   A) b\n4. c\n   A) d\n\ne",
		},
		"runs": {
			drawing: `<txBody><p>«10»<r><rPr baseline="30000"/><t>3</t></r><br/><r><rPr b="1" baseline="0"><hlinkClick r:id="2"/></rPr><t>tea</t></r>
				<r><rPr><sym typeface="Symbol"/></rPr><t> a&#xF0B3;</t></r><m><oMath>«x»</oMath></m></p></txBody>`,
			want: "10^3\n[**tea**](https://example.test/) a≥$x$",
		},
		"a merged cell": {
			drawing: `<graphicData><tbl><tr><tc><txBody><p>«a»</p></txBody></tc><tc hMerge="1"><txBody><p>«stale»</p></txBody></tc>
				<tc><txBody><p>«b»</p></txBody></tc></tr></tbl></graphicData>`,
			want: "| a | | b |\n|---|---|---|",
		},
		"a chart": {
			drawing: chartFrame, related: sales,
			want: "[Chart: Sales]\n\nAxes: kg\n\n| | Assam | Series 2 |\n|---|---|---|\n| 2026-01-05 | 25% | |\n| 2026-01-06 | 50% | 4.4 |\n\n" +
				"| | Series 3 |\n|---|---|\n| 007 | 1 |",
		},
		"a chart with no data": {drawing: chartFrame, related: "<chartSpace/>", want: "[Chart]", note: "charts is not read"},
		"a diagram":            {drawing: diagramFrame, related: smartArt, want: "[Diagram]\n\n- Boil\n  - Water\n- Pour"},
		"an embedded file":     {drawing: `<graphicData><oleObj progId="Equation.3"/></graphicData>`, want: "[Object: Equation.3]", note: "not read"},
	} {
		t.Run(name, func(t *testing.T) {
			d := file(c.drawing, c.related).Read(t, convert)
			testkit.Equal(t, d.Text, c.want)
			officetest.Noted(t, d, c.note)
		})
	}
}

func FuzzGraphic(f *testing.F) {
	f.Add(chartFrame, sales)
	f.Add(diagramFrame, smartArt)
	f.Fuzz(func(t *testing.T, drawing, related string) {
		_, _ = file(drawing, related).Try(t, convert, format.Options{})
	})
}
