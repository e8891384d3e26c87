package exchange

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func newService(t *testing.T, apis ...fetch.APIAccess) *Service {
	client := fetch.NewClient(fetch.Config{Rules: policy.Rules{AllowPrivate: true}, APIs: apis})
	t.Cleanup(client.Close)
	return &Service{Client: client, Memory: memory.NewBudget(memory.DefaultSize)}
}

func begin(t *testing.T, terms Terms, apis ...fetch.APIAccess) *Exchange {
	terms.Timeout = cmp.Or(terms.Timeout, time.Minute)
	return newService(t, apis...).Begin(t.Context(), terms)
}

func request(t *testing.T, method, url string) *fetch.Request {
	u, err := weburl.Parse(url)
	testkit.Must(t, err)
	return &fetch.Request{Method: method, URL: u, Header: http.Header{}, FollowRedirects: true}
}

func TestRequestsAtOnceShareTheNotesAndTheRecord(t *testing.T) {
	origin, x := testkit.NewOrigin(t, testkit.OK), begin(t, Terms{})
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() {
			if _, err := x.Send(request(t, http.MethodGet, origin.URL), Reading{}); err != nil {
				t.Error(err)
			}
			x.Note("Once.")
		})
	}
	senders.Wait()
	testkit.Equal(t, x.Notes(), []string{"Once."})
	testkit.Equal(t, x.Record(), Record{Method: http.MethodGet, Host: "127.0.0.1", Status: 200, Bytes: 16})
}

func TestTheTermsHoldForEveryRequest(t *testing.T) {
	for want, terms := range map[string]Terms{
		"use fetch":      {OnlyReads: true, Twin: "fetch"},
		"not understood": {Doubt: errors.New("not understood")},
	} {
		origin, x := testkit.NewOrigin(t, testkit.OK), begin(t, terms)
		_, err := x.Send(request(t, http.MethodGet, origin.URL), Reading{})
		testkit.Must(t, err)
		for _, write := range []*fetch.Request{request(t, http.MethodPut, origin.URL), request(t, http.MethodGet, origin.URL+"?_method=DELETE")} {
			_, err = x.Send(write, Reading{})
			testkit.Fails(t, err, want)
		}
		testkit.Equal(t, len(origin.Seen()), 1)
	}
}

func TestAWriteThatBreaksOffSaysThatItMayHaveArrived(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		mayHaveArrived: testkit.Reset,
		mayHaveArrived + " Its answer began with 201 Created.": testkit.Raw("HTTP/1.1 201 Created\r\nContent-Length: 9\r\n\r\n{"),
	} {
		origin, x := testkit.NewOrigin(t, handler), begin(t, Terms{})
		_, err := x.Send(request(t, http.MethodGet, origin.URL), Reading{})
		testkit.Fails(t, err)
		testkit.Equal(t, len(x.Notes()), 0)
		_, err = x.Send(request(t, http.MethodPost, origin.URL), Reading{})
		testkit.Fails(t, err)
		testkit.Equal(t, x.Notes(), []string{want})
	}
}

func TestPatience(t *testing.T) {
	for name, c := range map[string]struct {
		patience Patience
		refusal  http.HandlerFunc
		status   int
	}{
		"none":            {Impatient, testkit.Reply(429, "", "", "Retry-After", "0"), 429},
		"a 429":           {WhenAsked, testkit.Reply(429, "", "", "Retry-After", "0"), 200},
		"a 403 that asks": {WhenAsked, testkit.Reply(403, "", "", "Retry-After", "0"), 200},
		"a plain 403":     {WhenBusy, testkit.Reply(403, "", ""), 403},
		"too long":        {WhenBusy, testkit.Reply(429, "", "", "Retry-After", "3600"), 429},
		"not asked":       {WhenAsked, testkit.Reply(429, "", ""), 429},
		"only busy":       {WhenBusy, testkit.Reply(429, "", ""), 200},
	} {
		t.Run(name, func(t *testing.T) {
			origin := testkit.NewOrigin(t, testkit.InTurn(c.refusal, testkit.OK))
			reply, err := begin(t, Terms{}).Send(request(t, http.MethodGet, origin.URL), Reading{Patience: c.patience})
			testkit.Must(t, err)
			testkit.Equal(t, reply.Status, c.status)
		})
	}
}

func TestAStoppedClockKeepsItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, c := time.Now(), newClock(t.Context(), 10*time.Second)
		derived, cancel := context.WithCancel(c)
		defer cancel()
		time.Sleep(4 * time.Second)
		resume := c.stop()
		time.Sleep(time.Hour)
		resume()
		deadline, _ := c.Deadline()
		<-derived.Done()
		testkit.Equal(t, []time.Duration{time.Since(began), deadline.Sub(began)}, []time.Duration{time.Hour + 10*time.Second, time.Hour + 10*time.Second})
		testkit.That(t, errors.Is(derived.Err(), context.DeadlineExceeded), "a derived context reports the deadline")
	})
}
