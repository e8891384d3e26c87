package batch

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func TestFill(t *testing.T) {
	pattern := Pattern{
		URL:    "http://h/{item.id}/x{item.tags.1}?q={item.a b}",
		Header: http.Header{"X": {"v{item.id}"}},
		Query:  gjson.Parse(`{"n":"{item.id}"}`),
		JSON:   gjson.Parse(`{"id":"{item.id}","{item.tags.0}":["{item.tags}","{item.none}","#{item.id}","{items}",1.50]}`),
	}
	got, err := pattern.Fill(`{"id":9007199254740993,"tags":["a","{item}"],"a b":"c&d","none":null}`)
	testkit.Must(t, err)
	testkit.Equal(t, []string{got.URL, got.Header.Get("X"), got.Query.Raw, got.JSON.Raw, pattern.Header.Get("X")}, []string{
		"http://h/9007199254740993/x%7Bitem%7D?q=c%26d", "v9007199254740993", `{"n":"9007199254740993"}`,
		`{"id":9007199254740993,"a":[["a","{item}"],null,"#9007199254740993","{items}",1.50]}`, "v{item.id}",
	})
}

func TestAnItemMayBeTheWholeURL(t *testing.T) {
	for item, want := range map[Item]string{`"http://a/b?c=d"`: "http://a/b?c=d", `"/b?c=d"`: "http://list/b?c=d"} {
		got, err := Pattern{URL: "{item}", Base: "http://list/all"}.Fill(item)
		testkit.Must(t, err)
		testkit.Equal(t, got.URL, want)
	}
}

func TestAnItemIsOneSegmentOfADestination(t *testing.T) {
	got, err := Pattern{Header: http.Header{"Destination": {"/old/{item}"}}}.Fill(`"../a b"`)
	testkit.Must(t, err)
	testkit.Equal(t, got.Header.Get("Destination"), "/old/..%2Fa%20b")
}

func TestWhatCannotStayDataIsRefused(t *testing.T) {
	path := Pattern{URL: "http://h/t/{item}"}
	for _, c := range []struct {
		pattern Pattern
		item    Item
		want    string
	}{
		{path, `".."`, "no segment"},
		{path, `"."`, "no segment"},
		{path, `""`, "no segment"},
		{path, `null`, "is null"},
		{path, `{"id":1}`, "is an object"},
		{path, Item(jsonx.Quote(redact.Mask)), "holds a secret"},
		{Pattern{URL: "http://h{item}/"}, `".evil.test"`, "part of the host"},
		{Pattern{URL: "http://h/{{item}}"}, `1`, "single braces"},
		{Pattern{URL: "http://h/${item}"}, `1`, "no $"},
		{Pattern{URL: "{item}/x"}, `"http://h"`, "part of the host"},
		{Pattern{URL: "http://h/{item.id}"}, `{"key":1}`, "no {item.id}"},
		{Pattern{URL: "http://h/{item[0]}"}, `[1]`, "{item.0}"},
		{Pattern{Query: gjson.Parse(`{"id":"{item}"}`)}, `null`, "is null"},
	} {
		_, err := c.pattern.Fill(c.item)
		testkit.Fails(t, err, c.want)
	}
}

func checkStaysData(t testkit.T, text string) {
	item := Item(jsonx.Quote(text))
	text = gjson.Parse(string(item)).Str
	got, err := Pattern{URL: "http://h/a/{item}/b?q={item}&r=1", JSON: gjson.Parse(`["{item}","<{item}>"]`)}.Fill(item)
	if err != nil {
		testkit.That(t, strings.Trim(text, ".") == "" || strings.Contains(text, redact.Mask), err.Error()+" is for a segment that is none")
		return
	}
	u, err := weburl.Parse(got.URL)
	testkit.Must(t, err)
	segments := strings.Split(u.EscapedPath(), "/")
	segment, err := url.PathUnescape(segments[2])
	testkit.Must(t, err)
	testkit.Equal(t, len(segments), 4)
	testkit.Equal(t, u.Query(), url.Values{"q": {text}, "r": {"1"}})
	testkit.Equal(t, []string{segment, got.JSON.Get("0").Str, got.JSON.Get("1").Str}, []string{text, text, "<" + text + ">"})
}

func TestAnyTextStaysOneValue(t *testing.T) {
	tricky := rapid.SliceOf(rapid.SampledFrom([]string{"/", "..", "?", "#", "&", "%2e", `"`, `\`, "{item}", "\n", " ", "é"}))
	testkit.Property(t, func(t *rapid.T) { checkStaysData(t, strings.Join(tricky.Draw(t, "parts"), "")) })
}

func FuzzFill(f *testing.F) {
	f.Add(`a/../b?c&d="#{item}`)
	f.Fuzz(func(t *testing.T, text string) { checkStaysData(t, text) })
}
