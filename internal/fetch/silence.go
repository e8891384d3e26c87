package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"
)

// maxSilence is how long an HTTP/2 server may send nothing, although it is
// pinged, before its connection is suspect. It may be dead, or only busy, so
// the connection is not closed: it only gets no new requests.
const maxSilence = 5 * time.Second

var errSilent = errors.New("the connection went silent")

// pinging makes a live server speak well within limit.
func pinging(limit time.Duration) *http.HTTP2Config {
	return &http.HTTP2Config{
		SendPingTimeout:  limit / 3,
		PingTimeout:      24 * time.Hour, // net/http would close the connection under a slow write
		WriteByteTimeout: idleTimeout,    // one stuck write holds up every stream
	}
}

// A monitoredConn puts off its alarm whenever something arrives.
type monitoredConn struct {
	net.Conn
	alarm *time.Timer
	limit time.Duration
}

func (m monitoredConn) Read(p []byte) (int, error) {
	defer m.alarm.Reset(m.limit)
	return m.Conn.Read(p)
}

// monitored returns a dialFunc whose connection calls onSilence once nothing has arrived for limit.
func monitored(dial dialFunc, limit time.Duration, onSilence func()) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return monitoredConn{conn, time.AfterFunc(limit, onSilence), limit}, nil
	}
}

// roundTripUnlessDead gives up with errSilent if conn goes silent before the response
// begins, and the server attends to a new connection. A busy one attends to neither.
func (c *call) roundTripUnlessDead(conn *conn, req *http.Request) (*http.Response, error) {
	waiting, stopWaiting := context.WithCancel(c.ctx)
	defer stopWaiting()
	defer context.AfterFunc(conn.heard, func() {
		c.client.openReplacement(waiting, conn.key, req.URL)
		stopWaiting()
	})()

	ctx, abandon := context.WithCancel(req.Context()) // unless abandoned, it must last for the body
	keep := context.AfterFunc(waiting, abandon)
	response, err := conn.RoundTrip(req.WithContext(ctx))
	if keep() {
		return response, err
	}
	if err == nil {
		_ = response.Body.Close() // it came too late to be read
	}
	return nil, errSilent
}

// openReplacement returns once a new connection to u's origin has failed, or is in the pool for the read to go again on.
func (c *Client) openReplacement(ctx context.Context, key connKey, u *url.URL) {
	trial := &call{client: c, ctx: ctx, hops: []Hop{{}}}
	conn, err := trial.connect(key, u)
	if err != nil {
		return
	}
	select {
	case <-ctx.Done():
		conn.close()
	case <-time.After(minSettling):
		conn.spare = true
		c.pool.add(conn)
		c.pool.prove(conn)
		c.pool.share(conn)
		c.pool.release(conn, true)
	}
}
