package batch

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, jq.Job.Handler(), convert.Job.Handler()) }

type trial struct {
	handler            http.HandlerFunc
	method, path, each string
	filter             string
	// from, if not empty, is the path of the data that each reads.
	from  string
	terms exchange.Terms
	// deny and ask are rules of the API at the origin.
	deny, ask string
}

func routes(t *testing.T, rule string) []policy.Route {
	if rule == "" {
		return nil
	}
	route, err := policy.ParseRoute(rule)
	testkit.Must(t, err)
	return []policy.Route{route}
}

// run returns the remarks and the lines, or the error, and the requests that the origin got.
func (c trial) run(t *testing.T) (said string, requests []string) {
	origin := testkit.NewOrigin(t, c.handler)
	base, err := weburl.Parse(origin.URL)
	testkit.Must(t, err)
	x := exchangetest.Begin(t, c.terms, fetch.APIAccess{APIRules: policy.APIRules{Name: "shop", BaseURL: base, Deny: routes(t, c.deny), Ask: routes(t, c.ask)}})
	source := &exchange.Reply{}
	if c.from == "" {
		x.Load(source, []byte("null"), "application/json")
	} else {
		source, err = x.Send(exchangetest.Request(t, http.MethodGet, origin.URL+c.from), exchange.Reading{})
		testkit.Must(t, err)
	}
	list, err := ListOf(x, c.each, source)
	if err != nil {
		return err.Error(), origin.Requests()
	}
	reply, err := Run(x, Plan{
		List: list, Pattern: Pattern{URL: origin.URL + cmp.Or(c.path, "/{item}")}, Selection: view.Selection{View: view.Auto, JQ: c.filter},
		Build: func(_ Item, p Pattern) (Task, error) {
			req := exchangetest.Request(t, cmp.Or(c.method, http.MethodGet), p.URL)
			return Task{exchange.Proposal{Request: req}, func() (*exchange.Reply, error) { return x.Send(req, exchange.Reading{}) }}, nil
		},
	})
	if err != nil {
		return err.Error(), origin.Requests()
	}
	lines, _ := reply.Body.Text()
	return strings.Join(append(reply.Remarks, lines), "\n"), origin.Requests()
}

func TestEachItemHasItsLine(t *testing.T) {
	site := testkit.Site{
		"/1": testkit.JSON(`{"l":["a"]}`), "/2": testkit.JSON(`{"l":[1.50,2]}`), "/3": testkit.JSON(`{"l":[]}`),
		"/4": testkit.Reply(404, "application/json", `{"why":"gone"}`), "/5": testkit.JSON(`{"l":7}`),
	}
	said, _ := trial{handler: site.ServeHTTP, each: "range(1;6)", filter: ".l[]"}.run(t)
	testkit.Has(t, said, "INCOMPLETE. Failed: 4, 5.\n", `{"item":1,"status":200,"result":"a"}
{"item":2,"status":200,"result":[1.50,2]}
{"item":3,"status":200,"notes":["The jq filter gave no results."]}
{"item":4,"status":404,"error":{"why":"gone"}}
{"item":5,"status":200,"error":"INVALID_PARAMETER: jq failed`, `"body":{"l":7}}`)
}

func TestAFilterSeesTheStatusTheHeadersAndTheItem(t *testing.T) {
	said, _ := trial{handler: testkit.Reply(201, "", "", "ETag", "7"), each: `["a"]`, filter: "[$status, $headers.etag, $item]"}.run(t)
	testkit.Equal(t, said, `{"item":"a","status":201,"result":[201,"7","a"]}`+"\n")
}

func TestReadsGoSeveralAtOnce(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(readsAtOnce)
	together := func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		testkit.OK(w, r)
	}
	said, _ := trial{handler: together, each: "[range(8)]"}.run(t)
	testkit.Equal(t, strings.Count(said, `"result":"ok"`), readsAtOnce)
}

func TestWritesStopAtTheFirstFailure(t *testing.T) {
	for name, c := range map[string]struct {
		second  http.HandlerFunc
		timeout time.Duration
		want    string
	}{
		"a status":            {testkit.Reply(429, "", "slow", "Retry-After", "0"), 0, `Failed: 2. Not sent: 3.`},
		"a body that fails":   {testkit.JSON(`{"ok":false}`), 0, `reports a failure or no outcome: 2. Not sent: 3.`},
		"a redirect to a 404": {testkit.Reply(303, "", "", "Location", "/gone"), 0, `may have been done, but the answer reports a failure or no outcome: 2.`},
		"no answer":           {testkit.Reset, 0, "unknown whether this write arrived: 2. Not sent: 3."},
		"the timeout":         {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, 2 * time.Second, `{"item":2,"arrived":"unknown","error":"TIMEOUT`},
	} {
		t.Run(name, func(t *testing.T) {
			site := testkit.Site{"/1": testkit.OK, "/2": c.second}
			said, requests := trial{handler: site.ServeHTTP, method: http.MethodDelete, each: "[1,2,3]", terms: exchange.Terms{Timeout: c.timeout}}.run(t)
			testkit.Has(t, said, "INCOMPLETE", "Done, and not to be sent again: 1.", c.want, `{"item":3,"sent":false}`)
			writes := slices.DeleteFunc(requests, func(request string) bool { return request == "GET /gone" })
			testkit.Equal(t, writes, []string{"DELETE /1", "DELETE /2"})
		})
	}
}

func TestNothingIsSent(t *testing.T) {
	for want, c := range map[string]trial{
		"the same for every item": {each: "[1]", path: "/all"},
		"written twice":           {each: "[1,2,1]"},
		"that of the item 1":      {each: "[1,2]", path: "/all#{item}"},
		"each gave null":          {each: ".missing"},
		"no {item.id}":            {each: `[{"id":1},{}]`, path: "/{item.id}"},
		`the item "b": DELETE /b`: {each: `["a","b"]`, deny: "DELETE /b"},
		"limit of 1000":           {each: "range(1e12)"},
		"no items":                {each: "empty"},
		"each: jq failed":         {each: ".[]"},
		"DESTINATION_BLOCKED":     {each: "[1,2]", ask: "DELETE /2"},
	} {
		t.Run(want, func(t *testing.T) {
			c.handler, c.method = testkit.OK, http.MethodDelete
			said, requests := c.run(t)
			testkit.Has(t, said, want)
			testkit.Equal(t, len(requests), 0)
		})
	}
}

func TestItemsThatAreInDoubtAreReadButNotWritten(t *testing.T) {
	site := testkit.Site{
		"/list":   testkit.JSON(`[{"id":1,"state":"keep","age":"9"}]`),
		"/failed": testkit.JSON(`{"errors":[{"id":1}],"ids":[1]}`),
		"/1":      testkit.OK,
	}
	for _, c := range []struct{ from, each, refusal string }{
		{"/list", `.[] | select(.status != "keep") | .id`, "The keys at .[] are: age, id, state"},
		{"/list", `.[] | select(.age > 30) | .id`, "use tonumber"},
		{"/failed", `.ids`, "reports a failure"},
		{"/list", `.[] | select((.status // null) != "keep") | .id`, ""},
		{"/failed", `.errors[].id`, ""},
	} {
		job := trial{handler: site.ServeHTTP, from: c.from, each: c.each}
		_, requests := job.run(t)
		testkit.Equal(t, requests, []string{"GET " + c.from, "GET /1"})

		job.method = http.MethodDelete
		said, requests := job.run(t)
		if c.refusal == "" {
			testkit.Equal(t, requests, []string{"GET " + c.from, "DELETE /1"})
		} else {
			testkit.Has(t, said, "Nothing was sent", c.refusal)
			testkit.Equal(t, requests, []string{"GET " + c.from})
		}
	}
}

func TestThePersonIsAskedOnceBeforeTheFirstRequest(t *testing.T) {
	for _, agrees := range []bool{true, false} {
		var questions []string
		ask := func(_ context.Context, question string) (bool, error) {
			questions = append(questions, question)
			return agrees, nil
		}
		_, requests := trial{handler: testkit.OK, method: http.MethodDelete, each: `["a","b"]`, ask: "DELETE /**", terms: exchange.Terms{Ask: ask}}.run(t)
		testkit.Equal(t, len(questions), 1)
		testkit.Has(t, questions[0], "these 2 requests to the API shop", `Item "a": DELETE http://`, `Item "b": DELETE`)
		testkit.Equal(t, slices.Equal(requests, []string{"DELETE /a", "DELETE /b"}), agrees)
		testkit.Equal(t, len(requests) == 0, !agrees)
	}
}

func TestProgressReportsEachItem(t *testing.T) {
	var reports []string
	terms := exchange.Terms{Progress: func(message string) { reports = append(reports, message) }}
	trial{handler: testkit.OK, method: http.MethodPut, each: "[1,2]", terms: terms}.run(t)
	testkit.Equal(t, reports, []string{"Item 1 of 2", "Item 2 of 2"})
}

func TestALineSaysWhereItWasRedirected(t *testing.T) {
	site := testkit.Site{"/1": testkit.OK, "/2": testkit.Reply(302, "", "", "Location", "/login"), "/login": testkit.OK}
	said, _ := trial{handler: site.ServeHTTP, method: http.MethodPost, each: "[1,2]"}.run(t)
	testkit.Has(t, said, `{"item":1,"status":200,"result":"ok"}`, `{"item":2,"status":200,"result":"ok","notes":["Redirected to GET http`, `/login"]}`)
}
