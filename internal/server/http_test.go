package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// listen serves on loopback. It returns the server's URL, and a function that
// stops it and waits, which also runs when the test ends.
func (f *fixture) listen(t *testing.T, settings config.HTTP) (url string, stop func()) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	settings.Path, f.timing.arrival = "/mcp", time.Millisecond
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := f.serve(ctx, &drainingListener{TCPListener: listener}, settings, f.token); err != nil {
			t.Errorf("serving failed: %v", err)
		}
	})
	stop = func() {
		cancel()
		serving.Wait()
		http.DefaultClient.CloseIdleConnections()
	}
	t.Cleanup(stop)
	return "http://" + listener.Addr().String() + settings.Path, stop
}

type answer struct {
	StatusCode int
	Header     http.Header
}

// request sends a message and reads its whole response. Further arguments are header names and values.
func request(t *testing.T, method, url, message string, header ...string) answer {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(message))
	testkit.Must(t, err)
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for pair := range slices.Chunk(header, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	req.Host = req.Header.Get("Host")
	response, err := http.DefaultClient.Do(req)
	testkit.Must(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	testkit.Must(t, err)
	return answer{response.StatusCode, response.Header}
}

func TestEveryProtocolVersionOnOneEndpoint(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		url, _ := newFixture().listen(t, config.HTTP{Stateless: stateless})
		for _, version := range mcp.SupportedProtocolVersions() {
			expectService(t, &mcp.StreamableClientTransport{Endpoint: url}, version)
		}
		testkit.Equal(t, request(t, "POST", url+"/", initialize).Header.Get("Mcp-Session-Id") == "", stateless)
	}
	url, _ := newFixture().listen(t, config.HTTP{SSE: true})
	expectService(t, &mcp.SSEClientTransport{Endpoint: url}, "2024-11-05")
}

func TestForeignPagesAreKeptOut(t *testing.T) {
	url, _ := newFixture().listen(t, config.HTTP{})
	sse, _ := newFixture().listen(t, config.HTTP{SSE: true})
	remote, _ := newFixture().listen(t, config.HTTP{AllowRemote: true})
	for _, foreign := range [][]string{{"Origin", "https://evil.test"}, {"Origin", "null"}, {"Origin", "http://localhost.evil.test"}, {"Host", "evil.test"}} {
		for _, method := range []string{"GET", "POST", "DELETE", "OPTIONS"} {
			testkit.Equal(t, request(t, method, url, initialize, foreign...).StatusCode, http.StatusForbidden)
			testkit.Equal(t, request(t, method, sse, initialize, foreign...).StatusCode, http.StatusForbidden)
		}
		testkit.Equal(t, request(t, "POST", remote, initialize, foreign...).StatusCode, http.StatusOK)
	}
	for _, local := range [][]string{{"Origin", "http://localhost:5173"}, {"Origin", "https://[::1]"}, {"Host", "localhost:1"}} {
		testkit.Equal(t, request(t, "POST", url, initialize, local...).StatusCode, http.StatusOK)
	}
}

func TestAPublicAddressTakesAnyHostAndWarns(t *testing.T) {
	f := newFixture()
	g := f.newGate(&net.TCPAddr{IP: net.IPv4zero}, false, "")
	testkit.Equal(t, []bool{g.checkHost, g.checkOrigin}, []bool{false, true})
	testkit.Has(t, f.log.String(), "any Host header", "MCP_AUTH_TOKEN is not set")
}

func TestTheToken(t *testing.T) {
	f := newFixture()
	f.token = "door-token"
	url, _ := f.listen(t, config.HTTP{})
	for _, wrong := range []string{"", "door-token", "Bearer door", "Basic door-token"} {
		response := request(t, "POST", url, initialize, "Authorization", wrong)
		testkit.Equal(t, response.StatusCode, http.StatusUnauthorized)
		testkit.Has(t, response.Header.Get("WWW-Authenticate"), "Bearer")
	}
	testkit.Equal(t, request(t, "POST", url, initialize, "Authorization", "bearer door-token").StatusCode, http.StatusOK)
	testkit.Equal(t, request(t, "GET", strings.TrimSuffix(url, "/mcp")+config.HealthPath, "").StatusCode, http.StatusOK)
}

func TestTheMessageLimit(t *testing.T) {
	url, _ := newFixture().listen(t, config.HTTP{})
	testkit.Equal(t, request(t, "POST", url, initialize+strings.Repeat(" ", 5<<20)).StatusCode, http.StatusOK)
	testkit.Equal(t, request(t, "POST", url, initialize+strings.Repeat(" ", maxMessage)).StatusCode, http.StatusRequestEntityTooLarge)
}

func TestSlowClientsAreDropped(t *testing.T) {
	f := newFixture()
	f.timing.header, f.timing.body = 100*time.Millisecond, 100*time.Millisecond
	url, _ := f.listen(t, config.HTTP{})
	const head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
	for _, start := range []string{head, head + "\r\n{"} {
		conn, err := net.Dial("tcp", strings.TrimSuffix(strings.TrimPrefix(url, "http://"), "/mcp"))
		testkit.Must(t, err)
		testkit.Must(t, conn.SetDeadline(time.Now().Add(20*time.Second)))
		_, err = io.WriteString(conn, start)
		testkit.Must(t, err)
		_, err = io.ReadAll(conn) // it returns when the server hangs up
		testkit.Must(t, errors.Join(err, conn.Close()))
	}
}

func TestSessionsAreBoundedAndExpire(t *testing.T) {
	t.Parallel()
	f := newFixture()
	handler := f.newStreamable(newSessions(2, time.Second), false)
	url := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) { f.serveExchange(handler.serve, w, r) }).URL
	open := func() string { return request(t, "POST", url, initialize).Header.Get("Mcp-Session-Id") }
	awaitClosed := func(id string) {
		for request(t, "GET", url, "", "Mcp-Session-Id", id, "Last-Event-ID", "malformed").StatusCode != http.StatusNotFound {
			time.Sleep(1200 * time.Millisecond) // asking sooner would keep it alive
		}
	}
	busy := testkit.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, "2025-11-25", nil) // its stream stays open
	oldest, newest := open(), open()
	testkit.Equal(t, handler.sessions.enter(oldest), nil)

	occupied := handler.sessions.enter(newest)
	testkit.Equal(t, request(t, "POST", url, initialize).StatusCode, http.StatusServiceUnavailable)
	handler.sessions.leave(occupied)
	awaitClosed(oldest)
	awaitClosed(newest)
	testkit.Must(t, busy.Ping(t.Context(), nil))
}

// startWaiting calls wait, and returns when it runs. The channel gives its text or its error.
func (f *fixture) startWaiting(ctx context.Context, session *mcp.ClientSession) <-chan string {
	outcome := make(chan string, 1)
	go func() {
		if result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "wait"}); err != nil {
			outcome <- err.Error()
		} else {
			outcome <- testkit.Text(result)
		}
	}()
	<-f.started
	return outcome
}

func TestStoppingDrainsCallsForABoundedTime(t *testing.T) {
	t.Parallel()
	for want, drain := range map[string]time.Duration{"released": time.Minute, "stopped": 50 * time.Millisecond} {
		for _, sse := range []bool{false, true} {
			f := newFixture()
			f.timing.drain = drain
			url, stop := f.listen(t, config.HTTP{SSE: sse})
			var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url, MaxRetries: -1}
			if sse {
				transport = &mcp.SSEClientTransport{Endpoint: url}
			}
			outcome := f.startWaiting(t.Context(), testkit.Connect(t, transport, "2025-11-25", nil))
			if want == "released" {
				time.AfterFunc(100*time.Millisecond, func() { close(f.release) })
			}
			stop()
			testkit.Equal(t, <-outcome, want)
			testkit.Lacks(t, f.log.String(), "did not finish")
		}
	}
}
