package edit

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m, jq.Job.Handler()) }

// run edits /d, and returns the reply's remarks or the error.
func run(t *testing.T, site testkit.Site, filter string) (string, *testkit.Origin) {
	x, origin := exchangetest.Begin(t, exchange.Terms{}), testkit.NewOrigin(t, site.ServeHTTP)
	change, err := Prepare(x, exchangetest.Request(t, http.MethodPut, origin.URL+"/d"), Order{Filter: filter})
	if err != nil {
		return err.Error(), origin
	}
	reply, err := change.Send(x)
	testkit.Must(t, err)
	return strings.Join(reply.Remarks, " "), origin
}

func TestTheWriteIsBoundToTheVersionThatWasRead(t *testing.T) {
	for tag, want := range map[string]string{`"v1"`: `"v1"`, `W/"v1"`: ""} {
		document := testkit.Reply(200, "application/vnd.api+json", `{"z":1e2,"n":1,"id":9007199254740993}`, "ETag", tag)
		said, origin := run(t, testkit.Site{"/d": document}, ".n += 1")
		put := origin.Last(t)
		testkit.Equal(t, []string{said, put.Method, put.Header.Get("If-Match"), put.Header.Get("Content-Type"), put.Body},
			[]string{"Changed: .n", "PUT", want, "application/vnd.api+json", `{"z":1e2,"n":2,"id":9007199254740993}`})
	}
}

func TestAConflictIsNotRetried(t *testing.T) {
	said, origin := run(t, testkit.Site{"GET /d": testkit.JSON(`{"n":1}`, "ETag", `"1"`), "PUT /d": testkit.Reply(412, "", "")}, ".n = 2")
	testkit.Has(t, said, "Nothing was changed")
	testkit.Equal(t, origin.Requests(), []string{"GET /d", "PUT /d"})
}

func TestADocumentThatMovedIsWrittenInItsNewPlace(t *testing.T) {
	_, origin := run(t, testkit.Site{"/d": testkit.Reply(301, "", "", "Location", "/d/"), "/d/": testkit.JSON(`{}`)}, ".n = 2")
	testkit.Equal(t, origin.Requests(), []string{"GET /d", "GET /d/", "PUT /d/"})
}

func TestNothingIsWritten(t *testing.T) {
	document := testkit.JSON(`{"n":1,"l":[1,2]}`)
	for want, c := range map[string]struct {
		answer http.HandlerFunc
		filter string
	}{
		"404 Not Found: gone":  {testkit.Reply(404, "", "gone"), ".n = 2"},
		"without the whole":    {testkit.Reply(206, "application/json", "{}"), ".n = 2"},
		"PROTOCOL_ERROR":       {testkit.Raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}"), ".n = 2"},
		"not one JSON value":   {testkit.Reply(200, "text/plain", "Log in"), ".n = 2"},
		"not valid text":       {testkit.Reply(200, "application/json; charset=utf-8", "{\"s\":\"\xff\"}"), ".n = 2"},
		"may be another":       {testkit.Reply(302, "", "", "Location", "/login"), ".n = 2"},
		"has a next page":      {testkit.JSON(`[1]`, "Link", "</d?page=2>; rel=next"), ". + [2]"},
		"gave null":            {document, ".missing"},
		"gave 0 values":        {document, "empty"},
		"gave 2 values":        {document, ".n = (2, 3)"},
		"the filter gave true": {document, ".n == 1"},
		"jq failed":            {document, ".n.a = 1"},
		"the key m, which":     {document, ".n = .m"},
		"report of a failure":  {testkit.JSON(`{"ok":false,"error":"not_authed"}`), ".n = 2"},
		"changes nothing":      {document, ".n = 1"},
	} {
		t.Run(want, func(t *testing.T) {
			said, origin := run(t, testkit.Site{"/d": c.answer, "/login": testkit.JSON(`{}`)}, c.filter)
			testkit.Has(t, strings.ToLower(said), strings.ToLower(want), "nothing was written")
			testkit.Lacks(t, strings.Join(origin.Requests(), " "), "PUT")
		})
	}
}

func TestADocumentMayLackAKeyOrTellOfAnError(t *testing.T) {
	for document, filter := range map[string]string{
		`{"n":1}`:                        ".n = (.m // 2)",
		`{"n":2}`:                        ".m = .m + 1",
		`{"id":7,"error":"Out of disk"}`: ".error = null",
	} {
		said, _ := run(t, testkit.Site{"GET /d": testkit.JSON(document), "PUT /d": testkit.OK}, filter)
		testkit.Has(t, said, "Changed: ")
	}
}

func TestAChangeIsClaimedOnlyIfTheAnswerConfirmsIt(t *testing.T) {
	for _, answer := range []http.HandlerFunc{
		testkit.Reply(202, "", ""), testkit.Reply(303, "", "", "Location", "/login"), testkit.JSON(`{"ok":false}`),
	} {
		said, _ := run(t, testkit.Site{"GET /d": testkit.JSON(`{"n":1}`), "PUT /d": answer, "/login": testkit.OK}, ".n = 2")
		testkit.Equal(t, said, "The answer does not confirm the write, which was to change: .n")
	}
}
