package exchange

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestTake(t *testing.T) {
	gzipped := func(size int) http.HandlerFunc {
		var wire bytes.Buffer
		w := gzip.NewWriter(&wire)
		_, err := w.Write(bytes.Repeat([]byte("a"), size))
		testkit.Must(t, err)
		testkit.Must(t, w.Close())
		return testkit.Reply(200, "", wire.String(), "Content-Encoding", "gzip")
	}
	four := []byte("aaaa")
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    Taken
	}{
		"under the limit":        {testkit.Reply(200, "", "aa"), Taken{four[:2], false, 2}},
		"exactly the limit":      {testkit.Reply(200, "", "aaaa"), Taken{four, false, 4}},
		"exactly, undeclared":    {gzipped(4), Taken{four, false, 4}},
		"counted":                {gzipped(100), Taken{four, true, 100}},
		"too long to count":      {gzipped(101), Taken{four, true, -1}},
		"declared, never sent":   {testkit.Stall("", "aaaa", "Content-Length", "999"), Taken{four, true, 999}},
		"event stream":           {testkit.Stall("text/event-stream", "aaaa"), Taken{four, true, -1}},
		"timeout while counting": {testkit.Stall("", "aaaaaa"), Taken{four, true, -1}},
	} {
		t.Run(name, func(t *testing.T) {
			x := begin(t, Terms{Timeout: time.Second})
			response, err := x.Open(request(t, http.MethodGet, testkit.NewOrigin(t, c.handler).URL))
			testkit.Must(t, err)
			defer response.Close()
			got, err := response.Take(4, 100)
			testkit.Must(t, err)
			testkit.Equal(t, got, c.want)
			testkit.Equal(t, x.Context().Err() != nil, name == "timeout while counting")
		})
	}
}

func TestTakeReturnsWhatArrivedBeforeAFailure(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.Raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"))
	response, err := begin(t, Terms{}).Open(request(t, http.MethodGet, origin.URL))
	testkit.Must(t, err)
	defer response.Close()
	got, err := response.Take(100, 0)
	testkit.Fails(t, err, "PROTOCOL_ERROR")
	testkit.Equal(t, got, Taken{Bytes: []byte("abc"), Partial: true, Size: 9})
}
