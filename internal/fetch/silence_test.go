package fetch

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A gatedWriter waits while its gate is locked.
type gatedWriter struct {
	io.Writer
	gate *sync.RWMutex
}

func (w gatedWriter) Write(p []byte) (int, error) {
	w.gate.RLock()
	defer w.gate.RUnlock()
	return w.Writer.Write(p)
}

// A relay stands before an HTTP/2 origin, and can hold up what comes back.
type relay struct {
	client *Client
	origin *testkit.Origin
	url    string
	// gate is that of the connections that open from now on.
	gate     atomic.Pointer[sync.RWMutex]
	accepted atomic.Int64
}

func newRelay(t *testing.T, handle func(*relay, *http.Request)) *relay {
	cert, r := testkit.Issue(t, "a.test", nil), &relay{}
	r.gate.Store(new(sync.RWMutex))
	r.origin = testkit.NewTLSOrigin(t, testkit.Presenting(cert), func(_ http.ResponseWriter, req *http.Request) { handle(r, req) })
	r.client = newClient(t, trusting(cert))
	r.client.maxSilence = 200 * time.Millisecond
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			r.accepted.Add(1)
			go splice(struct {
				io.ReadCloser
				io.Writer
			}{conn, gatedWriter{conn, r.gate.Load()}}, r.origin)
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	r.url = "https://a.test:" + port
	return r
}

// stall holds up the connections so far, until resume is called.
func (r *relay) stall() (resume func()) {
	shut := r.gate.Swap(new(sync.RWMutex))
	shut.Lock()
	return shut.Unlock
}

func TestRequestsGetPastADeadConnection(t *testing.T) {
	t.Parallel()
	r := newRelay(t, func(*relay, *http.Request) {})
	mustSend(t, r.client, newRequest(t, "GET", r.url+"/first"))
	defer r.stall()()
	mustSend(t, r.client, newRequest(t, "POST", r.url+"/write"))
	testkit.Equal(t, requestLines(r.origin), []string{"GET /first", "POST /write"})
	defer r.stall()()
	mustSend(t, r.client, newRequest(t, "GET", r.url+"/read"))
	testkit.Equal(t, r.accepted.Load(), 3) // the read goes again on the connection that showed the server to be there
}

func TestARequestWaitsForABusyServer(t *testing.T) {
	for _, method := range []string{"GET", "POST"} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			r := newRelay(t, func(r *relay, req *http.Request) {
				if req.URL.Path == "/slow" {
					time.AfterFunc(3*r.client.maxSilence, r.stall())
					later := r.gate.Load()
					later.Lock()
					context.AfterFunc(t.Context(), later.Unlock)
				}
			})
			mustSend(t, r.client, newRequest(t, method, r.url+"/first"))
			mustSend(t, r.client, newRequest(t, method, r.url+"/slow"))
			testkit.Equal(t, requestLines(r.origin), []string{method + " /first", method + " /slow"})
		})
	}
}

func TestPingsKeepALiveConnectionHeard(t *testing.T) {
	t.Parallel()
	r := newRelay(t, func(r *relay, req *http.Request) {
		if req.URL.Path == "/slow" {
			time.Sleep(r.client.maxSilence * 5 / 4)
		}
	})
	r.client.maxSilence = 2 * time.Second
	mustSend(t, r.client, newRequest(t, "GET", r.url+"/first"))
	mustSend(t, r.client, newRequest(t, "GET", r.url+"/slow"))
	testkit.Equal(t, requestLines(r.origin), []string{"GET /first", "GET /slow"})
}

func TestAWriteThatFoundNoServerHasNotArrived(t *testing.T) {
	_, _, err := send(t, newClient(t), newRequest(t, "POST", "http://127.0.0.1:"+testkit.FreePort(t)))
	testkit.That(t, err != nil && !ErrorOf(err).MayHaveArrived, "a refused connection carried nothing")
}
