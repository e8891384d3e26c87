package yamlx

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestJSON(t *testing.T) {
	for name, c := range map[string]struct{ text, want, note string }{
		"spelling":        {"on: [NO, 2026-01-05, 1.10, True, ~]\r\n", `{"on":["NO","2026-01-05",1.10,true,null]}`, ""},
		"merges":          {"a: &a {x: 1, y: 2}\nb: {<<: [*a], x: 3}", `{"a":{"x":1,"y":2},"b":{"x":3,"y":2}}`, ""},
		"a version":       {"%YAML 1.2\n---\na: 1", `{"a":1}`, ""},
		"documents":       {"---\na: 1\n---\n# nothing\n---\nnull\n...\n---\n- b\n---\n", "{\"a\":1}\nnull\n[\"b\"]", "each of its 3 documents"},
		"no document":     {"# nothing\n", "", "no YAML document"},
		"a repeated key":  {"a: 1\na: 2", `{"a":1}`, `"a" on line 2`},
		"a tag":           {"a: !!str 1\nb: !Ref pot", `{"a":"1","b":"pot"}`, "!Ref on line 2"},
		"an octal number": {"mode: 0644", `{"mode":"0644"}`, "0644 on line 1"},
	} {
		t.Run(name, func(t *testing.T) {
			got, notes, err := Documents(c.text)
			testkit.Must(t, err)
			testkit.Equal(t, got, c.want)
			if c.note == "" {
				testkit.Equal(t, notes, nil)
			}
			testkit.Has(t, strings.Join(notes, "\n"), c.note)
		})
	}
}

func TestRefusals(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 " + strings.Repeat("x", 1000) + "\n")
	for i := range 30 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, cause := range map[string]string{
		"a: 1\n---\nb: 1\n\tc: 2": "not valid YAML (line ",
		"a: 1\nb: {{ .Name }}":    "key on line 2",
		"<<: defaults":            "<< on line 1",
		"&a [*a]":                 "limit of 256 levels",
		bomb.String():             "limit of 16 MiB",
	} {
		_, _, err := Documents(text)
		testkit.Fails(t, err, cause)
	}
}

func TestToJSONReadsTheFirstDocument(t *testing.T) {
	got, err := ToJSON("a: 1\n---\nb: 2")
	testkit.Must(t, err)
	testkit.Equal(t, got, `{"a":1}`)
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	word := rapid.StringOf(rapid.RuneFrom([]rune("aNO1.-:#é\" ")))
	testkit.Property(t, func(t *rapid.T) {
		want := rapid.MapOf(word, rapid.SliceOf(word)).Draw(t, "value")
		text, err := yaml.Marshal(want)
		testkit.Must(t, err)
		lines, _, err := Documents(string(text))
		testkit.Must(t, err)
		var got map[string][]string
		testkit.Must(t, json.Unmarshal([]byte(lines), &got))
		testkit.Equal(t, got, want)
	})
}

func FuzzJSON(f *testing.F) {
	f.Add("a: &a {b: !t [1, 0x2]}\nc:\n  <<: *a\n---\n- |\n  x\n")
	f.Fuzz(func(t *testing.T, text string) {
		lines, _, err := Documents(text)
		if err != nil {
			return
		}
		for line := range strings.Lines(lines) {
			if !jsonx.Valid(line) {
				t.Errorf("not JSON: %s", line)
			}
		}
	})
}
