package yaml

import (
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestBrokenYAMLPointsToFind(t *testing.T) {
	_, err := Format.JSON(format.Source{Data: []byte("a: 1\nb: {{ .Name }}")}, format.Options{})
	testkit.Fails(t, err, "line 2", "find still reads it")
}

func TestIs(t *testing.T) {
	for want, sources := range map[bool][]format.Source{
		true: {
			{Type: "application/x-yaml"},
			{Type: "application/vnd.oai.openapi+yaml"},
			{Type: "text/plain", URL: "https://example.test/ci.YML"},
			{Data: []byte("%YAML 1.2\n---\n- a")},
			{Data: []byte("# A shop\r\nopenapi: 3.1.0\r\ninfo:\r\n  title: Tea\r\ntags:\r\n- name: a\r\n")},
			{Data: []byte("---\nkind: A\nspec:\n  a: 1\n---\nkind: B\nspec:\n  a: 2\n")},
		},
		false: {
			{},
			{URL: "notes.md", Data: []byte("a:\n  b: 1\n")},
			{Data: []byte("---\nauthor:\n  name: x\n---\n# Title\n")},
			{Data: []byte("# Title\n\nSteps:\n- warm\n- pour\n")},
			{Data: []byte("error:\n  code: 1\nerror:\n  code: 2\n")},
			{Data: []byte("data: 1\n\n")},
			{Data: []byte("{\"a\": 1}\n{\"a\": 2}\n")},
		},
	} {
		for _, src := range sources {
			if got := Format.Is(src); got != want {
				t.Errorf("Is(%q, %q, %q) = %v", src.Type, src.URL, src.Data, got)
			}
		}
	}
}
