package fetch

import (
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

// relayed returns the URL of an HTTP/2 origin behind a relay. From a call of silence
// until its resume, the connections so far carry requests, and nothing back.
func relayed(t *testing.T, handler http.HandlerFunc) (client *Client, origin *testkit.Origin, url string, silence func() (resume func())) {
	cert := testkit.Issue(t, "a.test", nil)
	origin, client = testkit.NewTLSOrigin(t, testkit.Presenting(cert), handler), newClient(t, trusting(cert))
	client.maxSilence = 300 * time.Millisecond
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var gate atomic.Pointer[sync.RWMutex]
	gate.Store(new(sync.RWMutex))
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go splice(struct {
				io.ReadCloser
				io.Writer
			}{conn, gatedWriter{conn, gate.Load()}}, origin)
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return client, origin, "https://a.test:" + port, func() func() {
		shut := gate.Swap(new(sync.RWMutex))
		shut.Lock()
		return shut.Unlock
	}
}

func TestRequestsGetPastADeadConnection(t *testing.T) {
	t.Parallel()
	client, origin, url, silence := relayed(t, testkit.OK)
	mustSend(t, client, newRequest(t, "GET", url+"/first"))
	defer silence()()
	mustSend(t, client, newRequest(t, "POST", url+"/write"))
	testkit.Equal(t, requestLines(origin), []string{"GET /first", "POST /write"})
	defer silence()()
	mustSend(t, client, newRequest(t, "GET", url+"/read"))
}

func TestAWriteWaitsForABusyServer(t *testing.T) {
	t.Parallel()
	var stall atomic.Pointer[func()]
	client, origin, url, silence := relayed(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			(*stall.Load())()
		}
		_, _ = io.WriteString(w, "done")
	})
	stall.Store(new(func() { time.AfterFunc(2*client.maxSilence, silence()) }))
	mustSend(t, client, newRequest(t, "POST", url+"/first"))
	_, body := mustSend(t, client, newRequest(t, "POST", url+"/slow"))
	testkit.Equal(t, body, "done")
	testkit.Equal(t, requestLines(origin), []string{"POST /first", "POST /slow"})
}

func TestASlowAnswerIsNotSilence(t *testing.T) {
	t.Parallel()
	client, origin, url, _ := relayed(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			time.Sleep(3 * time.Second)
		}
	})
	client.maxSilence = 2500 * time.Millisecond
	mustSend(t, client, newRequest(t, "GET", url+"/first"))
	mustSend(t, client, newRequest(t, "GET", url+"/slow"))
	testkit.Equal(t, requestLines(origin), []string{"GET /first", "GET /slow"})
}

func TestAWriteThatFoundNoServerHasNotArrived(t *testing.T) {
	_, _, err := send(t, newClient(t), newRequest(t, "POST", "http://127.0.0.1:"+testkit.FreePort(t)))
	testkit.That(t, err != nil && !ErrorOf(err).MayHaveArrived, "a refused connection carried nothing")
}
