package pager

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, jq.Job.Handler(), convert.Job.Handler()) }

type site = testkit.Site

func page(body string, header ...string) http.HandlerFunc {
	return testkit.Reply(200, "application/json", body, header...)
}

func linking(body, next string) http.HandlerFunc { return page(body, "Link", "<"+next+">; rel=next") }

type trial struct {
	site    site
	options Options
	// body makes the request a POST.
	body string
	// isGraphQL makes the site an API of that kind.
	isGraphQL bool
	timeout   time.Duration
	progress  func(string)
}

// run returns the joined pages with their remarks, and what the site was sent.
func (c trial) run(t *testing.T) (string, []testkit.Seen) {
	t.Helper()
	origin := testkit.NewOrigin(t, c.site.ServeHTTP)
	req := exchangetest.Request(t, http.MethodGet, origin.URL+"/1")
	if c.body != "" {
		req.Method, req.Body = http.MethodPost, fetch.StringBody(c.body)
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if c.body[0] == '{' {
			req.Header.Set("Content-Type", "application/json")
		}
	}
	var apis []fetch.APIAccess
	if c.isGraphQL {
		apis = []fetch.APIAccess{{APIRules: policy.APIRules{Name: "shop", BaseURL: req.URL, GraphQL: true}}}
	}
	c.options.MaxPages = cmp.Or(c.options.MaxPages, 10)
	c.options.GoOn = func(r Resumption) string {
		return strings.TrimSpace(r.Request.URL.RequestURI() + BodyOf(r.Request) + " " + r.Next)
	}
	x := exchangetest.Begin(t, exchange.Terms{Timeout: c.timeout, Progress: c.progress}, apis...)
	reply, err := Read(x, req, c.options, exchange.Reading{})
	testkit.Must(t, err)
	text, _ := reply.Body.Text()
	return strings.TrimSpace(text + " " + strings.Join(reply.Remarks, " ")), origin.Seen()
}

func TestWalks(t *testing.T) {
	const stopped = "[1] INCOMPLETE: stopped after 1 page(s), because "
	first := linking("[1]", "/2")
	busy := func(wait string) http.HandlerFunc { return testkit.Reply(429, "", "", "Retry-After", wait) }
	for name, c := range map[string]struct {
		trial
		want string
	}{
		"to the end":   {trial{site: site{"/1": first, "/2": linking("[]", "3"), "/3": page("[3]")}}, "[1,3] Read 3 page(s), and found no more."},
		"one page":     {trial{site: site{"/1": first}, options: Options{MaxPages: 1}}, "[1] There is a next page: max_pages reads the pages as one."},
		"max_pages":    {trial{site: site{"/1": first, "/2": linking("[2]", "/3")}, options: Options{MaxPages: 2}}, "[1,2] INCOMPLETE: stopped after 2 page(s), because max_pages was reached. To go on: /3"},
		"a failure":    {trial{site: site{"/1": first, "/2": testkit.Reply(500, "", "boom")}}, stopped + "the next one gave 500 Internal Server Error: boom. To go on: /2"},
		"a loop":       {trial{site: site{"/1": linking("[1]", "/1")}}, stopped + "the next page is one that was read already, which is a loop."},
		"a repeat":     {trial{site: site{"/1": first, "/2": first}}, stopped + "the next page repeats one"},
		"not JSON":     {trial{site: site{"/1": first, "/2": testkit.Reply(200, "text/html", "<p>Log in")}}, stopped + "the next one is not an array as the first is: <p>Log in. To go on: /2"},
		"elsewhere":    {trial{site: site{"/1": linking("[1]", "http://127.0.0.1:1/")}}, stopped + "the next page is on another origin"},
		"sent away":    {trial{site: site{"/1": first, "/2": testkit.Reply(302, "", "", "Location", "http://127.0.0.1:1/")}}, stopped + "the next page is on another origin"},
		"redirected":   {trial{site: site{"/1": first, "/2": testkit.Reply(301, "", "", "Location", "/b/2"), "/b/2": linking("[2]", "3"), "/b/3": page("[3]")}}, "[1,2,3] Read 3"},
		"a short wait": {trial{site: site{"/1": testkit.InTurn(busy("0"), first), "/2": testkit.InTurn(busy("1"), page("[2]"))}}, "[1,2] Read 2"},
		"a long wait":  {trial{site: site{"/1": first, "/2": busy("3600")}}, stopped + "the next one gave 429 Too Many Requests, Retry-After: 3600. To go on: /2"},
		"endless wait": {trial{site: site{"/1": first, "/2": busy("0")}}, stopped + "the next one gave 429"},
		"the timeout":  {trial{site: site{"/1": first, "/2": testkit.Stall("application/json", "[")}, timeout: 2 * time.Second}, stopped + "the timeout passed. To go on: /2"},
		"the limit":    {trial{site: site{"/1": first, "/2": page(`["` + strings.Repeat("x", exchange.MaxBody) + `"]`)}}, stopped + "the next one would pass the limit of 32 MiB"},
		"a POST":       {trial{site: site{"/1": first}, body: "{}"}, stopped + "there is a next page, but its request is a write, which is sent only when next says how."},
		"a mutation":   {trial{site: site{"/1": page("[1]")}, body: `{"query":"mutation { pay }"}`, options: Options{Next: "{variables: {a: 1}}"}}, stopped + "the request is a GraphQL mutation"},
		"a cursor":     {trial{site: site{"/1": page(`{"has_more":true}`)}}, `INCOMPLETE: stopped after 1 page(s), because the body has "has_more":true`},
		"a late error": {trial{site: site{"/1": page(`{"a":[1],"next":"/2"}`), "/2": page(`{"ok":false}`)}}, `reports a failure: "ok":false. To go on: /2`},
		"a web page":   {trial{site: site{"/1": testkit.Reply(200, "text/html", "<p>a")}}, "Only one page was read"},
		"next merges": {
			trial{site: site{"/1": page(`{"a":[1],"c":"x&y"}`), "/1?at=x%26y": page(`{"a":[2],"c":0}`), "/1?at=0": page(`{"a":[3],"c":""}`)}, options: Options{Next: "{at: .c}"}},
			`{"a":[1,2,3],"c":""} Read 3`,
		},
		"a count":     {trial{site: site{"/1": page("[1]", "X-Total-Count", "3")}}, stopped + "the headers have X-Total-Count: 3, and 1 item(s) were read. If the API names its argument so, try next: select("},
		"a hint":      {trial{site: site{"/1": page("[1]", "X-Total-Count", "3")}, options: Options{MaxPages: 1}}, "[1] More may follow: the headers have X-Total-Count: 3"},
		"forbidden":   {trial{site: site{"/1": first, "/2": testkit.InTurn(testkit.Reply(403, "", "", "Retry-After", "0"), page("[2]"))}}, "[1,2] Read 2"},
		"an override": {trial{site: site{"/1": linking("[1]", "/2?_method=DELETE")}}, stopped + "there is a next page, but its request is a write"},
		"a lost link": {trial{site: site{"/1": first}, options: Options{Next: "empty"}}, stopped + "next led no further, though the Link header names a next page. Without next,"},
		"next counts": {
			trial{site: site{"/1": page("[1]"), "/1?p=2": page("[2]")}, options: Options{MaxPages: 2, Next: "{p: ($page + 1)}"}},
			"To go on: /1?p=3 ($page + 2) as $page | {p: ($page + 1)}",
		},
		"next reads a header": {
			trial{site: site{"/1": page("[1]", "X-Cursor", "a"), "/1?c=a&limit=1": page("[2]")}, options: Options{Next: `{c: $headers["x-cursor"], limit: 1}`}},
			"[1,2] Read 2 page(s), and found no more.",
		},
		"trouble on the way": {
			trial{site: site{"/1": page(`{"a":[1],"warning":"slow","next":"/2"}`), "/2": page(`{"error":"shard 2","next":"/3"}`), "/3": page(`{"error":null,"warning":null}`)}},
			`INCOMPLETE: stopped after 3 page(s), because there is no next one, but page 2 says that it failed in part or in whole. ` +
				`Page 1 has a warning: "warning":"slow" Page 2 reports a failure: "error":"shard 2"`,
		},
		"XML": {
			trial{site: site{
				"/1":     testkit.Reply(200, "application/xml", `<R><IsTruncated>true</IsTruncated><C><K>a</K></C><C><K>b</K></C></R>`),
				"/1?m=b": testkit.Reply(200, "application/xml", `<R><IsTruncated>true</IsTruncated><C><K>c</K></C></R>`),
				"/1?m=c": testkit.Reply(200, "application/xml", `<R><IsTruncated>false</IsTruncated><C><K>d</K></C></R>`),
			}, options: Options{Next: `.R | select(.IsTruncated == "true") | {m: .C[-1].K}`}},
			`{"R":{"IsTruncated":"false","C":[{"K":"a"},{"K":"b"},{"K":"c"},{"K":"d"}]}} Read 3 page(s), and found no more.`,
		},
		"an error in XML": {trial{site: site{"/1": testkit.Reply(200, "text/xml", "<R><Errors><Error>No</Error></Errors></R>")}}, `Page 1 reports a failure: "Errors"`},
		"next links":      {trial{site: site{"/1": page(`["/2"]`), "/2": page("[]")}, options: Options{Next: ".[0]"}}, `["/2"] Read 2`},
		"next fails":      {trial{site: site{"/1": page("[1]")}, options: Options{Next: ".a"}}, stopped + "next failed: "},
		"next is odd":     {trial{site: site{"/1": page("[1]")}, options: Options{Next: `"abc"`}}, stopped + `next gave "abc", and must give a URL`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, _ := c.run(t)
			testkit.Has(t, got, c.want)
		})
	}
}

func TestACursorGoesIntoTheBodyWithItsCookie(t *testing.T) {
	_, seen := trial{
		site:    site{"/1": testkit.InTurn(page(`{"end":"c1"}`, "Set-Cookie", "node=7"), page(`{"end":null}`))},
		body:    `{"id":9007199254740993,"variables":{"after":null,"first":1}}`,
		options: Options{Next: "{variables: {after: .end}}"},
	}.run(t)
	testkit.Equal(t, len(seen), 2)
	testkit.Equal(t, seen[1].Body, `{"id":9007199254740993,"variables":{"after":"c1","first":1}}`)
	testkit.Equal(t, seen[1].Header.Get("Cookie"), "node=7")
}

func TestACursorGoesIntoAForm(t *testing.T) {
	_, seen := trial{
		site:    site{"/1": testkit.InTurn(page(`{"end":"c 1"}`), page(`{"end":""}`))},
		body:    "q=a%26b&cursor=",
		options: Options{Next: "{cursor: .end}"},
	}.run(t)
	testkit.Equal(t, len(seen), 2)
	testkit.Equal(t, seen[1].Body, "q=a%26b&cursor=c%201")
}

func TestAConnectionNeedsNoNext(t *testing.T) {
	const query = `{"query":"query($at: String) { teas(after: $at) { nodes { id } pageInfo { hasNextPage endCursor } } }"`
	connection := func(id, more string) http.HandlerFunc {
		return page(`{"data":{"teas":{"nodes":[{"id":` + id + `}],"pageInfo":{"hasNextPage":` + more + `,"endCursor":"c` + id + `"}}}}`)
	}
	got, seen := trial{site: site{"/1": testkit.InTurn(connection("1", "true"), connection("2", "false"))}, body: query + "}", isGraphQL: true}.run(t)
	testkit.Has(t, got, `[{"id":1},{"id":2}]`, "found no more.")
	testkit.Lacks(t, got, "differed")
	testkit.Equal(t, seen[1].Body, query+`,"variables":{"at":"c1"}}`)
}

func TestACountThatIsShownNeedsNoHint(t *testing.T) {
	const body = `{"total":3,"items":[1]}`
	for _, options := range []Options{{MaxPages: 1, ShownBytes: 1000}, {MaxPages: 1, Filter: "{total, items}"}} {
		got, _ := trial{site: site{"/1": page(body)}, options: options}.run(t)
		testkit.Equal(t, got, body)
	}
}

func TestAFullPageIsDoubtedOnlyWhereMoreWereWanted(t *testing.T) {
	const body = `{"limit":2,"items":[1,2]}`
	full := site{"/1": page(body)}
	got, _ := trial{site: full}.run(t)
	testkit.Has(t, got, "INCOMPLETE: stopped after 1 page(s), because the page is full")
	got, _ = trial{site: full, options: Options{MaxPages: 1}}.run(t)
	testkit.Equal(t, got, body)
	got, _ = trial{site: full, options: Options{Next: "{cursor: .cursor}"}}.run(t)
	testkit.Has(t, got, "found no more")
}

func TestEachPageIsReported(t *testing.T) {
	var reports []string
	trial{
		site:     site{"/1": linking("[1]", "/2"), "/2": page("[2]")},
		progress: func(message string) { reports = append(reports, message) },
	}.run(t)
	testkit.Equal(t, reports, []string{"Read page 1", "Read page 2"})
}

func TestCheck(t *testing.T) {
	testkit.Fails(t, Options{Next: ".["}.Check(http.MethodGet), "next: the filter does not compile")
	testkit.Fails(t, Options{Next: "."}.Check(http.MethodDelete), "not with DELETE")
}
