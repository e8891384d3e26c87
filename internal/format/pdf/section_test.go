package pdf

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/layout"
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
		var marks contents
		var owned [][]string // by each bookmark
		pages := make([]page, rapid.IntRange(1, 3).Draw(t, "pages"))
		for at := range pages {
			pages[at].number = at + 1
			for i := range rapid.IntRange(1, 4).Draw(t, "lines") {
				line, top := fmt.Sprintf("w%dx%d", at, i), float32(14*i-750)
				if len(owned) == 0 || rapid.Bool().Draw(t, "starts a section") {
					p := rapid.SampledFrom([]place{{title: line}, {title: line, top: top}, {title: line + " renamed", top: top}}).Draw(t, "bookmark")
					p.page, owned = at+1, append(owned, nil)
					marks.add(1, p)
				}
				block := layout.Block{Spans: []markdown.Span{{Text: line}}, Start: layout.Box{Top: top + 5, Bottom: top + 16}}
				pages[at].blocks, owned[len(owned)-1] = append(pages[at].blocks, block), append(owned[len(owned)-1], line)
			}
		}
		for i, want := range owned {
			s := marks.span(i, len(pages))
			var text strings.Builder
			for _, p := range s.cut(slices.Clone(pages[s.from.page-1 : s.lastPage])) {
				for _, b := range p.blocks {
					text.WriteString(b.Text())
				}
			}
			testkit.Has(t, text.String(), want...)
		}
	})
}

// guide has no bookmarks. Its second section goes over a page.
var guide = func() []byte {
	const prose = "The leaves are laid out on racks, where they wither until the evening."
	line := func(font string, y float64, text string) string { return pdftest.At(font, 56, y, text) }
	return pdftest.File{Pages: []pdftest.Page{
		{Content: line("/F 16", 700, "Picking") + line("/F 10", 680, prose) + line("/F 16", 650, "Firing") + line("/F 10", 630, prose)},
		{Content: line("/F 10", 700, "It keeps for years.") + line("/B 10", 670, "In a pan") + line("/F 10", 656, "Stir it.") + line("/F 16", 620, "Storing")},
	}}.Bytes()
}()

func TestHeadingsStandInForBookmarks(t *testing.T) {
	text, _ := read(t, Format.Outline, guide, "")
	testkit.Has(t, text, "\n# Picking (page 1)\n# Firing (page 1)\n## In a pan (page 2)\n# Storing (page 2)")
	text, _ = read(t, Format.Section, guide, "firing")
	testkit.Has(t, text, "# Page 1\n## Firing\n", "# Page 2\nIt keeps for years.\n\n### In a pan\n\nStir it.\n")
	testkit.Lacks(t, text, "Picking", "Storing")
	testkit.Fails(t, failure(Format.Section, guide, "Brewing"), "## In a pan (page 2)")
}

func TestAMatchLiesUnderItsHeadingAndItsPage(t *testing.T) {
	doc, err := Format.Document(sourceOf(guide), format.Options{})
	testkit.Must(t, err)
	for match, want := range map[string]string{"for years": "Page 2, in Firing", "Stir": "In a pan"} {
		heading, _ := doc.HeadingAt(strings.Index(doc.Text, match))
		testkit.Equal(t, heading.Title, want)
		testkit.Equal(t, heading.Anchor, "page=2")
	}
}

func TestFaultsOfASection(t *testing.T) {
	testkit.Equal(t, fault.Of(failure(Format.Section, guide, "page=3")), fault.Argument)
	testkit.Equal(t, fault.Of(failure(Format.Section, guide, "Brewing")), fault.Argument)
}
