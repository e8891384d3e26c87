package convert

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/format/plain"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestEachFormatCanBeToldFromTheRest(t *testing.T) {
	for _, f := range formats {
		if Named(f.Name) != f {
			t.Errorf("two formats are called %s", f.Name)
		}
	}
}

func TestTheFormatOfAText(t *testing.T) {
	for _, c := range []struct{ name, mediaType, text, want string }{
		{"notes.txt", "text/plain", "Plain words.", "text"},
		{"count", "text/plain", "15\n", "one JSON value"},
		{"state", "", `"ready"`, "one JSON value"},
		{"counts", "text/plain", "1\n5\n", "text"},
		{"version", "text/plain", "1.5.2\n", "text"},
		{"run.log", "", "[1] started\n[2] ended\n", "text"},
		{"run.log", "", "{\"a\":1}\npanic: no tea\n", "text"},
		{"run.log", "", "{\"a\":1}\n{\"a\":2}\n", "JSON lines"},
		{"a", "text/plain", "{\n \"a\": 1\n}\n{\n \"a\": 2\n}", "JSON lines"},
		{"a", "application/x-ndjson", "1", "JSON lines"},
		{"a", "application/json", "1", "JSON"},
		{"a", "text/html", " [1]", "JSON"},
		{"a", "text/plain", `{"a": [1, `, "invalid JSON"},
		{"a", "application/json", "Bad gateway", "invalid JSON"},
		{"a", "", `{"openapi":"3.1.0"}`, "OpenAPI JSON"},
		{"a", "", `{"openapi":"3.1.0"`, "invalid JSON"},
		{"README.md", "text/plain", "[Tea](tea.md)", "Markdown"},
		{"a", "text/markdown", "# Tea", "Markdown"},
	} {
		src := format.Source{Data: []byte(c.text), Type: content.MediaType(c.mediaType), URL: "https://a.test/" + c.name}
		testkit.Equal(t, c.text+" is "+OfText(src).Name, c.text+" is "+c.want)
		testkit.Equal(t, OfBinary(src).Name, plain.Binary.Name)
	}
}
