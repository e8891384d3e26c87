// Package testkit provides the loopback servers, certificates and seeded
// property checks that the project's tests share.
package testkit

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Seen is a request as an origin received it.
type Seen struct {
	Method, Target, Host string
	Header               http.Header
	Body                 string
	// Peer is the client's address, which tells connections apart.
	Peer string
}

// An Origin is a loopback server that records its requests.
type Origin struct {
	*httptest.Server

	mu   sync.Mutex
	seen []Seen
}

// NewOrigin serves handler over plain HTTP until the test ends.
func NewOrigin(t testing.TB, handler http.HandlerFunc) *Origin {
	o := newOrigin(t, handler)
	o.Start()
	return o
}

func newOrigin(t testing.TB, handler http.HandlerFunc) *Origin {
	o := &Origin{}
	o.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		o.mu.Lock()
		o.seen = append(o.seen, Seen{r.Method, r.RequestURI, r.Host, r.Header.Clone(), string(body), r.RemoteAddr})
		o.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(func() {
		o.CloseClientConnections()
		o.Close()
	})
	return o
}

// Seen returns the requests so far, in order.
func (o *Origin) Seen() []Seen {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.seen)
}

// Requests returns the method and the target of each request so far.
func (o *Origin) Requests() []string {
	var requests []string
	for _, seen := range o.Seen() {
		requests = append(requests, seen.Method+" "+seen.Target)
	}
	return requests
}

// Last returns the latest request, and fails the test if there is none.
func (o *Origin) Last(t testing.TB) Seen {
	t.Helper()
	seen := o.Seen()
	if len(seen) == 0 {
		t.Fatal("the origin received no request")
	}
	return seen[len(seen)-1]
}

// Port returns the origin's port.
func (o *Origin) Port() string {
	_, port, _ := net.SplitHostPort(o.Listener.Addr().String())
	return port
}

// Reply answers with a body of the given type, or of none if the type is
// empty. Any further arguments are header names and values in turn.
func Reply(status int, contentType, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil // net/http would otherwise guess one
		if contentType != "" {
			w.Header().Set("Content-Type", contentType)
		}
		for pair := range slices.Chunk(header, 2) {
			w.Header().Add(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// OK answers 200 with a short text.
func OK(w http.ResponseWriter, r *http.Request) { Reply(http.StatusOK, "text/plain", "ok")(w, r) }

// InTurn answers with each handler once, and from then on with the last.
func InTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(calls.Add(1)), len(handlers))-1](w, r) }
}

// A Site answers by request target, or by method and target, as in "PUT /a".
type Site map[string]http.HandlerFunc

func (s Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, key := range []string{r.Method + " " + r.RequestURI, r.RequestURI} {
		if handler := s[key]; handler != nil {
			handler(w, r)
			return
		}
	}
	http.NotFound(w, r)
}

// JSON answers 200 with a JSON body. Any further arguments are as for [Reply].
func JSON(body string, header ...string) http.HandlerFunc {
	return Reply(http.StatusOK, "application/json", body, header...)
}

// Stall sends the start of a body and then nothing, until the client goes away.
func Stall(contentType, start string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Reply(http.StatusOK, contentType, start, header...)(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

// Raw sends bytes in place of a response and closes the connection.
func Raw(wire string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, wire)
			_ = conn.Close()
		}
	}
}

// Reset closes the connection with a TCP RST.
func Reset(w http.ResponseWriter, _ *http.Request) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		if tcp, ok := conn.(*net.TCPConn); ok {
			_ = tcp.SetLinger(0)
		}
		_ = conn.Close()
	}
}

// FreePort returns a loopback port on which nothing listens.
func FreePort(t testing.TB) string {
	origin := NewOrigin(t, OK)
	defer origin.Close()
	return origin.Port()
}
