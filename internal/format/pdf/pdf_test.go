package pdf

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestRecognition(t *testing.T) {
	file := string(pdftest.New("tea"))
	for name, test := range map[string]struct {
		data, url string
		want      bool
	}{
		"a PDF":                   {file, "/a", true},
		"after a byte order mark": {"\uFEFF\r\n" + file, "/a", true},
		"after a warning":         {"Warning: no tea\n" + file, "/a.PDF", true},
		"without its start":       {"\x00\x01", "/a.pdf", true},
		"a text that quotes one":  {"It starts with %PDF-1.7", "/a", false},
		"a login page":            {"<html>Sign in", "/a.pdf", false},
	} {
		if got := Format.Is(format.Source{Data: []byte(test.data), URL: test.url}); got != test.want {
			t.Errorf("%s: recognised is %v, want %v", name, got, test.want)
		}
	}
}

func TestPagesAreHeadings(t *testing.T) {
	doc, err := Format.Document(format.Source{Data: pdftest.New("Assam\nis strong", "Café")}, format.Options{})
	testkit.Must(t, err)
	testkit.Equal(t, doc.Text, "# Page 1\nAssam\nis strong\n\n# Page 2\nCafé\n")
	heading, _ := doc.HeadingAt(strings.Index(doc.Text, "Café"))
	testkit.Equal(t, heading.Anchor, "page=2")
}

func TestPagesWithoutTextPointToTheImage(t *testing.T) {
	data := pdftest.New("a", "", "b", "", "")
	_, notes := read(t, Format.Document, data, "")
	testkit.Has(t, notes, "no text on pages 2, 4-5", `view "image" with section "page=2"`)
	_, notes = read(t, Format.Section, data, "page=3")
	testkit.Lacks(t, notes, "no text")
}

func TestAStampedScanPointsToTheImage(t *testing.T) {
	const image = " 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
	_, notes := read(t, Format.Document, pdftest.File{Pages: []pdftest.Page{
		{Text: "A title with a logo", Content: "90 0 0 90" + image},
		{Text: "Filed on 3 May", Content: "612 0 0 792" + image},
	}}.Bytes(), "")
	testkit.Has(t, notes, "Images fill most of page 2,", `"page=2"`)
}

func TestGarbledPage(t *testing.T) {
	_, notes := read(t, Format.Document, pdftest.New("\x01\x04\x05\x06 a"), "")
	testkit.Has(t, notes, "page 1 is garbled")
}

func TestACutFileNeverPassesForWhole(t *testing.T) {
	data := pdftest.New("tea", "milk")
	for size := len(header); size < bytes.Index(data, []byte("startxref")); size++ {
		testkit.Fails(t, failure(Format.Document, data[:size], ""), "cut short")
	}
	testkit.Fails(t, failure(Format.Document, append(data, "9 0 obj\n<</An update"...), ""), "cut short")
}

func TestUnreadableFilesGiveTheirCause(t *testing.T) {
	encrypted := func(entries string) []byte {
		return pdftest.File{Pages: pdftest.Pages("tea"), Objects: []string{"<<" + entries + ">>"}, Trailer: "/Encrypt 1 0 R/ID[<00><00>]"}.Bytes()
	}
	hash := "<" + strings.Repeat("ab", 32) + ">"
	for cause, data := range map[string][]byte{
		"protected by a password":     encrypted("/Filter/Standard/V 1/R 2/P -4/O" + hash + "/U" + hash),
		"encrypted for a certificate": encrypted("/Filter/Adobe.PubSec"),
		"pages cannot be found":       []byte("%PDF-1.7\nnoise\n%%EOF"),
		"does not start as one":       pdftest.New("tea")[9:],
	} {
		testkit.Fails(t, failure(Format.Document, data, ""), cause)
		testkit.Equal(t, textOf(t, pdftest.Page{Text: "the next file"}), "the next file")
	}
}

func TestDamageThatLeavesSomePages(t *testing.T) {
	data := pdftest.New("tea", "milk")
	text, notes := read(t, Format.Document, slices.Insert(slices.Clone(data), len("%PDF-1.7\n"), []byte("% moves all\n")...), "")
	testkit.Has(t, text, "tea", "milk")
	testkit.Has(t, notes, "index is damaged")

	text, notes = read(t, Format.Document, bytes.Replace(data, []byte("6 0 R]"), []byte("0 0 R]"), 1), "")
	testkit.Has(t, text, "tea")
	testkit.Has(t, notes, "page 2 cannot be read")
}

func FuzzPDF(f *testing.F) {
	f.Add(manual.Bytes(), "Water")
	f.Add(pdftest.New("tea"), "page=1-2")
	f.Fuzz(func(t *testing.T, data []byte, section string) {
		for _, hook := range []format.Conversion{Format.Document, Format.Section, Format.Outline} {
			doc, err := hook(format.Source{Data: data}, format.Options{Section: section})
			if err != nil {
				continue
			}
			if !utf8.ValidString(doc.Text) {
				t.Errorf("the text is not UTF-8: %q", doc.Text)
			}
			for _, s := range slices.Concat(doc.Headings, doc.Terms) {
				if s.Start > s.End || s.End > len(doc.Text) {
					t.Errorf("%+v lies outside %d bytes", s, len(doc.Text))
				}
			}
		}
	})
}
