package body

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/dev/sample"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

func TestJQGetsPlainTextAsLines(t *testing.T) {
	b := bodyOf(t, "text/plain", "\uFEFFup 1\r\n\n\"down\" 2")
	testkit.Equal(t, show(t, b, view.Selection{JQ: "."}).Text, `["up 1","","\"down\" 2"]`)
	_, err := b.View(t.Context(), query(view.Selection{JQ: ".up"}))
	testkit.Fails(t, err, "INVALID_PARAMETER", "array of its lines")
}

func TestAHashStartsAHeadingOnlyInMarkdown(t *testing.T) {
	const notes = "Usage\n=====\n# HELP up\nup 1\n"
	testkit.Has(t, show(t, bodyOf(t, "text/markdown", notes), view.Selection{Find: "^up"}).Text, "## HELP up")
	testkit.Equal(t, show(t, bodyOf(t, "text/plain", notes), view.Selection{Find: "^up"}).Text, "1 match:\n\n## Usage {#usage}\noffset 22: up 1")
	testkit.Lacks(t, show(t, bodyOf(t, "text/yaml", "# HELP\nup: 1\n"), view.Selection{Find: "^up"}).Text, "HELP")
}

func TestJQGetsADocumentsTables(t *testing.T) {
	const filter = `map([.heading, .rows[0].kg] | join(" "))`
	for contentType, text := range map[string]string{
		"text/html":     `<h2>May</h2><table><tr><th>Tea<th>kg<tr><td>Oolong<td>7</table><h2>June</h2><table><tr><th>Tea<th>kg<tr><td>Assam<td>4</table>`,
		"text/markdown": "## May\n\n| Tea | kg |\n|---|---|\n| Oolong | 7 |\n\n## June\n\n| Tea | kg |\n|---|---|\n| Assam | 4 |\n",
	} {
		b := bodyOf(t, contentType, text)
		testkit.Equal(t, show(t, b, view.Selection{JQ: filter}).Text, `["May 7","June 4"]`)
		testkit.Equal(t, show(t, b, view.Selection{JQ: filter, Section: "June"}).Text, `["June 4"]`)
		testkit.Equal(t, b.Locate(t.Context(), "june", view.Selection{View: view.Auto, JQ: filter}), "june")
		values, err := b.Values(t.Context())
		testkit.Must(t, err)
		testkit.Has(t, values, `{"Tea":"Oolong","kg":"7"}`)
	}
}

func TestAHeaderThatAPageMarksIsBelieved(t *testing.T) {
	b := bodyOf(t, "text/html", "<table><tr><th>Tea<th>250<th>500<tr><td>Assam<td>4<td>7<tr><td>Sencha<td>5<td>9</table>")
	testkit.Equal(t, show(t, b, view.Selection{JQ: `.[0].rows[0]["250"]`}).Text, `"4"`)
}

func TestAFilterOfOnlyVariablesWorksOnAnyBody(t *testing.T) {
	for _, text := range []string{"", "\x00\x01", "{broken", "PK\x03\x04\x00"} {
		b := bodyOf(t, "application/json", text)
		for _, status := range []string{"200", "204"} {
			req := query(view.Selection{JQ: "$status"})
			req.Variables.Status = status
			w, err := b.View(t.Context(), req)
			testkit.Must(t, err)
			testkit.Equal(t, w.Text, status)
		}
	}
}

func TestAFailureSaysWhoseFaultItIs(t *testing.T) {
	archive := string(sample.Zip(map[string]string{"a.json": `{"a":`}))
	for _, c := range []struct {
		contentType, body string
		view.Selection
		want errclass.Type
	}{
		{"application/json", `{"a":`, view.Selection{JQ: "."}, errclass.Body},
		{"text/csv", "a,b\n\"1,2\n", view.Selection{JQ: "."}, errclass.Body},
		{"application/xml", "<a><b></a>", view.Selection{JQ: "."}, errclass.Body},
		{"", archive, view.Selection{Section: "a.json", JQ: "."}, errclass.Body},
		{"", archive, view.Selection{Section: "b.json"}, errclass.InvalidParameter},
		{"application/json", "1", view.Selection{JQ: ".a"}, errclass.InvalidParameter},
		{"text/html", guide, view.Selection{Section: "nope"}, errclass.InvalidParameter},
		{"text/plain", strings.Repeat("a", 2<<20), view.Selection{Find: "a{0,999}b"}, errclass.Limit},
	} {
		_, err := bodyOf(t, c.contentType, c.body).View(t.Context(), query(c.Selection))
		testkit.Fails(t, err, string(c.want))
	}
}

func TestSelectionsThatCannotWork(t *testing.T) {
	for want, s := range map[string]view.Selection{
		"missing closing )": {Find: "("},
		"does not compile":  {JQ: ".["},
		"not valid CSS":     {Selector: "a[["},
		"goes with section": {View: view.Image, Find: "a"},
	} {
		testkit.Fails(t, Check(s), want)
	}
	testkit.Must(t, Check(view.Selection{JQ: ".", Section: "May"}))
}
