package table

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/document"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func read(text string) (*document.Document, error) {
	return Format.JSON(format.Source{Data: []byte(text), Type: "text/csv"}, format.Options{})
}

func TestATableAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	const want = `[{"tea":"Assam, gold","price":"4,50"},{"tea":"Sencha","price":"6,20"}]`
	const clean = "tea;price\nAssam, gold;4,50\nSencha;6,20\n"
	for name, c := range map[string]struct{ text, note string }{
		"commas":          {"tea,price\n\"Assam, gold\",\"4,50\"\nSencha,\"6,20\"", `split at ","`},
		"semicolons":      {clean, `split at ";"`},
		"tabs":            {strings.ReplaceAll(clean, ";", "\t"), `split at "\t"`},
		"bars":            {strings.ReplaceAll(clean, ";", "|"), `split at "|"`},
		"spaces":          {strings.ReplaceAll(clean, ";", " ; "), `split at "; "`},
		"spaced quotes":   {"\"tea\", \"price\"\n\"Assam, gold\", \"4,50\"\nSencha, \"6,20\" \n", `split at ","`},
		"a sep line":      {"sep=^\r\n" + strings.ReplaceAll(clean, ";", "^"), `split at "^"`},
		"CRLF":            {strings.ReplaceAll(clean, "\n", "\r\n"), `split at ";"`},
		"CR":              {strings.ReplaceAll(clean, "\n", "\r"), `split at ";"`},
		"a last column":   {strings.ReplaceAll(clean, "\n", ";\n"), `split at ";"`},
		"empty rows":      {"\n" + clean + ";\n  \n", "empty: line 1 and 2 more."},
		"titles":          {"Prices, net\nLeaf, Ltd\nMarch, 2026\n\n" + clean, "line 1 and 2 more"},
		"a padded title":  {"Prices;\n;\n" + clean, `line 1, "Prices"`},
		"a long preamble": {strings.Repeat("# one, two, three\n", 90) + clean, "line 1 and 89 more"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(c.text)
			testkit.Must(t, err)
			testkit.Equal(t, got.Text, want)
			testkit.Has(t, strings.Join(got.Notes, "\n"), c.note)
		})
	}
}

func TestUntidyCells(t *testing.T) {
	for name, c := range map[string]struct{ text, want, note string }{
		"an inch mark":           {"a,b\n5\" pot,x\n6\" pot,y", `[{"a":"5\" pot","b":"x"},{"a":"6\" pot","b":"y"}]`, ""},
		"a quoted word":          {"a,b\n\"Big\" pot,x", `[{"a":"\"Big\" pot","b":"x"}]`, "kept as text in line 2."},
		"open quotes in TSV":     {"a\tb\n\"Big\tx\npot\"\ty", `[{"a":"\"Big","b":"x"},{"a":"pot\"","b":"y"}]`, "kept as text in line 2."},
		"cut inside a quote":     {"a,b\nx,\"po", `[{"a":"x","b":"\"po"}]`, "kept as text in line 2."},
		"lines in a cell":        {"a,b\r\n\"x\r\ny\",z\r\nw", `[{"a":"x\ny","b":"z"},{"a":"w","b":""}]`, "missing in line 4,"},
		"spaces":                 {"a,b\n x , y", `[{"a":" x ","b":" y"}]`, "spaces around them in line 2:"},
		"bare decimal commas":    {"a,b\n1,5,2,5\n3,5,4,5", `[{"a":"1","b":"5","column_3":"2","column_4":"5"},{"a":"3","b":"5","column_3":"4","column_4":"5"}]`, "wrong keys"},
		"only decimal commas":    {"1,5;2,5\n3,5;4,5", `[{"column_1":"1,5","column_2":"2,5"},{"column_1":"3,5","column_2":"4,5"}]`, "no header"},
		"lists in cells":         {"a,b\nx,p;q\ny,r;s", `[{"a":"x","b":"p;q"},{"a":"y","b":"r;s"}]`, ""},
		"a table in a cell":      {"a,b\nx,\"p\tq\nr\ts\nt\tu\nv\tw\"", `[{"a":"x","b":"p\tq\nr\ts\nt\tu\nv\tw"}]`, ""},
		"one column of decimals": {"a\n4,50\n-1.200,5 €\n7\nn/a", `[{"a":"4,50"},{"a":"-1.200,5 €"},{"a":"7"},{"a":"n/a"}]`, ""},
		"decimals with a unit":   {"\"t, noon\"\n,5 °C\nEUR 4,5", `[{"t, noon":",5 °C"},{"t, noon":"EUR 4,5"}]`, ""},
		"two columns of numbers": {"a,b\n4,50\n3,20", `[{"a":"4","b":"50"},{"a":"3","b":"20"}]`, ""},
		"one column":             {"a\nx;y\nz\nw", `[{"a":"x;y"},{"a":"z"},{"a":"w"}]`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(c.text)
			testkit.Must(t, err)
			testkit.Equal(t, got.Text, c.want)
			if c.note == "" {
				testkit.Equal(t, got.Notes[1:], []string{})
			}
			testkit.Has(t, strings.Join(got.Notes, "\n"), c.note)
		})
	}
}

func TestRefusals(t *testing.T) {
	for text, cause := range map[string]string{
		"a,b\nx,y\n\"Big,z\n\"Small\",w":                                    "quote on line 3",
		"a;b\n\"x;y\nz;w\n":                                                 "quote on line 2",
		"a,b\n\"a \\\"b\\\", c\",y\n":                                       "quote on line 2",
		strings.Repeat("a,", maxColumns):                                    "line 1 has more than the limit of 100000 columns",
		"a" + strings.Repeat(",", 9999) + "z" + strings.Repeat("\nx", 1001): "limit of 10000000 cells",
	} {
		_, err := read(text)
		testkit.Fails(t, err, cause)
	}
}

func TestIs(t *testing.T) {
	for want, sources := range map[bool][]format.Source{
		true: {
			{Type: "text/csv"},
			{Type: "text/tab-separated-values"},
			{Type: "application/vnd.ms-excel", Data: []byte("a")},
			{Type: "text/plain", URL: "https://example.test/stock.CSV?v=2"},
			{Data: []byte("tea,price (EUR)\nAssam,4\n\nSencha,6\n")},
			{Data: []byte("tea;2025;2026\rAssam;4,5;5\r")},
			{Data: []byte("sep=;\na;b")},
			{Data: []byte("tea\tkg\n" + strings.Repeat(strings.Repeat("x", 999)+"\t1\n", 50))},
		},
		false: {
			{},
			{Type: "text/csv", Data: []byte("{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n")},
			{Data: []byte("[1,2,3]\n[4,5,6]\n")},
			{URL: "notes.md", Data: []byte("a,b\nc,d\ne,f\n")},
			{Data: []byte("a|b\n-|-\nc|d\n")},
			{Data: []byte("# Tea,cake\nHot,sweet\nCold,dry\n")},
			{Data: []byte("Warm the pot, then wait\nAdd leaves, then water\nPour, then drink\n")},
			{Data: []byte("2026-01-05 09:00:00,120 INFO up\n2026-01-05 09:00:01,007 INFO on\n2026-01-05 09:00:02,950 WARN off\n")},
			{Data: []byte("INFO\tstarted\nWARN\tslow\nINFO\tdone\n")},
			{Data: []byte("pour(a,b)\nstir(c,d)\nwait(e,f)\n")},
			{Data: []byte("tea,kg\nAssam,1\nand a remark\n")},
		},
	} {
		for _, src := range sources {
			if got := Format.Is(src); got != want {
				t.Errorf("Is(%q, %q, %.60q) = %v", src.Type, src.URL, src.Data, got)
			}
		}
	}
}

func TestWhatPackageCSVWritesIsReadBack(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		names := []string{"tea", "lot", "shop", "note"}[:rapid.IntRange(2, 4).Draw(t, "width")]
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;|")).Draw(t, "separator"), rapid.Bool().Draw(t, "CRLF")
		testkit.Must(t, w.Write(names))
		want := []map[string]string{}
		for range rapid.IntRange(0, 6).Draw(t, "rows") {
			cells, object := []string{"x"}, map[string]string{"tea": "x"}
			for _, name := range names[1:] {
				object[name] = rapid.StringOfN(rapid.RuneFrom([]rune("aé1 ,;|\t\n\"\\")), 0, 6, -1).Draw(t, name)
				cells = append(cells, object[name])
			}
			testkit.Must(t, w.Write(cells))
			want = append(want, object)
		}
		w.Flush()
		d, err := read(text.String())
		testkit.Must(t, err)
		var got []map[string]string
		testkit.Must(t, json.Unmarshal([]byte(d.Text), &got))
		testkit.Equal(t, got, want)
	})
}

func FuzzJSON(f *testing.F) {
	f.Add("Title\r\n\r\na;b;a\r\n\"x\"\"\ny\";4,5;;z\r\n")
	f.Add("sep=\t\n# a\tb\n\"1\t2\n")
	f.Fuzz(func(t *testing.T, text string) {
		Format.Is(format.Source{Data: []byte(text)})
		if d, err := read(text); err == nil && !jsonx.Valid(d.Text) {
			t.Errorf("not JSON: %s", d.Text)
		}
	})
}

func BenchmarkJSON(b *testing.B) {
	text := "tea,price,picked\n" + strings.Repeat("\"Assam, gold\",4.50,2026-01-05\n", 100_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := read(text)
		testkit.Must(b, err)
	}
}
