package fetch

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func connections(origin *testkit.Origin) int {
	peers := map[string]bool{}
	for _, seen := range origin.Seen() {
		peers[seen.Peer] = true
	}
	return len(peers)
}

func sendAtOnce(t *testing.T, client *Client, n int, method, url string) {
	var calls sync.WaitGroup
	for range n {
		req := newRequest(t, method, url)
		calls.Go(func() {
			if _, _, err := send(t, client, req); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
}

// listen gives each connection to serve, one after another, until the test ends.
func listen(t *testing.T, serve func(net.Conn)) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serve(conn)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestConnectionsAreSharedOnlyBetweenEqualSettings(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	client := newClient(t, func(c *Config) { c.Rules.AllowPrivate = false })
	req := newRequest(t, "GET", origin.URL)
	req.Exempt = []weburl.Origin{weburl.OriginOf(req.URL)}
	mustSend(t, client, req)
	mustSend(t, client, req)
	testkit.Equal(t, connections(origin), 1)

	_, _, err := send(t, client, newRequest(t, "GET", origin.URL))
	testkit.Fails(t, err, "DESTINATION_BLOCKED")
}

func TestReadsAtOnceAndRunsOfWritesShareHTTP2Connections(t *testing.T) {
	cert := testkit.Issue(t, "a.test", nil)
	origin, client := testkit.NewTLSOrigin(t, testkit.Presenting(cert), testkit.OK), newClient(t, trusting(cert))
	url := "https://a.test:" + origin.Port()
	sendAtOnce(t, client, 100, "GET", url)
	testkit.Equal(t, connections(origin), 1)
	sendAtOnce(t, client, 25, "POST", url)
	for range 25 {
		mustSend(t, client, newRequest(t, "POST", url))
	}
	testkit.Equal(t, len(origin.Seen()), 150)
	testkit.That(t, connections(origin) < 10, "writes share a connection, unless the machine stalls between them")
}

func TestAnAbandonedStreamLeavesItsNeighboursAlone(t *testing.T) {
	cert := testkit.Issue(t, "a.test", nil)
	finish := make(chan struct{})
	origin := testkit.NewTLSOrigin(t, testkit.Presenting(cert), func(w http.ResponseWriter, _ *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-finish
		_, _ = io.WriteString(w, "whole")
	})
	client, req := newClient(t, trusting(cert)), newRequest(t, "GET", "https://a.test:"+origin.Port())
	kept, err := client.Do(t.Context(), req)
	testkit.Must(t, err)
	defer kept.Close()
	abandoned, err := client.Do(t.Context(), req)
	testkit.Must(t, err)
	abandoned.Close()
	close(finish)
	body, err := io.ReadAll(kept)
	testkit.Must(t, err)
	testkit.Equal(t, string(body), "whole")
	testkit.Equal(t, connections(origin), 1)
}

func TestAServerWithOneThreadIsNotHeldByAnIdleConnection(t *testing.T) {
	url := "http://" + listen(t, func(conn net.Conn) {
		requests := bufio.NewReader(conn)
		for _, err := http.ReadRequest(requests); err == nil; _, err = http.ReadRequest(requests) {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
		}
	})
	client := newClient(t)
	for _, method := range []string{"GET", "POST", "POST", "GET"} {
		mustSend(t, client, newRequest(t, method, url))
	}
	otherKey := newRequest(t, "GET", url)
	otherKey.SkipVerify = true
	mustSend(t, client, otherKey)
	sendAtOnce(t, client, 4, "GET", url)
}

func TestWritesLeaveOneIdleConnection(t *testing.T) {
	origin, client := testkit.NewOrigin(t, testkit.OK), newClient(t)
	sendAtOnce(t, client, 20, "POST", origin.URL)
	for range 20 {
		mustSend(t, client, newRequest(t, "POST", origin.URL))
	}
	client.pool.mu.Lock()
	defer client.pool.mu.Unlock()
	testkit.Equal(t, len(client.pool.conns), 1)
}
