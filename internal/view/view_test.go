package view

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func body(contentType, text string) *Body {
	return NewBody([]byte(text), contentType, "https://a.test/", false)
}

func show(t *testing.T, b *Body, s Selection) Window {
	t.Helper()
	w, err := b.Show(t.Context(), Query{Selection: s, MaxBytes: 16384}, true)
	testkit.Must(t, err)
	return w
}

func TestPagingReturnsEveryByteOnceInOrder(t *testing.T) {
	ctx := t.Context()
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("ab \n\ré日😀"))).Draw(t, "text")
		b, q := body("text/plain", text), Query{Selection: Selection{View: Auto}, MaxBytes: rapid.IntRange(1, 20).Draw(t, "size")}
		var joined strings.Builder
		for {
			w, err := b.Show(ctx, q, true)
			testkit.Must(t, err)
			joined.WriteString(w.Text)
			if !utf8.ValidString(w.Text) || len(w.Text) > max(q.MaxBytes, utf8.UTFMax) {
				t.Fatalf("bad window %q", w.Text)
			}
			if w.End == w.Total {
				break
			}
			if strings.Contains(w.Text, "\n") && !strings.HasSuffix(w.Text, "\n") || w.End <= q.Offset {
				t.Fatalf("window %q does not end at its last line end", w.Text)
			}
			q.Offset = w.End
		}
		testkit.Equal(t, joined.String(), text)
	})
}

func TestPagingConvertsOnce(t *testing.T) {
	b := body("text/html", strings.Repeat("<h2>Part</h2><p>text</p>", 5000))
	q := Query{Selection: Selection{View: Auto}, MaxBytes: 100}
	show(t, b, q.Selection)
	allocations := testing.AllocsPerRun(10, func() {
		w, err := b.Show(t.Context(), q, true)
		testkit.Must(t, err)
		q.Offset = w.End
	})
	testkit.Equal(t, allocations, 0)
}

func TestKindsOfBody(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", "\uFEFF{ \"a\": \"\\u00e9\" }", `{"a":"é"}`},
		{"application/json", `{"a": `, `{"a": `},
		{"text/plain", "[ 1 ]", "[1]"},
		{"", "<!doctype html><h1>Hi</h1>", "# Hi"},
		{"application/octet-stream", "plain  words", "plain  words"},
		{"text/plain; charset=latin1", "caf\xe9", "café"},
		{"application/pdf", "%PDF", "Binary content, not shown: 4 bytes, sha256 315d429b"},
		{"text/plain", "\x00\xff", "Binary content"},
		{"image/png", "\x89PNG\r\n\x1a\nbroken", "Binary content"},
	} {
		if got := show(t, body(c.contentType, c.body), Selection{View: Auto}).Text; !strings.HasPrefix(got, c.want) {
			t.Errorf("%q as %q shows %q, want %q", c.body, c.contentType, got, c.want)
		}
	}
}

func TestShape(t *testing.T) {
	var users strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&users, `"u-%d":%[1]d,`, i)
	}
	w := show(t, body("application/json", `{"users":{`+users.String()+`"z":0},"rows":[{"id":9007199254740993},2],"ok":true}`), Selection{View: Auto})
	testkit.Equal(t, w.Shaped, true)
	testkit.Equal(t, w.Text, `object of 3
  .users: object of 3001
    ."u-0": 0
    ."u-1": 1
    ."u-2": 2
    ."u-3": 3
    ."u-4": 4
    … 2996 more
  .rows: array of 2
    [0]: object of 1
      .id: 9007199254740993
  .ok: true`)
	lines := show(t, body("application/x-ndjson", "{\"a\":1}\n{\"a\":2}\n"), Selection{View: Outline})
	testkit.Equal(t, lines.Text, "2 lines of JSON; the first is: object of 1\n  .a: 1")
}

const guide = `<nav><h2>Menu</h2></nav><main><h1>Guide</h1><h2 id="use">Usage</h2><p>Call spin_up.</p>
<dl><dt id="spin">spin()<dd>Spins.</dl><h2>Limits</h2><p>None.</p></main>`

func TestOutlineAndSections(t *testing.T) {
	b := body("text/html", guide)
	testkit.Equal(t, show(t, b, Selection{View: Outline}).Text,
		"# Guide {#guide} (67 bytes)\n## Usage {#use} (42 bytes)\n## Limits {#limits} (18 bytes)\nDefinitions:\nspin() {#spin} (17 bytes)")
	testkit.Equal(t, show(t, b, Selection{View: Outline, Section: "limits"}).Text, "## Limits {#limits} (18 bytes)")
	testkit.Equal(t, show(t, b, Selection{View: Auto, Section: "Menu"}).Text, "## Menu")

	_, err := b.Show(t.Context(), Query{Selection: Selection{View: Auto, Section: "nope"}, MaxBytes: 9}, true)
	testkit.Fails(t, err, `no section "nope"`, "Usage {#use}", "Limits")
}

func TestFind(t *testing.T) {
	found := show(t, body("text/html", guide), Selection{View: Auto, Find: "SPIN_U."}).Text
	testkit.Has(t, found, "1 match:\n\n## Usage {#use}\noffset 24: ", "Call spin_up.")

	long := strings.Repeat("é", 50_000) + "needle" + strings.Repeat("x", 50_000)
	found = show(t, body("text/plain", long), Selection{View: Auto, Find: "needle"}).Text
	testkit.Equal(t, found, "1 match:\noffset 100000: …"+strings.Repeat("é", 50)+"needle"+strings.Repeat("x", 100)+"…")

	testkit.Has(t, show(t, body("text/plain", long), Selection{View: Auto, Find: "x"}).Text, "More than 2000 matches")
	testkit.Equal(t, show(t, body("text/plain", "abc"), Selection{View: Auto, Find: "^b"}).Text, "No matches in 3 bytes.")
}

func TestSelectionsThatCannotWork(t *testing.T) {
	testkit.Fails(t, Selection{Find: "("}.Check(), "find", "missing closing )")
	testkit.Fails(t, Selection{JQ: ".["}.Check(), "jq", "does not compile")
	testkit.Fails(t, Selection{JQ: ".", Section: "a"}.Check(), "only one")
	for want, c := range map[string]struct {
		b *Body
		q Query
	}{
		"use jq":              {body("application/json", "{}"), Query{Selection: Selection{Section: "a"}}},
		"use section or find": {body("text/html", guide), Query{Selection: Selection{JQ: "."}}},
		"past the end":        {body("text/plain", "abc"), Query{Offset: 4}},
		"too large":           {body("text/plain", strings.Repeat("a", 2<<20)), Query{Selection: Selection{Find: "a{0,999}b"}}},
	} {
		_, err := c.b.Show(t.Context(), c.q, true)
		testkit.Fails(t, err, want)
	}
}
