package present

import (
	"net/http"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/exchange/exchangetest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// present shows handler's response through a filter, with timeout for its arrival and its view.
func present(t *testing.T, handler http.HandlerFunc, timeout time.Duration, filter string) tool.Result {
	t.Helper()
	x := exchangetest.Begin(t, exchange.Terms{Timeout: timeout})
	reply, err := x.Send(exchangetest.Request(t, http.MethodGet, testkit.NewOrigin(t, handler).URL), exchange.Reading{})
	testkit.Must(t, err)
	return New().Show(x, reply, Wish{Query: view.Query{Selection: view.Selection{View: view.Auto, JQ: filter}, MaxBytes: view.DefaultBytes}})
}

func TestAStreamThatUsedUpTheTimeIsStillFiltered(t *testing.T) {
	result := present(t, testkit.Stall("application/x-ndjson", "{\"a\":1}\n{\"a\":"), time.Second, ".a + 1")
	testkit.Has(t, result.Content[0].Text, "the deadline", "\n\n2")
}

func TestTheTimeoutCoversTheViewAndTheResponseIsHeld(t *testing.T) {
	result := present(t, testkit.Reply(200, "application/json", "1"), time.Second, "until(false; .)")
	testkit.Equal(t, result.Failure, errclass.Timeout)
	testkit.Has(t, result.Content[0].Text, "200 OK", ", id=", "longer timeout")
}

func TestAFilterDoesNotHideAFailure(t *testing.T) {
	handler := testkit.Reply(200, "application/json", `{"data":null,"errors":[{"message":"Not signed in"}]}`)
	testkit.Has(t, present(t, handler, time.Minute, ".data[]?").Content[0].Text, `reports a failure: "errors":[{"message":"Not signed in"}]`)
	testkit.Lacks(t, present(t, handler, time.Minute, "").Content[0].Text, "reports a failure")
}

func TestAFilterThatNamesTheStatusIsForErrorsToo(t *testing.T) {
	text := present(t, testkit.Reply(404, "application/json", `{"why":"gone"}`), time.Minute, "$status + 1").Content[0].Text
	testkit.Has(t, text, `the body says: {"why":"gone"}`, "\n\n405")
}
