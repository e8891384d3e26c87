//go:build soak

package soak

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// expectPeak makes n calls at once over stdio, and checks each answer and the server's peak memory in MiB.
func expectPeak(t *testing.T, bound float64, n int, arguments, want string) {
	server, err := child.Start(*binary, "--allow-private-host=127.0.0.1")
	testkit.Must(t, err)
	defer server.Stop()
	for range n {
		testkit.Must(t, server.Send("tools/call", child.CallParams("fetch_url_raw", arguments)))
	}
	for range n {
		reply, err := server.Receive()
		testkit.Must(t, err)
		testkit.Has(t, end(reply), want)
	}
	memory, err := server.Memory()
	testkit.Must(t, err)
	checkPeak(t, memory, bound)
}

func checkPeak(t *testing.T, memory child.Memory, bound float64) {
	if t.Logf("peak memory %.0f MiB; the bound is %.0f", memory.Peak, bound); memory.Peak > bound {
		t.Fail()
	}
}

func TestACompressionBombUnderASmallCap(t *testing.T) {
	expectPeak(t, 48, 1, `{"url":"`+newOrigin(t)+`/bomb","max_response_bytes":1000}`, `"received_bytes":1000`)
}

// largestCapBound is the memory, in MiB, that the documentation promises.
const largestCapBound = 2048

func TestEveryCallAtTheLargestCap(t *testing.T) {
	t.Parallel()
	const calls, whole = 128, `"received_bytes":52428800`
	line := "<p class=\"note\">A line of text, with quotes that JSON must escape.</p>\n"
	body := []byte(strings.Repeat(line, 51<<20/len(line)))
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write(body) // with no declared length, which costs the reader most
	}))
	defer origin.Close()
	arguments := `{"url":"` + origin.URL + `","max_response_bytes":52428800,"timeout":600}`

	t.Run("stdio", func(t *testing.T) { expectPeak(t, largestCapBound, calls, arguments, whole) })
	t.Run("HTTP", func(t *testing.T) {
		server := startReplica(t, "--stateless-http")
		message := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + child.CallParams("fetch_url_raw", arguments) + "}"
		var running sync.WaitGroup
		for range calls {
			running.Go(func() { testkit.Has(t, endOfReply(server.url+"/mcp", message), whole) })
		}
		running.Wait()
		checkPeak(t, server.memory(t), largestCapBound)
	})
}

// endOfReply posts a message, and returns the end of the reply or the text of the error.
func endOfReply(url, message string) string {
	req, err := http.NewRequest(http.MethodPost, url, strings.NewReader(message))
	if err != nil {
		return err.Error()
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	var last tail
	if _, err := io.Copy(&last, response.Body); err != nil {
		return err.Error()
	}
	return string(last)
}

// A tail keeps the end of what is written to it.
type tail string

func (t *tail) Write(p []byte) (int, error) {
	*t = tail(end([]byte(string(*t) + end(p))))
	return len(p), nil
}

func end(reply []byte) string { return string(reply[max(len(reply)-300, 0):]) }
