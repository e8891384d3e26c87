package poll

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, jq.Job.Handler(), convert.Job.Handler()) }

// until returns the last answer with its remarks, or the error with the call's notes.
func until(t *testing.T, method, url, condition string, timeout time.Duration) string {
	x := exchangetest.Begin(t, exchange.Terms{Timeout: timeout})
	look := func(req *fetch.Request) (*exchange.Reply, error) { return x.Send(req, exchange.Reading{}) }
	req, c := exchangetest.Request(t, method, url), Condition{Filter: condition}
	run := Until
	if method != http.MethodGet {
		run = func(x *exchange.Exchange, write *fetch.Request, c Condition, look Look) (*exchange.Reply, error) {
			answer, err := look(write)
			testkit.Must(t, err)
			return After(x, write, answer, c, look), nil
		}
	}
	reply, err := run(x, req, c, look)
	if err != nil {
		return strings.Join(append(x.Notes(), err.Error()), " ")
	}
	text, _ := reply.Body.Text()
	testkit.Equal(t, reply.Partial, strings.Contains(strings.Join(reply.Remarks, " "), "INCOMPLETE"))
	return strings.Join(append([]string{text}, reply.Remarks...), " ")
}

var (
	running = testkit.JSON(`{"state":"running"}`)
	done    = testkit.JSON(`{"state":"done"}`)
)

const isOver = `.state != "running"`

func TestReads(t *testing.T) {
	for name, c := range map[string]struct {
		answers   []http.HandlerFunc
		condition string
		want      string
		looks     int
	}{
		"at once":             {[]http.HandlerFunc{done}, isOver, `{"state":"done"} until held at look 1.`, 1},
		"later":               {[]http.HandlerFunc{running, running, done}, isOver, "held at look 3", 3},
		"an error's body":     {[]http.HandlerFunc{testkit.Reply(404, "application/json", "{}"), testkit.Reply(503, "text/html", "<p>"), done}, isOver, `"done"`, 3},
		"a broken connection": {[]http.HandlerFunc{testkit.Raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"), done}, isOver, `"done"`, 2},
		"only the status":     {[]http.HandlerFunc{testkit.Reply(502, "", ""), testkit.Reply(200, "text/html", "<p>up")}, "$status == 200", "<p>up until held", 2},
		"until it is gone":    {[]http.HandlerFunc{running, testkit.Reply(410, "", "gone")}, "$status == 410", "gone until held", 2},
		"every result":        {[]http.HandlerFunc{testkit.JSON("[true,false]"), testkit.JSON("[]"), testkit.JSON("[true,1]")}, ".[]", "[true,1] until held", 3},
		"a 401":               {[]http.HandlerFunc{testkit.Reply(401, "", "who?")}, isOver, "who? INCOMPLETE", 1},
		"a 403":               {[]http.HandlerFunc{testkit.Reply(403, "", "", "Retry-After", "0")}, isOver, "403 Forbidden, which waiting does not mend", 1},
		"a long wait":         {[]http.HandlerFunc{testkit.JSON(`{}`, "Retry-After", "3600")}, ".done", "asks for a wait of 1h0m0s", 1},
		"a mistaken filter":   {[]http.HandlerFunc{running}, ".state.name", "cannot be applied to this answer. until: jq failed", 1},
		"a mistaken key":      {[]http.HandlerFunc{running}, `.status != "running"`, "held at look 1. until: ", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			origin := testkit.NewOrigin(t, testkit.InTurn(c.answers...))
			testkit.Has(t, until(t, http.MethodGet, origin.URL, c.condition, 0), c.want)
			testkit.Equal(t, len(origin.Seen()), c.looks)
		})
	}
}

func TestNoRedirectMakesAWriteOfALook(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.Reply(307, "", "", "Location", "/?_method=DELETE"))
	testkit.Has(t, until(t, http.MethodGet, origin.URL, isOver, 0), "INCOMPLETE", "DESTINATION_BLOCKED")
	testkit.Equal(t, origin.Requests(), []string{"GET /"})
}

func TestRunningOutOfTime(t *testing.T) {
	t.Parallel()
	testkit.Has(t, until(t, http.MethodGet, testkit.NewOrigin(t, running).URL, isOver, 2*time.Second), `"running"} INCOMPLETE`, "the timeout passed")
	testkit.Has(t, until(t, http.MethodGet, "http://127.0.0.1:"+testkit.FreePort(t), isOver, time.Second), "INCOMPLETE", "the timeout passed", "CONNECT_ERROR")
}

func TestAWriteIsSentOnce(t *testing.T) {
	accepted := func(header ...string) http.HandlerFunc {
		return testkit.Reply(202, "application/json", "{}", header...)
	}
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   string
		then   string
	}{
		"Location":           {accepted("Location", "/job"), `"done"} The POST was sent once, and gave 202.`, " GET /job GET /job"},
		"Operation-Location": {accepted("Location", "/thing", "Operation-Location", "job"), "until held", " GET /job GET /job"},
		"a 303":              {testkit.Reply(303, "", "", "Location", "/job"), "until held", " GET /job GET /job"},
		"a long wait":        {accepted("Location", "/job", "Retry-After", "3600"), "asks for a wait", ""},
		"a 303 to a 404":     {testkit.Reply(303, "", "", "Location", "/late"), "until held", " GET /late GET /late"},
		"neither":            {accepted(), "INCOMPLETE", ""},
		"already done":       {done, `{"state":"done"}`, ""},
		"a failure":          {testkit.Reply(503, "", "", "Retry-After", "0"), "INCOMPLETE: the write failed", ""},
		"a hidden write":     {accepted("Location", "/job?_method=DELETE"), "Do not send the write again", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testkit.Site{"/": c.answer, "/job": testkit.InTurn(running, done), "/late": testkit.InTurn(http.NotFound, done)}
			origin := testkit.NewOrigin(t, site.ServeHTTP)
			testkit.Has(t, until(t, http.MethodPost, origin.URL, isOver, 0), c.want)
			testkit.Equal(t, strings.Join(origin.Requests(), " "), "POST /"+c.then)
		})
	}
}
