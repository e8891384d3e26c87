package pager

import (
	"cmp"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, jq.Job.Handler()) }

// A site answers by request target.
type site map[string]http.HandlerFunc

func page(body string, header ...string) http.HandlerFunc {
	return testkit.Reply(200, "application/json", body, header...)
}

func linking(body, next string) http.HandlerFunc { return page(body, "Link", "<"+next+">; rel=next") }

// inTurn answers with each handler once, and then with the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(calls.Add(1)), len(handlers))-1](w, r) }
}

type trial struct {
	site    site
	options Options
	// body makes the request a POST.
	body     string
	timeout  time.Duration
	progress func(string)
}

// run returns the joined pages with their remarks, and what the site was sent.
func (c trial) run(t *testing.T) (string, []testkit.Seen) {
	t.Helper()
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		if handler := c.site[r.RequestURI]; handler != nil {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
	client, workers := fetch.NewClient(fetch.Config{}), workertest.Pool(t)
	t.Cleanup(client.Close)
	start, err := weburl.Parse(origin.URL + "/1")
	testkit.Must(t, err)
	req := &fetch.Request{Method: http.MethodGet, URL: start, Header: http.Header{}, FollowRedirects: true, Exempt: []weburl.Origin{weburl.OriginOf(start)}}
	if c.body != "" {
		req.Method, req.Body, req.Header = http.MethodPost, fetch.StringBody(c.body), http.Header{"Content-Type": {"application/json"}}
	}
	c.options.MaxPages = cmp.Or(c.options.MaxPages, 10)
	c.options.Resume = func(req *fetch.Request) string { return req.URL.RequestURI() + BodyOf(req) }
	service := &exchange.Service{Client: client, Workers: workers, Memory: memory.NewBudget(memory.DefaultSize)}
	x := service.Begin(t.Context(), exchange.Terms{Timeout: cmp.Or(c.timeout, time.Minute), Progress: c.progress})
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
		"a short wait": {trial{site: site{"/1": inTurn(busy("0"), first), "/2": inTurn(busy("1"), page("[2]"))}}, "[1,2] Read 2"},
		"a long wait":  {trial{site: site{"/1": first, "/2": busy("3600")}}, stopped + "the next one gave 429 Too Many Requests, Retry-After: 3600. To go on: /2"},
		"endless wait": {trial{site: site{"/1": first, "/2": busy("0")}}, stopped + "the next one gave 429"},
		"the timeout":  {trial{site: site{"/1": first, "/2": testkit.Stall("application/json", "[")}, timeout: 2 * time.Second}, stopped + "the timeout passed. To go on: /2"},
		"the limit":    {trial{site: site{"/1": first, "/2": page(`["` + strings.Repeat("x", exchange.MaxBody) + `"]`)}}, stopped + "the next one would pass the limit of 32 MiB"},
		"a POST":       {trial{site: site{"/1": first}, body: "{}"}, stopped + "there is a next page, but a POST is repeated only when next says how."},
		"a cursor":     {trial{site: site{"/1": page(`{"has_more":true}`)}}, `INCOMPLETE: stopped after 1 page(s), because the body has "has_more":true`},
		"a late error": {trial{site: site{"/1": page(`{"a":[1],"next":"/2"}`), "/2": page(`{"ok":false}`)}}, `reports a failure: "ok":false. To go on: /2`},
		"a web page":   {trial{site: site{"/1": testkit.Reply(200, "text/html", "<p>a")}}, "Only one page was read"},
		"next merges": {
			trial{site: site{"/1": page(`{"a":[1],"c":"x&y"}`), "/1?at=x%26y": page(`{"a":[2],"c":0}`), "/1?at=0": page(`{"a":[3],"c":""}`)}, options: Options{Next: "{at: .c}"}},
			`{"a":[1,2,3],"c":""} Read 3`,
		},
		"next links":  {trial{site: site{"/1": page(`["/2"]`), "/2": page("[]")}, options: Options{Next: ".[0]"}}, `["/2"] Read 2`},
		"next fails":  {trial{site: site{"/1": page("[1]")}, options: Options{Next: ".a"}}, stopped + "next failed: "},
		"next is odd": {trial{site: site{"/1": page("[1]")}, options: Options{Next: `"abc"`}}, stopped + `next gave "abc", and must give a URL`},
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
		site:    site{"/1": inTurn(page(`{"end":"c1"}`, "Set-Cookie", "node=7"), page(`{"end":null}`))},
		body:    `{"id":9007199254740993,"variables":{"after":null,"first":1}}`,
		options: Options{Next: "{variables: {after: .end}}"},
	}.run(t)
	testkit.Equal(t, len(seen), 2)
	testkit.Equal(t, seen[1].Body, `{"id":9007199254740993,"variables":{"after":"c1","first":1}}`)
	testkit.Equal(t, seen[1].Header.Get("Cookie"), "node=7")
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
