package table

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format/markdown"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func tablesOf(t testkit.T, text string) *document.Document {
	got, err := Tables(document.Parse(text), document.Section{End: len(text)}, false)
	testkit.Must(t, err)
	return got
}

const stock = "| Tea | kg |\n|---|---|\n| Oolong | 7 |\n"

func TestTablesWhereverTheyStand(t *testing.T) {
	indented := func(first, rest string) string { return first + strings.ReplaceAll(stock, "\n", "\n"+rest) }
	for name, text := range map[string]string{
		"alone":              stock,
		"with CRLF":          strings.ReplaceAll(stock, "\n", "\r\n"),
		"after a bar":        "a | b\n\n" + stock + "\nc | d",
		"in a list":          indented("1. ", "   "),
		"in a quotation":     indented("> - ", ">   "),
		"with no outer bars": "Tea | kg\n:-- | --:\nOolong | 7",
		"with no header":     "| | |\n|---|---|\n| Tea | kg |\n| Oolong | 7 |",
		"after code":         "- ````\n  ```\n  " + indented("", "  ") + "````\n\n~~~ a|b\n" + stock + "~~~\n" + stock,
	} {
		t.Run(name, func(t *testing.T) {
			got := tablesOf(t, text)
			testkit.Equal(t, got.Text, `[{"heading":"","rows":[{"Tea":"Oolong","kg":"7"}]}]`)
			testkit.Equal(t, len(got.Notes), 1)
		})
	}
}

func TestASectionNarrowsTheTables(t *testing.T) {
	d := document.Parse("# April\n\n" + stock + "\n# May\n\n## Late\n\n| a | a | |\n|---|---|---|\n| x | y | z |\n| w |\n\n# June\n\n" + stock)
	may, _ := d.Section("May")
	got, err := Tables(d, may, false)
	testkit.Must(t, err)
	testkit.Equal(t, got.Text, `[{"heading":"Late","rows":[{"a":"x","a_2":"y","column_3":"z"},{"a":"w","a_2":""}]}]`)
	testkit.Has(t, strings.Join(got.Notes, "\n"), "Cells are strings", `Table .[0]: Columns with no name`)
}

func TestAMarkedHeaderIsBelieved(t *testing.T) {
	d := document.Parse("| Tea | 250 |\n|---|---|\n| Assam | 4 |\n\n| | |\n|---|---|\n| Name | Ann |\n| Town | Rye |\n")
	got, err := Tables(d, document.Section{End: len(d.Text)}, true)
	testkit.Must(t, err)
	testkit.Has(t, got.Text, `[{"Tea":"Assam","250":"4"}]`)
	testkit.Equal(t, got.Notes[1:], []string{"Table .[1]: No row is marked as the header, so the first gives the keys."})
	testkit.Has(t, tablesOf(t, d.Text).Text, `{"column_1":"Tea","column_2":"250"}`)
}

func TestAnEmptyCellDoesNotMakeAHeaderOfFigures(t *testing.T) {
	got := tablesOf(t, "| | | |\n|---|---|---|\n| 7 May | | 34.00 |\n| 8 May | 2.50 | |\n")
	testkit.Has(t, got.Text, `{"column_1":"7 May","column_2":"","column_3":"34.00"}`)
	testkit.Has(t, tablesOf(t, "| | 250 |\n|---|---|\n| 1 | 4 |\n").Text, `{"column_1":"1","250":"4"}`)
}

func TestADocumentWithNoTableSaysSo(t *testing.T) {
	got := tablesOf(t, "Tea\n---\n")
	testkit.Equal(t, got.Text, "[]")
	testkit.Has(t, got.Notes[0], "there is none")
}

func TestCellsArePlainValues(t *testing.T) {
	for cell, want := range map[string]string{
		"**7** and **8**": "7 and 8", "*new* ***now***": "new now", "**a *b***": "a b", "one<br>two": "one\ntwo",
		"[`a*b*`](/x_(y))": "a*b*", "[![Logo](a.png)](/)": "Logo", "[[1]](#n)": "[1]", "`` a`b ``": "a`b", "`<br>`": "<br>",
		"~~9~~ 2^3": "~~9~~ 2^3", "2*3*4": "2*3*4", "**kwargs": "**kwargs", "*.go, *.md": "*.go, *.md", "a[i] (b)": "a[i] (b)", "0.5***": "0.5***",
	} {
		testkit.Equal(t, plain(cell), want)
	}
}

func TestWhatTheWriterWritesIsReadBack(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		value := rapid.StringMatching(`([é|\\#-]([a |\\\n]{0,3}[a|\\])?)?`).Draw(t, "value")
		w := markdown.NewWriter(false, func(err error) { t.Fatal(err) })
		w.Table([][]string{{"a", "b", "c"}, {"x", value, "z"}})
		var got []struct{ Rows []map[string]string }
		testkit.Must(t, json.Unmarshal([]byte(tablesOf(t, w.Document().Text).Text), &got))
		testkit.Equal(t, got[0].Rows, []map[string]string{{"a": "x", "b": value, "c": "z"}})
	})
}

func FuzzTables(f *testing.F) {
	f.Add("# May\n| a | b | |\n|---|---|---|\n| | **c** | [d](e) |\n| f | 1 | 2 |")
	f.Fuzz(func(t *testing.T, text string) {
		if got := tablesOf(t, strings.ToValidUTF8(text, "?")); !jsonx.Valid(got.Text) {
			t.Errorf("not JSON: %s", got.Text)
		}
	})
}

func BenchmarkTables(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		d := document.Parse(stock + strings.Repeat("| [Assam](/assam) | 4 |\n| Sencha | 5 |\n", rows/2))
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			for b.Loop() {
				_, err := Tables(d, document.Section{End: len(d.Text)}, false)
				testkit.Must(b, err)
			}
		})
	}
}
