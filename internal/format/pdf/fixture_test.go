package pdf

import (
	"hash/maphash"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// manual has sections that share pages, and two with one title.
var manual = pdftest.File{
	Pages: pdftest.Pages(
		"A manual of tea",
		"1 Brewing\nUse a pot.\n1.1 Water\nBoil it.",
		"Let it cool.\n1.2 Notes\nOn brewing.\n2 Serving\nUse a cup.",
		"Add milk.\n2.1 Notes\nOn serving.",
		"Index\nmilk, 4",
	),
	Bookmarks: []pdftest.Bookmark{
		{Title: "Brewing", Page: 2, Line: 1, Children: []pdftest.Bookmark{{Title: "Water", Page: 2, Line: 3}, {Title: "Notes", Page: 3, Line: 2}}},
		{Title: "Serving", Page: 3, Line: 4, Children: []pdftest.Bookmark{{Title: "Notes", Page: 4, Line: 2}}},
		{Title: "Back matter", Children: []pdftest.Bookmark{{Title: "Index", Page: 5}}},
		{Title: "Nowhere"},
	},
	Catalog: "/Dests<</water[1/XYZ 0 722 0]/section.2[2/XYZ 0 708 0]/milk[3/XYZ 0 750 0]>>",
}

// sourceOf gives the same ID to the same bytes, so that a test opens its file once.
func sourceOf(data []byte) format.Source {
	return format.Source{Data: data, ID: maphash.Bytes(seed, data)}
}

var seed = maphash.MakeSeed()

// read returns what a hook gives, and its notes on one line.
func read(t testkit.T, hook format.Conversion, data []byte, section string) (text, notes string) {
	t.Helper()
	doc, err := hook(sourceOf(data), format.Options{Section: section})
	testkit.Must(t, err)
	return doc.Text, strings.Join(doc.Notes, " ")
}

func failure(hook format.Conversion, data []byte, section string) error {
	_, err := hook(sourceOf(data), format.Options{Section: section})
	return err
}

// textOf returns the text of a file of one page, without its heading.
func textOf(t testkit.T, p pdftest.Page) string {
	t.Helper()
	text, _ := read(t, Format.Document, pdftest.File{Pages: []pdftest.Page{p}}.Bytes(), "")
	return strings.TrimSpace(strings.TrimPrefix(text, "# Page 1\n"))
}
