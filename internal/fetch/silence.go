package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"
)

// maxSilence is how long an HTTP/2 server may send nothing, although it is
// pinged, before its connection is suspect. It may be dead, or only busy, so
// the connection is not closed: it gets no new requests, and reads leave it.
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

// roundTripUnlessSilent gives up with errSilent if c goes silent before the response begins.
func (c *conn) roundTripUnlessSilent(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context()) //nolint:govet // it must last for the body, and ends with the call
	stop := context.AfterFunc(c.heard, cancel)
	response, err := c.RoundTrip(req.WithContext(ctx))
	if stop() {
		return response, err
	}
	if err == nil {
		_ = response.Body.Close() // it came too late to be read
	}
	return nil, errSilent
}
