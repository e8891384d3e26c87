package edit

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestGraft(t *testing.T) {
	for name, c := range map[string]struct{ original, edited, want, paths string }{
		"a field":       {`{"z":"\u00e9","a":1.50,"t":"Old"}`, `{"a":1.50,"t":"New","z":"é"}`, `{"z":"\u00e9","a":1.50,"t":"New"}`, ".t"},
		"spacing":       {"{\n  \"b\": [\n    1\n  ]\n}\n", `{"a":0,"b":[1,2]}`, "{\n  \"b\": [\n    1,\n    2\n  ],\n  \"a\":0\n}\n", ".b[1] (added), .a (added)"},
		"a removed key": {`{"b":1,"a b":2}`, `{"b":1}`, `{"b":1}`, `."a b" (removed)`},
		"a removed one": {`[{"z":1,"a":1},{"z":2,"a":2}]`, `[{"a":2,"z":2}]`, `[{"z":2,"a":2}]`, ".[0] (removed)"},
		"an inserted":   {`[{"z":1,"a":1}]`, `[7,{"a":1,"z":1}]`, `[7,{"z":1,"a":1}]`, ".[0] (added)"},
		"one of many":   {`[{"z":1,"a":1},{"z":2,"a":1}]`, `[{"a":1,"z":1},{"a":5,"z":2}]`, `[{"z":1,"a":1},{"z":2,"a":5}]`, ".[1].a"},
		"sorted":        {`{"l":[{"z":2,"a":0},{"z":1,"a":0}]}`, `{"l":[{"a":0,"z":1},{"a":0,"z":2}]}`, `{"l":[{"z":1,"a":0},{"z":2,"a":0}]}`, ".l"},
		"moved":         {`{"d":{"z":1,"a":2}}`, `{"w":{"d":{"a":2,"z":1}}}`, `{"w":{"d":{"z":1,"a":2}}}`, ".d (removed), .w (added)"},
		"a key twice":   {`{"a":1,"a":2,"b":0}`, `{"a":2,"b":1}`, `{"a":1,"a":2,"b":1}`, ".b"},
		"another type":  {`{"a":"1"}`, `{"a":1}`, `{"a":1}`, ".a"},
		"nothing":       {` {"b":1, "a":{}} `, `{"a":{},"b":1}`, ` {"b":1, "a":{}} `, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, differences, err := graft(c.original, c.edited)
			testkit.Must(t, err)
			testkit.Equal(t, []string{got, (&Change{differences: differences}).paths()}, []string{c.want, c.paths})
		})
	}
}

// documents draws JSON from few keys and values, so that two have much in common.
func documents(depth int) *rapid.Generator[string] {
	scalars := rapid.SampledFrom([]string{"1", "1.50", "9007199254740993", `"a"`, `"\u0061"`, `",:"`, "null", "true"})
	if depth == 0 {
		return scalars
	}
	return rapid.Custom(func(t *rapid.T) string {
		space := rapid.SampledFrom([]string{"", " ", "\n\t"}).Draw(t, "space")
		parts := rapid.SliceOfN(documents(depth-1), 0, 4).Draw(t, "members")
		switch rapid.IntRange(0, 4).Draw(t, "kind") {
		case 0:
			return scalars.Draw(t, "scalar")
		case 1, 2:
			return "[" + space + strings.Join(parts, ","+space) + space + "]"
		}
		for i := range parts {
			parts[i] = rapid.SampledFrom([]string{`"a"`, `"b"`, `"c d"`, `""`}).Draw(t, "key") + space + ":" + parts[i]
		}
		return "{" + space + strings.Join(parts, space+",") + "}"
	})
}

// asJQ spells a document as jq gives it back.
func asJQ(t testkit.T, document string) string {
	decoder := json.NewDecoder(bytes.NewReader([]byte(document)))
	decoder.UseNumber()
	var decoded any
	testkit.Must(t, decoder.Decode(&decoded))
	return jsonx.Encode(decoded)
}

func checkGraft(t testkit.T, original, other string) {
	same, differences, err := graft(original, asJQ(t, original))
	testkit.Must(t, err)
	testkit.Equal(t, same, original)
	testkit.Equal(t, len(differences), 0)

	wanted := asJQ(t, other)
	got, differences, err := graft(original, wanted)
	testkit.Must(t, err)
	testkit.That(t, json.Valid([]byte(got)), got+" is JSON")
	testkit.Equal(t, asJQ(t, got), wanted)
	testkit.Equal(t, len(differences) == 0, asJQ(t, original) == wanted)
}

func TestAGraftMeansWhatTheFilterGaveAndChangesNothingElse(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) { checkGraft(t, documents(3).Draw(t, "original"), documents(3).Draw(t, "other")) })
}

func FuzzGraft(f *testing.F) {
	f.Add(`{"a": [1, {"b":"\ud800"}], "a":2}`, `{"a":[{"b":1},1]}`)
	f.Fuzz(func(t *testing.T, original, other string) {
		if json.Valid([]byte(original)) && json.Valid([]byte(other)) {
			checkGraft(t, original, other)
		}
	})
}
