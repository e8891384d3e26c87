// Package pdftest builds PDF files for tests and benchmarks.
package pdftest

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// New returns a PDF with a page for each text.
func New(texts ...string) []byte { return File{Pages: Pages(texts...)}.Bytes() }

// Pages returns a page for each text.
func Pages(texts ...string) []Page {
	pages := make([]Page, len(texts))
	for i, text := range texts {
		pages[i].Text = text
	}
	return pages
}

// A File describes a PDF. It and its pages take PDF syntax for what they have no field for.
type File struct {
	Pages     []Page
	Bookmarks []Bookmark
	// Objects are numbered from 1.
	Objects []string
	// These are further entries of the dictionaries that they name. The pages share their resources.
	Catalog, Trailer, Resources, Fonts string
}

// A Page is 612 by 792 points, and has room for 50 lines.
type Page struct {
	// Text is set line by line in Helvetica. It panics on a character outside Windows-1252.
	Text string
	// Content is drawn after Text. The fonts are /F, /B (bold) and /M (fixed width).
	Content string
	// Entries are further entries of the page's dictionary.
	Entries string
}

// A Bookmark leads to a line of a page, both counted from 1. Without a line it
// leads to the whole page, and without a page nowhere.
type Bookmark struct {
	Title      string
	Page, Line int
	Children   []Bookmark
}

// The layout of a page's text, in points.
const (
	top     = 750
	leading = 14
)

const standardFont = "<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding>>"

// Bytes returns the file, which is all ASCII unless f's own syntax is not.
func (f File) Bytes() []byte {
	var w writer
	for _, object := range f.Objects {
		w.add("%s", object)
	}
	tree := w.reserve()
	font := w.add(standardFont, "Helvetica")
	fonts := fmt.Sprintf("/F %v/B"+standardFont+"/M"+standardFont+"%s", font, "Helvetica-Bold", "Courier", f.Fonts)
	for _, p := range f.Pages {
		content := p.content()
		stream := w.add("<</Length %d>>\nstream\n%s\nendstream", len(content), content)
		w.pages = append(w.pages, w.add("<</Type/Page/Parent %v/Contents %v %s>>", tree, stream, p.Entries))
	}
	w.set(tree, "<</Type/Pages/Count %d/Kids %v/MediaBox[0 0 612 792]/Resources<</Font<<%s>>%s>>>>", len(w.pages), w.pages, fonts, f.Resources)
	outlines := w.reserve()
	w.set(outlines, "<<%s>>", w.addBookmarks(outlines, f.Bookmarks))
	return w.finish(w.add("<</Type/Catalog/Pages %v/Outlines %v %s>>", tree, outlines, f.Catalog), f.Trailer)
}

// At returns content that draws ASCII text in a font and a size, such as "/F 11", from a point.
func At(font string, x, y float64, text string) string {
	return fmt.Sprintf("BT %s Tf %g %g Td <%x> Tj ET\n", font, x, y, text)
}

// Table returns content that draws rows downwards from a height, with their cells 90 points apart.
func Table(y float64, rows ...[]string) string {
	var content strings.Builder
	for i, row := range rows {
		for column, cell := range row {
			content.WriteString(At("/F 10", float64(56+90*column), y-float64(i*leading), cell))
		}
	}
	return content.String()
}

func (p Page) content() string {
	text, err := charmap.Windows1252.NewEncoder().String(p.Text)
	if err != nil {
		panic(fmt.Sprintf("pdftest: %q: %v", p.Text, err))
	}
	var out strings.Builder
	fmt.Fprintf(&out, "BT /F 11 Tf %d TL 56 %d Td\n", leading, top)
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintf(&out, "<%x> '\n", line)
	}
	return out.String() + "ET\n" + p.Content
}

// A ref is the number of an object, and prints as a reference to it.
type ref int

func (r ref) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

type writer struct {
	objects []string
	pages   []ref
}

func (w *writer) reserve() ref { return w.add("null") }

func (w *writer) add(format string, args ...any) ref {
	w.objects = append(w.objects, fmt.Sprintf(format, args...))
	return ref(len(w.objects))
}

func (w *writer) set(r ref, format string, args ...any) {
	w.objects[r-1] = fmt.Sprintf(format, args...)
}

// addBookmarks returns the entries by which parent leads to them.
func (w *writer) addBookmarks(parent ref, bookmarks []Bookmark) string {
	if len(bookmarks) == 0 {
		return ""
	}
	refs := make([]ref, len(bookmarks))
	for i := range refs {
		refs[i] = w.reserve()
	}
	for i, b := range bookmarks {
		entries := w.addBookmarks(refs[i], b.Children)
		if i+1 < len(refs) {
			entries += fmt.Sprintf("/Next %v", refs[i+1])
		}
		switch {
		case b.Line > 0:
			entries += fmt.Sprintf("/Dest[%v/XYZ 0 %d 0]", w.pages[b.Page-1], top-(b.Line-1)*leading)
		case b.Page > 0:
			entries += fmt.Sprintf("/Dest[%v/Fit]", w.pages[b.Page-1])
		}
		w.set(refs[i], "<</Title<FEFF%s>/Parent %v%s>>", hexUTF16(b.Title), parent, entries)
	}
	return fmt.Sprintf("/First %v/Last %v", refs[0], refs[len(refs)-1])
}

func hexUTF16(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&out, "%04x", unit)
	}
	return out.String()
}

func (w *writer) finish(catalog ref, trailer string) []byte {
	var out, index bytes.Buffer
	out.WriteString("%PDF-1.7\n")
	for i, object := range w.objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(&out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	start, size := out.Len(), len(w.objects)+1
	fmt.Fprintf(&out, "xref\n0 %d\n0000000000 65535 f \n%s", size, &index)
	fmt.Fprintf(&out, "trailer\n<</Size %d/Root %v %s>>\nstartxref\n%d\n%%%%EOF\n", size, catalog, trailer, start)
	return out.Bytes()
}
