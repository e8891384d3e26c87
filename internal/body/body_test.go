package body

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, convert.Job.Handler(), jq.Job.Handler()) }

const secret = "s3cr3t-Token+42"

func bodyOf(t testing.TB, contentType, text string) *Body {
	redactor := redact.New(secret)
	return New(workertest.Pool(t), Arrival{Data: []byte(text), ContentType: contentType, URL: "https://a.test/", Redactor: redactor, Unmasked: true})
}

// query fills in the default view and window.
func query(s view.Selection) Inquiry {
	s.View = cmp.Or(s.View, view.Auto)
	return Inquiry{Query: view.Query{Selection: s, MaxBytes: view.DefaultBytes}, MayShape: true}
}

func show(t *testing.T, b *Body, s view.Selection) Window {
	t.Helper()
	w, err := b.View(t.Context(), query(s))
	testkit.Must(t, err)
	return w
}

func TestPagingConvertsOnce(t *testing.T) {
	b := bodyOf(t, "text/html", strings.Repeat("<h2>Part</h2><p>text</p>", 5000))
	q := query(view.Selection{})
	q.MaxBytes = 100
	show(t, b, q.Selection)
	allocations := testing.AllocsPerRun(10, func() {
		w, err := b.View(t.Context(), q)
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
		{"application/x-pem-file", "-----BEGIN", "-----BEGIN"},
		{"application/x-thing", "a\x00b", "Binary content, not shown: 3 bytes, sha256 59b271ae"},
		{"application/xml", "<?xml version='1.0' encoding='ISO-8859-1'?><a>caf\xe9</a>", "<?xml version='1.0' encoding='ISO-8859-1'?><a>café"},
		{"text/xml", "<\x00?\x00x\x00m\x00l\x00", "<?xml"},
		{"text/plain", "\x00\xff", "Binary content"},
		{"image/png", "\x89PNG\r\n\x1a\nbroken", "Binary content"},
	} {
		if got := show(t, bodyOf(t, c.contentType, c.body), view.Selection{}).Text; !strings.HasPrefix(got, c.want) {
			t.Errorf("%q as %q shows %q, want %q", c.body, c.contentType, got, c.want)
		}
	}
}

func TestShape(t *testing.T) {
	var users strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&users, `"u-%d":%[1]d,`, i)
	}
	w := show(t, bodyOf(t, "application/json", `{"users":{`+users.String()+`"z":0},"rows":[{"id":9007199254740993},2],"ok":true}`), view.Selection{})
	testkit.Has(t, strings.Join(w.Notes, "\n"), "this is its shape")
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
	lines := show(t, bodyOf(t, "application/x-ndjson", "{\"a\":1}\n{\"a\":2}\n"), view.Selection{View: view.Outline})
	testkit.Equal(t, lines.Text, "2 lines of JSON; the first is: object of 1\n  .a: 1")
}

const guide = `<nav><h2>Menu</h2></nav><main><h1>Guide</h1><h2 id="use">Usage</h2><p>Call spin_up.</p>
<dl><dt id="spin">spin()<dd>Spins.</dl><h2>Limits</h2><p>None.</p></main>`

func TestOutlineAndSections(t *testing.T) {
	b := bodyOf(t, "text/html", guide)
	testkit.Equal(t, show(t, b, view.Selection{View: view.Outline}).Text,
		"# Guide {#guide} (67 bytes)\n## Usage {#use} (42 bytes)\n## Limits {#limits} (18 bytes)\nDefinitions:\nspin() {#spin} (17 bytes)")
	testkit.Equal(t, show(t, b, view.Selection{View: view.Outline, Section: "limits"}).Text, "## Limits {#limits} (18 bytes)")
	testkit.Equal(t, show(t, b, view.Selection{Section: "Menu"}).Text, "## Menu")

	_, err := b.View(t.Context(), query(view.Selection{Section: "nope"}))
	testkit.Fails(t, err, `no section "nope"`, "Usage {#use}", "Limits")
}

func TestFindNamesTheSection(t *testing.T) {
	found := show(t, bodyOf(t, "text/html", guide), view.Selection{Find: "SPIN_U."}).Text
	testkit.Has(t, found, "1 match:\n\n## Usage {#use}\noffset 24: ", "Call spin_up.")
}

func TestSelectionsForAnotherKindOfBody(t *testing.T) {
	for _, c := range []struct {
		contentType, body string
		view.Selection
		want string
	}{
		{"application/json", "{}", view.Selection{Section: "a"}, "use jq"},
		{"application/json", "{}", view.Selection{Selector: "a"}, "selector is for HTML"},
		{"text/html", guide, view.Selection{JQ: ".a"}, "selector"},
		{"text/html", guide, view.Selection{View: view.Image}, "for PDFs and images"},
		{"text/html", guide, view.Selection{View: view.Raw, Section: "use"}, `leave out view "raw"`},
	} {
		_, err := bodyOf(t, c.contentType, c.body).View(t.Context(), query(c.Selection))
		testkit.Fails(t, err, c.want)
	}
	_, err := bodyOf(t, "text/plain", "abc").View(t.Context(), Inquiry{Query: view.Query{Offset: 4}})
	testkit.Fails(t, err, "past the end")
}

func TestNoViewGivesASecretAway(t *testing.T) {
	const split = `s3cr<span>3t</span>-To<wbr>ken<!-- -->&plus;42`
	page := bodyOf(t, "text/html", "<h1>Key "+split+"</h1><p>Use "+split+` now.</p><script id=d>{"k":"s3cr3t-","l":"Token+42"}</script>`)
	for _, s := range []view.Selection{
		{}, {View: view.Page}, {View: view.Text}, {View: view.Outline}, {Find: "key"}, {Selector: "p"},
		{Selector: "#d", JQ: ".k + .l"}, {Selector: "#d", JQ: ".k + .l", View: view.Text},
	} {
		shown := show(t, page, s).Text
		testkit.Has(t, shown, "redacted")
		testkit.Lacks(t, strings.ToLower(shown), "s3cr", "token")
	}
	testkit.Has(t, show(t, page, view.Selection{Find: "s3cr3t-T"}).Text, "No matches")

	_, err := page.View(t.Context(), query(view.Selection{Selector: "#d", JQ: "error(.k + .l)"}))
	testkit.Fails(t, err, redact.Mask)
}

func TestTheContextStopsAView(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for contentType, s := range map[string]view.Selection{"text/html": {}, "text/plain": {Find: "a"}, "application/json": {JQ: "."}} {
		if _, err := bodyOf(t, contentType, `"a"`).View(ctx, query(s)); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v of %s ended with %v", s, contentType, err)
		}
	}
}

func TestExport(t *testing.T) {
	testkit.Equal(t, extract(t, bodyOf(t, "application/json", `["a","b"]`), view.Selection{View: view.Text, JQ: ".[]"}), "a\nb\n")
}

func extract(t *testing.T, b *Body, s view.Selection) string {
	t.Helper()
	file, err := b.Extract(t.Context(), query(s))
	testkit.Must(t, err)
	data, err := io.ReadAll(file.Content)
	testkit.Must(t, err)
	testkit.Equal(t, []int{int(file.Size), file.Masked}, []int{len(data), bytes.Count(data, []byte(redact.Mask))})
	return string(data)
}

func TestLocate(t *testing.T) {
	b := bodyOf(t, "text/html", guide)
	for fragment, want := range map[string]string{"use": "use", "/route": "", "": ""} {
		testkit.Equal(t, b.Locate(t.Context(), fragment, view.Selection{View: view.Auto}), want)
	}
}
