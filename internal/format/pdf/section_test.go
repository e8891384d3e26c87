package pdf

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestSections(t *testing.T) {
	const (
		index   = "# Page 5\nIndex\nmilk, 4\n"
		page4   = "# Page 4\nAdd milk.\n2.1 Notes\nOn serving.\n"
		water   = "# Page 2\n1.1 Water\nBoil it.\n\n# Page 3\nLet it cool.\n"
		serving = "# Page 3\n2 Serving\nUse a cup.\n\n" + page4
	)
	for name, want := range map[string]string{
		"page=5":              index,
		"#zoom=50&page=5":     index,
		"Page 5":              index,
		"page=4-5":            page4 + "\n" + index,
		"pages 4–99":          page4 + "\n" + index,
		"page=4-":             page4 + "\n" + index,
		"Water":               water,
		"water":               water,
		"Serving":             serving,
		"section.2":           serving,
		"nameddest=section.2": serving,
		"milk":                page4,
		"Notes":               "# Page 3\n1.2 Notes\nOn brewing.\n",
		"notes-1":             "# Page 4\n2.1 Notes\nOn serving.\n",
		"back":                index,
	} {
		t.Run(name, func(t *testing.T) {
			text, _ := read(t, Format.Section, manual.Bytes(), name)
			testkit.Equal(t, text, want)
		})
	}
}

func TestAViewersSettingsNameTheWholeFile(t *testing.T) {
	text, _ := read(t, Format.Section, pdftest.New("tea", "milk"), "toolbar=0&View=FitH")
	testkit.Equal(t, text, "# Page 1\ntea\n\n# Page 2\nmilk\n")
}

func TestASectionWhoseTitleIsNotItsHeading(t *testing.T) {
	data := pdftest.File{
		Pages:     pdftest.Pages("boil\n\nsteep: let it stand\nfor a while\n\npour: into a cup"),
		Bookmarks: []pdftest.Bookmark{{Title: "steep", Page: 1, Line: 3}, {Title: "pour", Page: 1, Line: 6}},
	}.Bytes()
	text, _ := read(t, Format.Section, data, "steep")
	testkit.Equal(t, text, "# Page 1\nsteep: let it stand\nfor a while\n")
}

func TestASectionKeepsItsColumnWhenTheNextStartsAnother(t *testing.T) {
	data := pdftest.File{
		Pages:     []pdftest.Page{{Text: "I. Steep\nfor a while", Content: "BT /F 11 Tf 14 TL 320 750 Td (II. Pour)' ET"}},
		Bookmarks: []pdftest.Bookmark{{Title: "Steep", Page: 1}, {Title: "Pour", Page: 1, Line: 1}},
	}.Bytes()
	text, _ := read(t, Format.Section, bytes.Replace(data, []byte("XYZ 0 750 0"), []byte("XYZ 320 750"), 1), "Steep")
	testkit.Equal(t, text, "# Page 1\nI. Steep\nfor a while\n")
}

func TestMissingSections(t *testing.T) {
	for _, name := range []string{"page=0", "page=6", "page=3-2", "page=x", "pag=1", "Nowhere"} {
		testkit.Fails(t, failure(Format.Section, manual.Bytes(), name), fmt.Sprintf("no section %q", name), "has 5 pages")
	}
	testkit.Fails(t, failure(Format.Section, manual.Bytes(), "Coffee"), "## Water (page 2)")
}

func TestPrintedPageNumbersAreNamed(t *testing.T) {
	data := pdftest.File{Pages: pdftest.Pages("a", "b", "c"), Catalog: "/PageLabels<</Nums[0<</S/r>>2<</S/D>>]>>"}.Bytes()
	_, notes := read(t, Format.Section, data, "page=2")
	testkit.Has(t, notes, "page 2 of 3, which the document numbers ii.")
}

func TestOutline(t *testing.T) {
	for section, want := range map[string]string{
		"":        "# Brewing (page 2)\n## Water (page 2)\n## Notes (page 3)\n# Serving (page 3)\n## Notes {#notes-1} (page 4)\n# Back matter (page 5)\n## Index (page 5)",
		"Serving": "# Serving (page 3)\n## Notes {#notes-1} (page 4)",
		"page=2":  "# Brewing (page 2)\n## Water (page 2)",
		"page=1":  "No section starts on page 1.",
	} {
		text, _ := read(t, Format.Outline, manual.Bytes(), section)
		count, list, _ := strings.Cut(text, "\n")
		testkit.Has(t, count, "5 pages")
		testkit.Equal(t, list, want)
	}
}

func TestBookmarksInALoop(t *testing.T) {
	data := pdftest.File{Pages: pdftest.Pages("tea"), Bookmarks: []pdftest.Bookmark{{Title: "a", Page: 1}, {Title: "b", Page: 1}}}.Bytes()
	data = bytes.Replace(data, []byte("0062>/Parent 5"), []byte("0062>/Next   6"), 1)
	_, notes := read(t, Format.Outline, data, "")
	testkit.Has(t, notes, "form a loop")
}

// Either a bookmark's title or its destination may be all that places it on its page.
func TestSectionsLoseNoLine(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var file pdftest.File
		var owned [][]string // by each bookmark
		for page := range rapid.IntRange(1, 3).Draw(t, "pages") {
			var lines []string
			for i := range rapid.IntRange(1, 4).Draw(t, "lines") {
				line := fmt.Sprintf("w%dx%d", page, i)
				if len(owned) == 0 || rapid.Bool().Draw(t, "starts a section") {
					b := rapid.SampledFrom([]pdftest.Bookmark{{Title: line}, {Title: line, Line: i + 1}, {Title: line + " renamed", Line: i + 1}}).Draw(t, "bookmark")
					b.Page = page + 1
					file.Bookmarks, owned = append(file.Bookmarks, b), append(owned, nil)
				}
				lines, owned[len(owned)-1] = append(lines, line), append(owned[len(owned)-1], line)
			}
			file.Pages = append(file.Pages, pdftest.Page{Text: strings.Join(lines, "\n")})
		}
		for i, b := range file.Bookmarks {
			text, _ := read(t, Format.Section, file.Bytes(), b.Title)
			testkit.Has(t, text, owned[i]...)
		}
	})
}
