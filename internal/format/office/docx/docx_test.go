package docx

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// shorthand expands «x» to a run of text, and {instruction¦result} to a field.
var shorthand = strings.NewReplacer("«", "<r><t>", "»", "</t></r>",
	"{", `<r><fldChar fldCharType="begin"/></r><r><instrText>`,
	"¦", `</instrText></r><r><fldChar fldCharType="separate"/></r>`,
	"}", `<r><fldChar fldCharType="end"/></r>`)

func file(body string) officetest.Files {
	return officetest.Files{
		"word/document.xml":            "<document><body>" + shorthand.Replace(body) + "</body></document>",
		"word/_rels/document.xml.rels": officetest.Relations("1 hyperlink https://example.test/", "2 footer footer1.xml"),
		"word/styles.xml": `<styles>
			<style styleId="berschrift1"><name val="heading 1"/><rPr><b/></rPr></style>
			<style styleId="Clause"><basedOn val="berschrift1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
			<style styleId="Contents"><basedOn val="berschrift1"/><pPr><outlineLvl val="9"/></pPr></style>
			<style styleId="Loop"><basedOn val="Loop"/><rPr><i/></rPr></style></styles>`,
		"word/numbering.xml": `<numbering><abstractNum abstractNumId="1">
			<lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl>
			<lvl ilvl="2"><start val="1"/><isLgl/><lvlText val="%1.%2.%3"/></lvl>
			<lvl ilvl="3"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="1"/></num>
			<num numId="2"><abstractNumId val="1"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num></numbering>`,
		"word/footnotes.xml": shorthand.Replace(`<footnotes><footnote id="7"><p>«Dry.»</p><p>«Loose.»</p></footnote>
			<footnote id="3"><p>«Net.»<r><footnoteReference id="3"/></r></p></footnote></footnotes>`),
		"word/endnotes.xml": shorthand.Replace(`<endnotes><endnote id="7"><p>«Last.»</p></endnote></endnotes>`),
		"word/comments.xml": shorthand.Replace(`<comments><comment id="7" author="Buyer"><p>«Why?»</p></comment></comments>`),
		"word/footer1.xml":  shorthand.Replace(`<ftr><p>«Draft »{PAGE¦«4»}</p></ftr>`),
	}
}

func styled(style, text string) string {
	return `<p><pPr><pStyle val="` + style + `"/></pPr>` + text + "</p>"
}

func item(list, level int, text string) string {
	return fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr>«%s»</p>`, level, list, text)
}

func run(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func cell(properties, text string) string {
	return "<tc><tcPr>" + properties + "</tcPr><p>«" + text + "»</p></tc>"
}

var bodies = map[string]struct{ body, want, note string }{
	"headings": {
		body: styled("berschrift1", "«Tea»") + styled("Heading2", "«Black»") + styled("Contents", "«Index»") + styled("Clause", "«Terms»"),
		want: "# Tea\n\n## Black\n\nIndex\n\n# I. Terms",
	},
	"quotations and code": {
		body: styled("Quote", "«Hot»") + styled("SourceCode", "«if a:»") + styled("SourceCode", "«  b»"),
		want: "> Hot\n\n```\nif a:\n  b\n```",
	},
	"emphasis": {
		body: "<p>" + run("<b/>", "a ") + run(`<b val="0"/>`, "b ") + run(`<rStyle val="Loop"/>`, "c ") + run("<strike/>", "d") + "</p>",
		want: "**a** b *c* ~~d~~",
	},
	"numbers stay apart": {
		body: "<p>«2»" + run(`<vertAlign val="superscript"/>`, "31") + "« 10»" + run(`<position val="6"/>`, "3") +
			`<r><tab/><t>1</t><noBreakHyphen/><t>2</t><br/><sym font="Symbol" char="F0B1"/></r>` +
			"<oMath><f><num>«1»</num><den>«2»</den></f></oMath></p>",
		want: "2^31 10^3\t1-2\n±$\\frac{1}{2}$",
	},
	"a dropped capital": {body: `<p><pPr><framePr dropCap="drop"/></pPr>«T»</p><p>«ea»</p>`, want: "Tea"},
	"lists": {
		body: item(1, 0, "a") + item(1, 1, "b") + item(1, 1, "c") + item(1, 2, "d") + item(0, 0, "e") +
			item(1, 0, "f") + item(1, 1, "g") + item(2, 0, "h") + item(2, 0, "i") + item(2, 3, "j"),
		want: "I. a\n   I(a) b\n   I(b) c\n       1.2.1 d\n\ne\n\nII. f\n    II(a) g\nIX. h\nX. i\n   - j",
	},
	"tracked changes": {
		body: `<p>«Pay »<del><r><delText>5</delText></r></del><ins>«6»</ins><moveFrom>« now»</moveFrom></p>
			<p><pPr><numPr><numId val="1"/></numPr><rPr><del/></rPr></pPr><del>«gone»</del></p>` + item(1, 0, "kept"),
		want: "Pay 6\n\nI. kept", note: "tracked changes",
	},
	"nothing":     {body: "<p/>", note: "no text"},
	"hidden text": {body: "<p>«a»" + run("<vanish/>", "b") + "</p>", want: "a", note: "hidden"},
	"links": {
		body: `<p><hyperlink r:id="1" anchor="x">«a»</hyperlink><hyperlink anchor="x">« b »</hyperlink>{HYPERLINK \o "tip" "https://c.test/" \l "y"¦«c»}</p>`,
		want: "[a](https://example.test/#x) b [c](https://c.test/#y)",
	},
	"fields": {
		body: `<p>{IF </instrText></r>{REF a¦«1»}<r><instrText> = 1¦«yes »}<fldSimple instr="SEQ">«2 »</fldSimple>
			<r><fldChar fldCharType="begin"><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar><instrText>FORMCHECKBOX</instrText></r>}
			<r><fldChar fldCharType="begin"><ffData><ddList><result val="1"/><listEntry val="S"/><listEntry val="M"/></ddList></ffData></fldChar>
			<instrText>FORMDROPDOWN</instrText></r>}</p>`,
		want: "yes 2 ☒M",
	},
	"an open field":    {body: `<p>«a»{REF</instrText></r></p><p>«b»</p>`, want: "a", note: "may be missing"},
	"content controls": {body: `<sdt><sdtContent><p><sdt><sdtPr/><sdtContent>«a»</sdtContent></sdt><smartTag>«b»</smartTag></p></sdtContent></sdt>`, want: "ab"},
	"imported content": {body: `<altChunk r:id="9"/>`, want: "[Imported]", note: "not read"},
	"a table": {
		body: "<tbl><tr>" + cell(`<gridSpan val="2"/>`, "a") + cell(`<vMerge val="restart"/>`, "b") + "</tr>" +
			"<tr><trPr><del/></trPr>" + cell("", "gone") + "</tr>" +
			`<tr><trPr><gridBefore val="1"/></trPr><tc><tbl><tr>` + cell("", "1") + cell("", "2") + "</tr></tbl></tc>" + cell("<vMerge/>", "stale") + "</tr></tbl>",
		want: "| a | | b |\n|---|---|---|\n| | \\| 1 \\| 2 \\| | |", note: "tracked changes",
	},
	"a frame": {body: "<tbl><tr><tc>" + styled("Title", "«Tea»") + "</tc></tr></tbl>", want: "# Tea"},
	"drawings": {
		body: `<p>«a »<r><drawing><docPr descr="A pot"/><pic/></drawing><pict><txbxContent><p>«box»</p></txbxContent></pict></r>« b»</p>`,
		want: "a [Image: A pot] b\n\nbox",
	},
	"an old equation": {body: `<p><r><object><OLEObject ProgID="Equation.3"/></object></r></p>`, want: "[Object: Equation.3]", note: "not read"},
	"notes end their section": {
		body: `<p>«5»<r><footnoteReference id="7"/></r></p>` + styled("Heading1", "«Next»") +
			`<p><r><footnoteReference id="3"/><endnoteReference id="7"/><commentReference id="7"/><endnoteReference id="8"/></r></p>`,
		want: "5[^1]\n\n[^1]: Dry.\n    Loose.\n\n# Next\n\n[^2][^i][^comment-1][missing endnote]\n\n" +
			"[^2]: Net.[^2]\n\n[^i]: Last.\n\n[^comment-1]: Comment by Buyer: Why?",
	},
	"a note with its own mark takes no number": {
		body: `<p><r><footnoteReference customMarkFollows="1" id="7"/><t>*</t><footnoteReference id="3"/></r></p>`,
		want: "[^note-1]*[^1]\n\n[^note-1]: Dry.\n    Loose.\n\n[^1]: Net.[^1]",
	},
	"a footer": {
		body: `<p><pPr><sectPr><footerReference r:id="2"/></sectPr></pPr>«a»</p><sectPr><footerReference r:id="2"/></sectPr>`,
		want: "a\n\nPage footer: Draft",
	},
}

func TestDocument(t *testing.T) {
	for name, c := range bodies {
		t.Run(name, func(t *testing.T) {
			d := file(c.body).Read(t, Document)
			testkit.Equal(t, d.Text, c.want)
			officetest.Noted(t, d, c.note)
		})
	}
}

func TestAHeadingIsASection(t *testing.T) {
	d := file(bodies["headings"].body).Read(t, Document)
	testkit.Equal(t, officetest.Section(t, d, "black"), "## Black\n\nIndex")
}

func TestAPartOfADocumentIsNotPassedOffAsTheWhole(t *testing.T) {
	_, err := file("<p>«a»</p><p>").Try(t, Document, format.Options{})
	testkit.Fails(t, err, "damaged: part word/document.xml")
}

func FuzzDocument(f *testing.F) {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		if name != "an open field" {
			all.WriteString(bodies[name].body)
		}
	}
	file(all.String()).Fuzz(f, func(t *testing.T, files officetest.Files) {
		_, _ = files.Try(t, Document, format.Options{})
	})
}
