package docx

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// importing has a chunk between two paragraphs.
func importing(name, chunk string) officetest.Files {
	return file(`<p>«Dear»</p><altChunk r:id="c"/><p>«Yours»</p>`).With(officetest.Files{
		"word/_rels/document.xml.rels": officetest.Relations("c aFChunk " + name), "word/" + name: chunk,
	})
}

func webArchive(charset, encoding, page string) string {
	return "MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n boundary=\"b\"\r\n\r\n" +
		"--b\r\nContent-Type: image/png\r\n\r\nx\r\n" +
		"--b\r\nContent-Type: text/html; charset=" + charset + "\r\nContent-Transfer-Encoding: " + encoding + "\r\n\r\n" + page + "\r\n--b--\r\n"
}

func TestImportedContentIsReadInItsPlace(t *testing.T) {
	const page = "<title>Unseen</title><p>thé</p>"
	for name, chunk := range map[string]string{
		"a.html":     page,
		"marked.htm": "\ufeff" + page,
		"wide.htm":   "\xff\xfet\x00h\x00\xe9\x00",
		"meta.htm":   "<meta charset=latin1>th\xe9",
		"a.txt":      "thé\r\n",
		"quoted.mht": webArchive("windows-1252", "quoted-printable", "<p id=3Da>t=\r\nh=E9"),
		"long.mht":   webArchive("utf-8", "quoted-printable", "<p"+strings.Repeat(" ", 9000)+">thé"),
		"base64.dat": webArchive("utf-8", "base64", base64.StdEncoding.EncodeToString([]byte(page))),
		"single.mht": "Content-Type: text/html\n\n" + page,
	} {
		t.Run(name, func(t *testing.T) {
			d := importing(name, chunk).Read(t, Document)
			testkit.Equal(t, d.Text, "Dear\n\nthé\n\nYours")
			officetest.Noted(t, d, "")
		})
	}
}

func TestImportedHeadingsAreSections(t *testing.T) {
	d := importing("a.html", "<p>Lead<h1>Teas</h1><ul><li>Assam</ul><h1>Pots</h1>").Read(t, Document)
	testkit.Equal(t, d.Text, "Dear\n\nLead\n\n# Teas\n\n- Assam\n\n# Pots\n\nYours")
	testkit.Equal(t, officetest.Section(t, d, "Teas"), "# Teas\n\n- Assam")
}

func TestWhatCannotBeImportedIsMarked(t *testing.T) {
	for cause, chunk := range map[string]string{"RTF": `{\rtf1 tea}`, "web archive": webArchive("utf-8", "base64", "?")} {
		d := importing("a", chunk).Read(t, Document)
		testkit.Equal(t, d.Text, "Dear\n\n[Imported: word/a]\n\nYours")
		officetest.Noted(t, d, cause)
	}
}

func TestBoxesInFontsOfSymbols(t *testing.T) {
	d := file("<p>"+run(`<rFonts ascii="Wingdings 2"/>`, "R£")+run(`<rFonts hAnsi="Wingdings"/>`, "þ no")+
		`<r><sym font="Wingdings" char="F06F"/></r></p>`+item(1, 0, "Boil")).With(officetest.Files{
		"word/numbering.xml": `<numbering><abstractNum abstractNumId="1"><lvl><numFmt val="bullet"/><lvlText val="þ"/>
			<rPr><rFonts ascii="Wingdings"/></rPr></lvl></abstractNum><num numId="1"><abstractNumId val="1"/></num></numbering>`,
	}).Read(t, Document)
	testkit.Equal(t, d.Text, "☑☐☑ no☐\n\n- ☑ Boil")
}

func FuzzImported(f *testing.F) {
	f.Add(webArchive("utf-8", "quoted-printable", "<ul><li><h1>a</h1></ul><h2>b</h2>"))
	f.Fuzz(func(t *testing.T, chunk string) { importing("a", chunk).Read(t, Document) })
}
