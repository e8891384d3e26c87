// Package sample makes a body of each format in any size, for the benchmarks and the soak tests.
package sample

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
)

// A Format makes bodies of one kind.
type Format struct {
	Name, Type string
	// Usual is how many units a body of ordinary size has.
	Usual int
	Unit  string
	// Make returns a body of n units, with last at its very end.
	Make func(n int, last string) []byte
	// Ask holds the JSON members of a call that reads all of it, and shows last if that starts with "the-".
	Ask string
}

const (
	columns  = 10
	prose    = "Steep the leaves for four minutes, and then pour the tea into a warm cup."
	findEnd  = `"find":"the-\\S+"`
	findCell = `"find":"\\| the-\\S+"`
	binary   = "application/octet-stream"
)

// Formats has one of each format that is converted or filtered.
var Formats = []Format{
	{"HTML", "text/html; charset=utf-8", 1500, "sections", Page, findEnd},
	{"HTML", "text/html", 1000, "table rows of 10 cells", pageWithTable, findCell},
	{"JSON", "application/json", 12_000, "records", Records, `"jq":".items[-1].name"`},
	{"CSV", "text/csv", 10_000, "rows", lines("id,name\n", "%d,"+`"`+prose+`"`+"\n", "0,%s\n"), `"jq":".[-1].name"`},
	{"XML", "text/xml", 10_000, "records", lines("<a>", `<b id="%d"><c>`+prose+"</c></b>", "<b><c>%s</c></b></a>"), `"jq":".a.b[-1].c"`},
	{"YAML", "application/yaml", 10_000, "records", lines("", "- id: %d\n  name: "+prose+"\n", "- name: %s\n"), `"jq":".[-1].name"`},
	{"Events", "text/event-stream", 10_000, "events", lines("", `data: {"id":%d,"name":"`+prose+`"}`+"\n\n", `data: {"name":"%s"}`+"\n\n"), `"jq":"[., inputs][-1].name"`},
	{"PDF", "application/pdf", 30, "pages", PDF, findEnd},
	{"PDF", "application/pdf", 50, "table rows of 10 cells on one page", sheetWithTable, findCell},
	{"DOCX", binary, 3000, "paragraphs", document, findEnd},
	{"PPTX", binary, 50, "slides", slides, findEnd},
	{"XLSX", binary, 10_000, "rows", workbook, `"jq":".Teas[-1].name"`},
	{"EPUB", binary, 20, "chapters", book, findEnd},
	{"zip", binary, 10_000, "lines", func(n int, last string) []byte { return Zip(map[string]string{"ci.log": Log(n, last)}) }, `"section":"ci.log",` + findEnd},
	{"tar.gz", binary, 10_000, "lines", tarball, `"section":"ci.log",` + findEnd},
}

// repeat formats item with each number from 1 to n.
func repeat(n int, item string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, item, i+1)
	}
	return text.String()
}

func lines(start, item, end string) func(int, string) []byte {
	return func(n int, last string) []byte { return []byte(start + repeat(n, item) + fmt.Sprintf(end, last)) }
}

// Log makes a line of about 87 bytes for each step.
func Log(n int, last string) string { return repeat(n, "step %d: "+prose+"\n") + last + "\n" }

// Page makes HTML as dense in tags and quotes as generated reference pages are.
var Page = lines(`<!doctype html><title>Reference</title><nav><a href="/">Home</a></nav><main><h1>Reference</h1>`,
	`<section id="part-%[1]d"><h2>Part %[1]d<a class="headerlink" href="#part-%[1]d">¶</a></h2>
<p>The <a class="reference internal" href="types.html#t%[1]d"><code class="xref"><span class="pre">widget</span></code></a> type
holds “naïve” values &amp; compares them by <em>identity</em>, unless it is told otherwise.</p>
<div class="highlight-python"><pre><span class="gp">&gt;&gt;&gt; </span><span class="n">spin</span><span class="p">(</span><span class="mi">%[1]d</span><span class="p">)</span></pre></div>
<table><tr><th>Name</th><th>Meaning</th></tr><tr><td>size</td><td>How many there are</td></tr></table></section>
`, "<p>%s</p></main>")

var pageWithTable = lines("<table>", "<tr>"+strings.Repeat("<td>%[1]d kg", columns), "<tr><td>%s</table>")

// Schema makes GraphQL in which each type leads to the next, and the last has the field last.
func Schema(n int, last string) []byte {
	var text bytes.Buffer
	for i := range n {
		fmt.Fprintf(&text, "%q\ntype Tea%d { id: ID!, name: String, price(currency: String): Int, next: Tea%d }\n", prose, i, i+1)
	}
	return fmt.Appendf(text.Bytes(), "type Tea%d { %s: String }\ntype Query { %s}", n, last, repeat(n/10, "tea%d: Tea%[1]d0 "))
}

// Records makes JSON as an API's list is.
var Records = lines(`{"items":[`, `{"id":%d,"name":"item %[1]d","tags":["a","b"],"owner":{"login":"user%[1]d","admin":false}},`, `{"name":"%s"}]}`)

// PDF makes full pages of text.
func PDF(n int, last string) []byte {
	return pdftest.New(append(slices.Repeat([]string{repeat(45, "%d. "+prose+"\n")}, n-1), last)...)
}

// sheetWithTable makes a PDF of one page, which is as tall as its ruled table.
func sheetWithTable(n int, last string) []byte {
	const width, height = 100, 14
	var drawing strings.Builder
	for cell := range n * columns {
		x, y, text := cell%columns*width, (n-cell/columns)*height, fmt.Sprint(cell, " kg")
		if cell == n*columns-1 {
			text = last
		}
		fmt.Fprintf(&drawing, "%d %d %d %d re S BT /F 9 Tf %d %d Td (%s) Tj ET\n", x, y, width, height, x+4, y+4, text)
	}
	box := fmt.Sprintf("/MediaBox[0 0 %d %d]", columns*width, (n+2)*height)
	return pdftest.File{Pages: []pdftest.Page{{Content: drawing.String(), Entries: box}}}.Bytes()
}

func document(n int, last string) []byte {
	const paragraph = "<p><r><t>%d. " + prose + "</t></r><r><rPr><b/></rPr><t> Drink it.</t></r></p>"
	return Zip(map[string]string{"word/document.xml": "<document><body>" + repeat(n, paragraph) + "<p><r><t>" + last + "</t></r></p></body></document>"})
}

func relations(n int, kind, target string) string {
	return "<Relationships>" + repeat(n, `<Relationship Id="r%d" Type="relationships/`+kind+`" Target="`+target+`"/>`) + "</Relationships>"
}

// numbered returns n parts, of which the last says last and the others are prose.
func numbered(n int, name, start, paragraph, end, last string) map[string]string {
	parts := map[string]string{}
	for i := range n {
		parts[fmt.Sprintf(name, i+1)] = start + strings.Repeat(fmt.Sprintf(paragraph, prose), 100) + end
	}
	parts[fmt.Sprintf(name, n)] = start + fmt.Sprintf(paragraph, last) + end
	return parts
}

const relationSpace = `xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`

func slides(n int, last string) []byte {
	parts := numbered(n, "ppt/s%d.xml", "<sld><cSld><spTree><sp><txBody>", "<p><r><t>%s</t></r></p>", "</txBody></sp></spTree></cSld></sld>", last)
	parts["ppt/presentation.xml"] = "<presentation " + relationSpace + "><sldIdLst>" + repeat(n, `<sldId r:id="r%d"/>`) + "</sldIdLst></presentation>"
	parts["ppt/_rels/presentation.xml.rels"] = relations(n, "slide", "s%[1]d.xml")
	return Zip(parts)
}

func workbook(n int, last string) []byte {
	text := func(s string) string { return `<c t="inlineStr"><is><t>` + s + "</t></is></c>" }
	rows := "<row>" + text("id") + text("name") + "</row>" + repeat(n, "<row><c><v>%d</v></c>"+text(prose)+"</row>") + "<row><c><v>0</v></c>" + text(last) + "</row>"
	return Zip(map[string]string{
		"xl/workbook.xml":            "<workbook " + relationSpace + `><sheets><sheet name="Teas" r:id="r1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relations(1, "worksheet", "s%[1]d.xml"),
		"xl/s1.xml":                  "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	})
}

func book(n int, last string) []byte {
	parts := numbered(n, "c%d.xhtml", "<html><body><h1>Tea</h1>", "<p>%s</p>", "</body></html>", last)
	parts["META-INF/container.xml"] = `<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`
	parts["book.opf"] = "<package><manifest>" + repeat(n, `<item id="c%d" href="c%[1]d.xhtml" media-type="application/xhtml+xml"/>`) +
		"</manifest><spine>" + repeat(n, `<itemref idref="c%d"/>`) + "</spine></package>"
	return Zip(parts)
}

// Zip packs files by name.
func Zip(files map[string]string) []byte {
	var out bytes.Buffer // it takes every write, so there are no errors
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, _ := archive.Create(name)
		_, _ = io.WriteString(member, files[name])
	}
	_ = archive.Close()
	return out.Bytes()
}

func tarball(n int, last string) []byte {
	var out bytes.Buffer // it takes every write, so there are no errors
	packed, text := gzip.NewWriter(&out), Log(n, last)
	archive := tar.NewWriter(packed)
	_ = archive.WriteHeader(&tar.Header{Name: "ci.log", Size: int64(len(text))})
	_, _ = io.WriteString(archive, text)
	_, _ = archive.Close(), packed.Close()
	return out.Bytes()
}
