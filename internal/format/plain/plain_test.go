package plain

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/format"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestLinesAreThoseOfTheText(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("a é\"\\\t\x01"))), 1, 9).Draw(t, "lines")
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		var got []string
		testkit.Must(t, json.Unmarshal([]byte(Text.Values(strings.Join(want, end)+end)), &got))
		testkit.Equal(t, got, want)
	})
}

func FuzzRecognize(f *testing.F) {
	f.Add("{\"a\":1}\n[2] {")
	f.Fuzz(func(t *testing.T, text string) {
		src := format.Source{Data: []byte(text)}
		if JSON.Is(src) && !BrokenJSON.Is(src) && utf8.ValidString(text) {
			t.Errorf("%q is JSON, and would not be taken for the start of any", text)
		}
		if JSONLines.Is(src) && !opensContainer(src.Data) {
			t.Errorf("%q passes for JSON lines", text)
		}
	})
}
