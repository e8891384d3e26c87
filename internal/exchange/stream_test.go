package exchange

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestStreams(t *testing.T) {
	events := ": ping\n\n" + strings.Repeat("event: e\r\ndata: tick\r\n\r\n", 5)
	const (
		sse, ndjson, json = "text/event-stream", "application/x-ndjson", "application/json"
		values            = "{\"a\":\"tick\"}\n{\"a\":\"tick\"}\n{\"a\":"
		soon, never       = time.Second, time.Minute
	)
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		timeout time.Duration
		how     Reading
		want    string
		ticks   int
	}{
		"max_events":    {testkit.Stall(sse, events), never, Reading{MaxEvents: 2}, "after 2 event(s): max_events", 2},
		"CR":            {testkit.Stall(sse, "data: tick\r\rdata: tick\r\r"), never, Reading{MaxEvents: 2}, "after 2 event(s): max_events", 2},
		"budget":        {testkit.Stall(sse, events), never, Reading{Enough: 56}, "after 2 event(s): the max_bytes budget", 2},
		"deadline":      {testkit.Stall(sse, events), soon, Reading{}, "after 5 event(s): the deadline", 5},
		"its own":       {testkit.Reply(200, sse, events), never, Reading{MaxEvents: 9}, "tick\r\n\r\n[]", 5},
		"cut off":       {testkit.Raw("HTTP/1.1 200 OK\r\nContent-Type: " + sse + "\r\nContent-Length: 999\r\n\r\n" + events), never, Reading{}, "PROTOCOL_ERROR", 5},
		"NDJSON":        {testkit.Stall(ndjson, values), soon, Reading{}, "unfinished line of 5 bytes", 2},
		"a watch":       {testkit.Stall(json, values), soon, Reading{}, "as far as it came; an unfinished line of 5 bytes", 2},
		"a log":         {testkit.Stall("text/plain", "tick\ntick"), soon, Reading{}, "as far as it came.", 2},
		"a log's lines": {testkit.Stall("", "tick\n\ntick\ntick\n"), never, Reading{MaxEvents: 2}, "after 2 event(s): max_events", 2},
		"binary":        {testkit.Stall("", "tick\x00\ntick\n"), soon, Reading{MaxEvents: 1}, "TIMEOUT", 0},
		"known length":  {testkit.Stall("text/plain", "tick\n", "Content-Length", "99"), soon, Reading{}, "TIMEOUT", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reply, err := begin(t, Terms{Timeout: c.timeout}).Send(request(t, http.MethodGet, testkit.NewOrigin(t, c.handler).URL), c.how)
			text := fmt.Sprint(err)
			if err == nil {
				text, _ = reply.Body.Text()
				text += fmt.Sprint(reply.Remarks)
			}
			testkit.Has(t, text, c.want)
			testkit.Equal(t, strings.Count(text, "tick"), c.ticks)
		})
	}
}

func TestAnEventsCRLFMayArriveInTwoReads(t *testing.T) {
	s := stream{mediaType: "text/event-stream", maxEvents: 2, limit: MaxBody, budget: MaxBody}
	got := s.read(iotest.OneByteReader(strings.NewReader("data: a\r\ndata: b\r\n\r\ndata: c\r\n\r\ndata: d\r\n\r\n")))
	testkit.Equal(t, string(got.data), "data: a\r\ndata: b\r\n\r\ndata: c\r\n\r")
}
