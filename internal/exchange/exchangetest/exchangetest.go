// Package exchangetest gives the tests of a loop an exchange that reaches loopback.
package exchangetest

import (
	"cmp"
	"net/http"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/worker/workertest"
)

// Begin returns an exchange that lasts as long as the test, or as its timeout if terms has one.
func Begin(t *testing.T, terms exchange.Terms, apis ...fetch.APIAccess) *exchange.Exchange {
	client := fetch.NewClient(fetch.Config{Rules: policy.Rules{AllowPrivate: true}, APIs: apis})
	t.Cleanup(client.Close)
	service := &exchange.Service{Client: client, Workers: workertest.Pool(t), Memory: memory.NewBudget(memory.DefaultSize)}
	terms.Timeout = cmp.Or(terms.Timeout, time.Minute)
	return service.Begin(t.Context(), terms)
}

// Request returns a request with no body, which follows redirects.
func Request(t *testing.T, method, url string) *fetch.Request {
	u, err := weburl.Parse(url)
	testkit.Must(t, err)
	return &fetch.Request{Method: method, URL: u, Header: http.Header{}, FollowRedirects: true}
}
