//go:build soak

package soak

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const (
	clients        = 200
	callsPerClient = 250
	// settledMemory is how many MiB a server may keep beyond a fresh one's: the
	// code that it has now run, and the runtime's records of its threads and heap.
	settledMemory = 20
)

// A scenario is a call and what its answer must hold. NONCE stands for the call's own number.
type scenario struct {
	tool, path string
	arguments  map[string]any
	want       string
}

var (
	healthy = []scenario{
		{"fetch_url_raw", "/echo", nil, `"body_json":{"nonce":"NONCE"}`},
		{"get", "/echo", nil, `\"NONCE\"`},
		{"fetch", "/echo", nil, `{"nonce":"NONCE"}`},
		{"fetch", "/redirect", nil, `{"nonce":"NONCE"}`},
		{"post", "/echo", map[string]any{"json": []int{1}}, `\"NONCE\"`},
	}
	faulty = []scenario{
		{"fetch", "/stall", map[string]any{"timeout": 0.5}, "TIMEOUT: "},
		{"post", "/reset", nil, "CONNECT_ERROR: Connection reset"},
		{"fetch_url_raw", "/drip", map[string]any{"timeout": 0.5}, `"type":"TIMEOUT"`},
		{"fetch_url_raw", "/bomb", map[string]any{"max_response_bytes": 100}, `"truncated":true,"received_bytes":100,"content_length":null`},
		{"get", "/short", nil, "PROTOCOL_ERROR: "},
	}
)

// gzipBomb returns 300 MB of one letter, compressed.
func gzipBomb(t *testing.T) string {
	var bomb strings.Builder
	w, megabyte := gzip.NewWriter(&bomb), strings.Repeat("a", 1_000_000)
	for range 300 {
		_, err := io.WriteString(w, megabyte)
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	return bomb.String()
}

// newOrigin serves the scenarios' paths, and fails the test if a POST arrives twice.
func newOrigin(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		testkit.Reply(200, "application/json", `{"nonce":"`+r.URL.RawQuery+`"}`)(w, r)
	})
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/echo?"+r.URL.RawQuery, http.StatusFound)
	})
	mux.HandleFunc("/stall", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/drip", func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			_, _ = io.WriteString(w, "drip")
			_ = http.NewResponseController(w).Flush()
		}
	})
	mux.HandleFunc("/reset", testkit.Reset)
	mux.HandleFunc("/short", testkit.Raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort"))
	mux.HandleFunc("/bomb", testkit.Reply(200, "text/plain", gzipBomb(t), "Content-Encoding", "gzip"))
	var posted sync.Map
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			if _, again := posted.LoadOrStore(r.URL.RawQuery, true); again {
				t.Errorf("POST %s arrived twice", r.URL)
			}
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(origin.Close)
	return origin.URL
}

func (s scenario) argumentsFor(origin, nonce string) map[string]any {
	arguments := map[string]any{"url": origin + s.path + "?" + nonce}
	maps.Copy(arguments, s.arguments)
	return arguments
}

func (s scenario) wantFor(nonce string) string { return strings.ReplaceAll(s.want, "NONCE", nonce) }

// check makes one call, and reports whether its answer was right.
func (s scenario) check(t *testing.T, session *mcp.ClientSession, origin, nonce string) bool {
	text, want := callText(t.Context(), session, s.tool, s.argumentsFor(origin, nonce)), s.wantFor(nonce)
	testkit.Has(t, text, want)
	return strings.Contains(text, want)
}

func TestManyClientsAgainstAFaultyOrigin(t *testing.T) {
	t.Parallel()
	origin, fresh, server := newOrigin(t), startReplica(t), startReplica(t)
	var right atomic.Int64
	var running sync.WaitGroup
	began := time.Now()
	for client := range clients {
		running.Go(func() {
			withSession(t, server.url, client, nil, func(session *mcp.ClientSession) {
				for call := 0; call < callsPerClient && !t.Failed(); call++ {
					turn := client + call
					s := healthy[turn%len(healthy)]
					if turn%10 == 0 {
						s = faulty[turn/10%len(faulty)]
					}
					if s.check(t, session, origin, fmt.Sprintf("%d-%d", client, call)) {
						right.Add(1)
					}
				}
			})
		})
	}
	running.Wait()
	testkit.Equal(t, right.Load(), clients*callsPerClient)
	t.Logf("%d right answers in %.0f s; peak memory %.0f MiB", right.Load(), time.Since(began).Seconds(), server.memory(t).Peak)

	testkit.Equal(t, server.stderr(t), "")
	expectIdle(t, server, fresh, settledMemory)
}

// expectIdle waits until server is as a fresh one, but for spare MiB. It ends both.
func expectIdle(t *testing.T, server, fresh *process, spare float64) {
	settled := eventually(2*time.Minute, func() bool { // idle connections and workers last 30 s
		return len(child.ChildrenOf(server.Process.Pid)) == 0 &&
			server.descriptors(t) <= fresh.descriptors(t) && server.memory(t).Now <= fresh.memory(t).Now+spare
	})
	t.Logf("afterwards: %d workers, %d descriptors and %.0f MiB; a fresh server: %d and %.0f MiB",
		len(child.ChildrenOf(server.Process.Pid)), server.descriptors(t), server.memory(t).Now, fresh.descriptors(t), fresh.memory(t).Now)
	if !settled {
		t.Error("the server did not return to idle")
	}
	left, idle := server.goroutines(t), fresh.goroutines(t)
	t.Logf("afterwards: %d goroutines; a fresh server: %d", left, idle)
	testkit.Equal(t, left, idle)
}
