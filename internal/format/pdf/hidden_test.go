package pdf

import (
	"fmt"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const scan = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "

func formObject(entries, content string) string {
	return fmt.Sprintf("<</Subtype/Form/BBox[0 0 612 792]%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func TestOnlyWhatAReaderSeesIsText(t *testing.T) {
	milk := pdftest.At("/F 11", 300, 400, "milk")
	tests := []struct {
		name, content, entries string
		seen                   bool
	}{
		{"beyond the crop box", milk, "/CropBox[0 0 200 792]", false},
		{"inside the crop box", milk, "/CropBox[20 300 400 792]", true},
		{"off the paper", "1 0 0 1 400 0 cm " + milk, "", false},
		{"outside a clip", "0 0 9 9 re W n " + milk, "", false},
		{"outside one of two clips", "0 0 500 500 re W n 0 0 m 9 0 l 9 9 l W n " + milk, "", false},
		{"inside a clip", "0 0 m 600 0 l 600 700 l 0 600 l W n " + milk, "", true},
		{"outside its form", "/Small Do", "", false},
		{"in a form that is moved", "1 0 0 1 50 -100 cm /Plain Do", "", true},
		{"in a layer that is off", "/OC/Off BDC " + milk + " EMC", "", false},
		{"in a layer that is on", "/OC/On BDC " + milk + " EMC", "", true},
		{"in a layer that is on, turned", "/OC/On BDC " + milk + " EMC", "/Rotate 90/CropBox[20 300 400 792]", true},
		{"in a form that is off", "/Layered Do", "", false},
		{"in a form in a layer that is off", "/OC/Off BDC /Plain Do EMC", "", false},
		{"invisible", "3 Tr " + milk, "", false},
		{"invisible on a picture that has visible text", scan + "3 Tr " + milk, "", false},
		{"transparent", "/Clear gs " + milk, "", false},
		{"too small to see", pdftest.At("/F 0.2", 300, 400, "milk"), "", false},
		{"white on white", "1 g " + milk, "", false},
		{"white on black", "290 390 90 30 re f 1 g " + milk, "", true},
		{"white on a thick line", "30 w 290 404 m 390 404 l S 1 g " + milk, "", true},
		{"outlined", "1 g 1 Tr " + milk, "", true},
	}
	file := pdftest.File{
		Objects: []string{
			"<</Type/OCG/Name(Draft)>>", "<</Type/OCG/Name(Final)>>",
			formObject("", milk), formObject("/OC 1 0 R", milk), formObject("/BBox[0 0 9 9]", milk),
		},
		Catalog:   "/OCProperties<</OCGs[1 0 R 2 0 R]/D<</OFF[1 0 R]>>>>",
		Resources: "/Properties<</Off 1 0 R/On 2 0 R>>/XObject<</Plain 3 0 R/Layered 4 0 R/Small 5 0 R>>/ExtGState<</Clear<</ca 0>>>>",
	}
	for _, test := range tests {
		file.Pages = append(file.Pages, pdftest.Page{Text: "A pot of tea", Content: test.content, Entries: test.entries})
	}
	data := file.Bytes()
	for i, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, notes := read(t, Format.Section, data, fmt.Sprint("page=", i+1))
			testkit.Has(t, text, "A pot of tea")
			if test.seen {
				testkit.Has(t, text, "milk")
				testkit.Lacks(t, notes, "Hidden")
			} else {
				testkit.Lacks(t, text, "milk")
				testkit.Has(t, notes, "Hidden text")
			}
		})
	}
}

func TestWhiteTextThatIsDrawnGlyphByGlyphIsHiddenWhole(t *testing.T) {
	content := pdftest.At("/F 11", 56, 700, "tea") + " 1 g "
	for line := range 60 {
		for place := range 100 {
			content += pdftest.At("/F 11", 71.5+5*float64(place), 700-11*float64(line), []string{"i", "x"}[place%2]) + " "
		}
	}
	testkit.Equal(t, textOf(t, pdftest.Page{Content: content}), "tea")
}

func TestTheInvisibleTextOfAScanIsItsText(t *testing.T) {
	layer := "3 Tr " + pdftest.At("/M 11", 56, 400, "Warm the pot before you brew.")
	testkit.Equal(t, textOf(t, pdftest.Page{Content: scan + layer}), "Warm the pot before you brew.")
	testkit.Equal(t, textOf(t, pdftest.Page{Content: layer}), "Warm the pot before you brew.")
	testkit.Has(t, textOf(t, pdftest.Page{Text: "Filed", Content: scan + layer}), "Filed", "Warm the pot")
}

func TestHiddenTextDoesNotHideItsVisibleTwin(t *testing.T) {
	tea := pdftest.At("/F 11", 56, 400, "tea")
	testkit.Equal(t, textOf(t, pdftest.Page{Content: "q 3 Tr " + tea + "Q " + tea}), "tea")
}

func TestAWordThatIsCutOffDoesNotPassForWhole(t *testing.T) {
	page := pdftest.Page{Content: "0 0 99 792 re W n " + pdftest.At("/F 10", 56, 400, "Pay 1000000 now")}
	testkit.Equal(t, textOf(t, page), "Pay 10000…")
}
