package exchange

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// asked returns an exchange that must ask about every request to origin, and the questions that it has put.
func asked(t *testing.T, origin *testkit.Origin, timeout, thinking time.Duration) (*Exchange, *[]string) {
	route, err := policy.ParseRoute("* /**")
	testkit.Must(t, err)
	var questions []string
	ask := func(_ context.Context, question string) (bool, error) {
		questions = append(questions, question)
		time.Sleep(thinking)
		return true, nil
	}
	api := policy.APIRules{Name: "shop", BaseURL: request(t, http.MethodGet, origin.URL).URL, Ask: []policy.Route{route}}
	return begin(t, Terms{Timeout: timeout, Ask: ask}, fetch.APIAccess{APIRules: api}), &questions
}

func TestAnAgreementCoversTheRepeatsOfAReadAndOneWrite(t *testing.T) {
	for method, want := range map[string]int{http.MethodGet: 1, http.MethodDelete: 2} {
		origin := testkit.NewOrigin(t, testkit.OK)
		x, questions := asked(t, origin, 0, 0)
		for range 2 {
			_, err := x.Send(request(t, method, origin.URL), Reading{})
			testkit.Must(t, err)
		}
		testkit.Equal(t, len(*questions), want)
	}
}

func TestOnlyWhatWasShownIsSentUnasked(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	x, questions := asked(t, origin, 0, 0)
	shown, other := request(t, http.MethodPut, origin.URL), request(t, http.MethodPut, origin.URL)
	shown.Body, other.Body = fetch.StringBody("one"), fetch.StringBody("two")
	testkit.Must(t, x.Clear(Proposal{Request: shown, Effect: ".n: 1 → 2"}))
	for _, req := range []*fetch.Request{other, shown} {
		_, err := x.Send(req, Reading{})
		testkit.Must(t, err)
	}
	start := "May fetchmcp send this request to the API shop?\n\nPUT " + origin.URL + "/\n  "
	testkit.Equal(t, *questions, []string{start + ".n: 1 → 2", start + "two"})
}

func TestThinkingDoesNotCountAgainstTheTimeout(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	x, _ := asked(t, origin, time.Second, 1500*time.Millisecond)
	_, err := x.Send(request(t, http.MethodDelete, origin.URL), Reading{})
	testkit.Must(t, err)
}
