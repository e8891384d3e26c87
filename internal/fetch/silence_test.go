package fetch

import (
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A fadingWriter drops what it is given once its era has passed.
type fadingWriter struct {
	io.Writer
	born int32
	era  *atomic.Int32
}

func (w fadingWriter) Write(p []byte) (int, error) {
	if w.era.Load() != w.born {
		return len(p), nil
	}
	return w.Writer.Write(p)
}

// relayed returns the URL of an HTTP/2 origin behind a relay. After each call
// of silence, the connections so far carry requests, and nothing back.
func relayed(t *testing.T, handler http.HandlerFunc) (client *Client, origin *testkit.Origin, url string, silence func()) {
	cert := testkit.Issue(t, "a.test", nil)
	origin, client = testkit.NewTLSOrigin(t, testkit.Presenting(cert), handler), newClient(t, trusting(cert))
	client.heartbeat = heartbeat{quiet: 50 * time.Millisecond, timeout: 500 * time.Millisecond}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var era atomic.Int32
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go splice(struct {
				io.ReadCloser
				io.Writer
			}{conn, fadingWriter{conn, era.Load(), &era}}, origin)
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return client, origin, "https://a.test:" + port, func() { era.Add(1) }
}

func TestAfterSilenceAReadGoesAgainAndAWriteDoesNot(t *testing.T) {
	t.Parallel()
	client, origin, url, silence := relayed(t, testkit.OK)
	mustSend(t, client, newRequest(t, "GET", url+"/first"))
	silence()
	_, _, err := send(t, client, newRequest(t, "POST", url+"/write"))
	testkit.Fails(t, err, "CONNECT_ERROR", "went silent")
	testkit.That(t, ErrorOf(err).MayHaveArrived, "the write left")

	mustSend(t, client, newRequest(t, "GET", url+"/first"))
	silence()
	mustSend(t, client, newRequest(t, "GET", url+"/read"))
	testkit.Equal(t, requestLines(origin), []string{"GET /first", "POST /write", "GET /first", "GET /read", "GET /read"})
}

func TestASlowAnswerIsNotSilence(t *testing.T) {
	t.Parallel()
	client, origin, url, _ := relayed(t, func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) })
	mustSend(t, client, newRequest(t, "GET", url))
	testkit.Equal(t, len(origin.Seen()), 1)
}

func TestAWriteThatFoundNoServerHasNotArrived(t *testing.T) {
	_, _, err := send(t, newClient(t), newRequest(t, "POST", "http://127.0.0.1:"+testkit.FreePort(t)))
	testkit.That(t, err != nil && !ErrorOf(err).MayHaveArrived, "a refused connection carried nothing")
}
