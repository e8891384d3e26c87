package table

import (
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// sheet makes rows of "a|b" lines, in which what is valid JSON is a literal,
// and each > after a cell merges it across a column.
func sheet(text string) []Row {
	var rows []Row
	for i, line := range strings.Split(text, "\n") {
		row := Row{Number: i + 1}
		for cell := range strings.SplitSeq(line, "|") {
			bare := strings.TrimRight(cell, ">")
			row.Cells = append(row.Cells, Cell{Text: bare, Literal: jsonx.Valid(bare), Span: len(cell) - len(bare)})
		}
		rows = append(rows, row)
	}
	return rows
}

func TestObjects(t *testing.T) {
	for name, c := range map[string]struct{ rows, want, note string }{
		"kinds":              {"tea|kg|hot\nAssam|12345678901234567890|true\nSencha", `[{"tea":"Assam","kg":12345678901234567890,"hot":true},{"tea":"Sencha","kg":null,"hot":null}]`, "lone cells, from row 3"},
		"only a header":      {"tea|kg", `[]`, ""},
		"nothing":            {"", `[]`, "empty: row 1."},
		"one column":         {"tea\nAssam\nSencha", `[{"tea":"Assam"},{"tea":"Sencha"}]`, ""},
		"empty rows":         {"tea|kg\n|\nAssam|1\n | ", `[{"tea":"Assam","kg":1}]`, "empty: row 2 and 1 more."},
		"titles":             {"Stock|\nMarch\nDraft\ntea|kg\nAssam|1", `[{"tea":"Assam","kg":1}]`, `row 1 and 2 more, "Stock / March / Draft"`},
		"facts above":        {"Shop|Leaf\n\ntea|kg|lot\nAssam|1|x", `[{"tea":"Assam","kg":1,"lot":"x"}]`, `"Shop Leaf"`},
		"a labelled fact":    {"Shop:|Leaf\ntea|kg\nAssam|1", `[{"tea":"Assam","kg":1}]`, `"Shop: Leaf"`},
		"a dated fact":       {"Saved|2026-01-05\ntea|kg|lot\nAssam|1|x", `[{"tea":"Assam","kg":1,"lot":"x"}]`, `"Saved 2026-01-05"`},
		"only facts":         {"Shop:|Leaf\nTown:|Rye", `[{"column_1":"Shop:","column_2":"Leaf"},{"column_1":"Town:","column_2":"Rye"}]`, "no header"},
		"a comment":          {"# Stock| by tea\ntea|kg\nAssam|1", `[{"tea":"Assam","kg":1}]`, `"# Stock by tea"`},
		"a header with #":    {"# of bags|tea\n3|Assam", `[{"# of bags":3,"tea":"Assam"}]`, ""},
		"a margin":           {"Stock\n|||tea|kg\n|||Assam|1", `[{"tea":"Assam","kg":1}]`, `"Stock"`},
		"an unnamed index":   {"|tea\n0|Assam", `[{"column_1":0,"tea":"Assam"}]`, `keys "column_1".`},
		"a short header":     {"tea|kg\nAssam|1|x\nSencha|2|y", `[{"tea":"Assam","kg":1,"column_3":"x"},{"tea":"Sencha","kg":2,"column_3":"y"}]`, "row 2 and 1 more, so"},
		"repeated names":     {"a|a|a_2|a\nw|x|y|z", `[{"a":"w","a_3":"x","a_2":"y","a_4":"z"}]`, `keys "a_3", "a_4".`},
		"a name is taken":    {"|column_1\nx|y", `[{"column_1_2":"x","column_1":"y"}]`, `keys "column_1_2".`},
		"padded names":       {" tea |net  kg\nAssam|1", `[{"tea":"Assam","net kg":1}]`, ""},
		"years are names":    {"tea|2025|2024\nAssam|1|2", `[{"tea":"Assam","2025":1,"2024":2}]`, ""},
		"no header":          {"Assam|1.5\nSencha|2", `[{"column_1":"Assam","column_2":1.5},{"column_1":"Sencha","column_2":2}]`, "no header"},
		"a doubtful header":  {"id|1\n7|2", `[{"id":7,"1":2}]`, "may be data"},
		"one long row":       {"tea|kg\nAssam|1|a|b|c\nSencha|2", `[{"tea":"Assam","kg":1,"column_3":"a","column_4":"b","column_5":"c"},{"tea":"Sencha","kg":2}]`, "in row 2, so"},
		"a commented header": {"# Stock\n# tea|lot\nAssam|x", `[{"# tea":"Assam","lot":"x"}]`, `row 1, "# Stock"`},
		"comments, no rows":  {"# Stock\ntea|kg", `[]`, `"# Stock"`},
		"a total":            {"tea|kg\nAssam|1\nTotal:|1", `[{"tea":"Assam","kg":1},{"tea":"Total:","kg":1}]`, "total, and kept among the objects: row 3."},
		"units":              {"tea|net\nname|kg\nAssam|1", `[{"tea":"name","net":"kg"},{"tea":"Assam","net":1}]`, "from row 2, may be units"},
		"footnotes":          {"tea|kg\nAssam|1\nSource: Leaf|\nDraft|", `[{"tea":"Assam","kg":1},{"tea":"Source: Leaf","kg":null},{"tea":"Draft","kg":null}]`, "row 3, which may be footnotes: .[:-2]"},
		"the header again":   {"tea|kg\nAssam|1\ntea|kg", `[{"tea":"Assam","kg":1}]`, "repeat of the header: row 3."},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Objects(slices.Values(sheet(c.rows)))
			testkit.Must(t, err)
			testkit.Equal(t, got.Text, c.want)
			if c.note == "" {
				testkit.Equal(t, got.Notes, nil)
			}
			testkit.Has(t, strings.Join(got.Notes, "\n"), c.note)
		})
	}
}

func TestHeadersOfSeveralRows(t *testing.T) {
	const sales = `[{"Shop":"North","Sales kg":1,"Sales EUR":2,"Returns kg":3,"Returns EUR":4}]`
	for name, c := range map[string]struct{ rows, want string }{
		"merged":                 {"Shop|Sales>||Returns>\nShop|kg|EUR|kg|EUR\nNorth|1|2|3|4", sales},
		"merged, under a title":  {"Report>>>>\n|Sales>||Returns>\nShop|kg|EUR|kg|EUR\nNorth|1|2|3|4", sales},
		"with gaps":              {"Shop|Sales||Returns\n|kg|EUR|kg|EUR\nNorth|1|2|3|4", sales},
		"gaps, no corner":        {"|Sales||Returns\nShop|kg|EUR|kg|EUR\nNorth|1|2|3|4", sales},
		"typed twice":            {"Shop|Sales|Sales|Returns|Returns\nShop|kg|EUR|kg|EUR\nNorth|1|2|3|4", sales},
		"repeated below":         {"Shop|Sales>||Returns>\n|kg|EUR|kg|EUR\nNorth|1|2|3|4\nShop|Sales>||Returns>\n|kg|EUR|kg|EUR", sales},
		"units":                  {"tea|net\n|kg\nAssam|1", `[{"tea":"Assam","net kg":1}]`},
		"years above":            {"|2025>||2026>\nShop|H1|H2|H1|H2\nN|1|2|3|4", `[{"Shop":"N","2025 H1":1,"2025 H2":2,"2026 H1":3,"2026 H2":4}]`},
		"years below":            {"Shop|Sales>\n|2025|2026\nN|1|2", `[{"Shop":"N","Sales 2025":1,"Sales 2026":2}]`},
		"only words":             {"Name>||Town\nFirst|Last\na|b|c", `[{"Name First":"a","Name Last":"b","Town":"c"}]`},
		"figures below":          {"Tea|Price>\nTea|250|500\na|1|2", `[{"Tea":"a","Price 250":1,"Price 500":2}]`},
		"words, with gaps":       {"Name|Address\n|Street|Town\na|b|c", `[{"Name":"a","Address Street":"b","Address Town":"c"}]`},
		"merged above figures":   {"Tea|Price>\na|1|2\nb|3|4", `[{"Tea":"a","Price":1,"Price_2":2},{"Tea":"b","Price":3,"Price_2":4}]`},
		"three rows":             {"Shop|Tea>>>\n|In>||Out>\n|kg|€|kg|€\nN|1|2|3|4", `[{"Shop":"N","Tea In kg":1,"Tea In €":2,"Tea Out kg":3,"Tea Out €":4}]`},
		"one merged row":         {"Name>||Town\na|b|c\nd|e|f", `[{"Name":"a","Name_2":"b","Town":"c"},{"Name":"d","Name_2":"e","Town":"f"}]`},
		"a record of words":      {"Plan|Seats|GB\nTop|all|ask\nLow|1|2", `[{"Plan":"Top","Seats":"all","GB":"ask"},{"Plan":"Low","Seats":1,"GB":2}]`},
		"a record with no id":    {"id|name|kg\n|Bo|n/a\n2|Al|4", `[{"id":null,"name":"Bo","kg":"n/a"},{"id":2,"name":"Al","kg":4}]`},
		"a record with a remark": {"name|kg\nBo|tbd|call\nAl|4", `[{"name":"Bo","kg":"tbd","column_3":"call"},{"name":"Al","kg":4}]`},
		"a record with a blank":  {"Name>||Town|Note\na|b|c\nd|e|f|g", `[{"Name":"a","Name_2":"b","Town":"c","Note":null},{"Name":"d","Name_2":"e","Town":"f","Note":"g"}]`},
		"words that repeat":      {"|Home||Work\nWho|Town|Zip|Town|Zip\na|b|c|d|e", `[{"Who":"a","Home Town":"b","Home Zip":"c","Work Town":"d","Work Zip":"e"}]`},
		"a title with a date":    {"Stock||1 May\ntea|lot|in|out|kg\na|b|c|d|1", `[{"tea":"a","lot":"b","in":"c","out":"d","kg":1}]`},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Objects(slices.Values(sheet(c.rows)))
			testkit.Must(t, err)
			testkit.Equal(t, got.Text, c.want)
		})
	}
}

func TestRowsAroundTheSampleAreWrittenOnce(t *testing.T) {
	for count := sampleRows - 2; count <= sampleRows+1; count++ {
		got, err := Objects(slices.Values(sheet("tea|kg" + strings.Repeat("\nAssam|1", count))))
		testkit.Must(t, err)
		testkit.Equal(t, strings.Count(got.Text, "Assam"), count)
	}
}
