package fetch

import (
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// minSettling is the least time that a new HTTP/2 server gets to say how many streams it takes.
const minSettling = 50 * time.Millisecond

// An attempt is one try at sending a hop. The transport's goroutines set its flags.
type attempt struct {
	conn   *conn
	reused bool
	// mayRepeat says that the request can go again if this attempt fails.
	mayRepeat bool
	// begun is false only if nothing of the request left this process.
	begun    atomic.Bool
	answered atomic.Bool
}

// exchange sends one hop. A read that met a closing or dead connection is sent
// once more, and a write never. The caller must release the connection.
func (c *call) exchange(s *step) (*http.Response, *conn, error) {
	how, reads := reuseAny, s.ruling.Reads()
	if c.req.Fresh {
		how = reuseNone
	} else if !reads {
		how = reuseProven
	}
	for mayRepeat := reads; ; how = max(how, reuseProven) {
		req, err := c.wireRequest(s)
		if err != nil {
			return nil, nil, err
		}
		a := attempt{mayRepeat: mayRepeat}
		response, err := c.try(&a, req, s.key, how)
		if err == nil || a.conn == nil || c.ctx.Err() != nil {
			c.hasSent = c.hasSent || a.conn != nil
			if err == nil && how == reuseProven {
				c.client.pool.prove(a.conn)
			}
			return response, a.conn, err
		}
		if a.reused && a.conn.isHTTP2() && !a.begun.Load() {
			continue
		}
		if a.conn.isHTTP2() && errclass.NeedsHTTP1(err) { // the server has not acted
			c.client.http1.add(s.key.Origin)
			c.client.pool.retire(s.key)
			if reads {
				continue
			}
			return nil, nil, err
		}
		c.hasSent = true
		if !mayRepeat || !a.blamesConnection(err) {
			return nil, nil, err
		}
		mayRepeat = false
	}
}

// blamesConnection reports whether another connection would probably not fail as a's did.
func (a *attempt) blamesConnection(err error) bool {
	wasClosing := a.reused && !a.answered.Load()
	return wasClosing || errclass.IsDeclined(err) || errors.Is(err, errSilent)
}

// try sends req exactly once, on an open connection or on a new one.
func (c *call) try(a *attempt, req *http.Request, key connKey, how reuse) (*http.Response, error) {
	pool := &c.client.pool
	c.enter(errclass.Connecting)
	open, opened, err := pool.take(c.ctx, key, how)
	if err != nil {
		return nil, err
	}
	if open != nil {
		a.conn, a.reused = open, true
		return c.roundTrip(a, req)
	}
	if how != reuseAny {
		pool.closeOneIdle(key)
	}
	stopMakingWay := pool.makeWay(key)
	defer stopMakingWay()
	began := time.Now()
	c.enter(errclass.Resolving)
	if a.conn, err = c.connect(key, req.URL); err != nil {
		opened(nil)
		return nil, err
	}
	if a.conn.handshake != nil { // the server has shown that it attends to this connection
		stopMakingWay()
	}
	a.conn.spare = how != reuseAny
	pool.add(a.conn)
	if how == reuseProven {
		pool.prove(a.conn)
	}

	// Others may join once the server's limits are known: it has answered, or has had the time to.
	share := sync.OnceFunc(func() { opened(a.conn) })
	defer share()
	settling := time.Duration(0)
	if a.conn.isHTTP2() {
		settling = max(time.Since(began), minSettling)
	}
	defer time.AfterFunc(settling, share).Stop()
	return c.roundTrip(a, req)
}

// roundTrip releases a's connection if it fails.
func (c *call) roundTrip(a *attempt, req *http.Request) (response *http.Response, err error) {
	c.enter(errclass.Writing)
	c.hop().Addr = a.conn.peer
	req = req.WithContext(httptrace.WithClientTrace(c.ctx, &httptrace.ClientTrace{
		WroteHeaderField: func(string, []string) { a.begun.Store(true) },
		WroteRequest: func(httptrace.WroteRequestInfo) {
			if c.ctx.Err() == nil {
				c.phase.CompareAndSwap(int32(errclass.Writing), int32(errclass.Reading))
			}
		},
		GotFirstResponseByte: func() { a.answered.Store(true) },
	}))
	began := time.Now()
	if a.mayRepeat && a.reused && a.conn.isHTTP2() {
		response, err = c.roundTripUnlessDead(a.conn, req)
	} else {
		response, err = a.conn.RoundTrip(req)
	}
	if err != nil {
		c.client.pool.release(a.conn, false) // even after a timeout: the connection may be what is dead
		return nil, err
	}
	c.enter(errclass.Reading)
	c.hop().FirstByte = time.Since(began)
	return response, nil
}

// release ends an exchange. An HTTP/1 connection can serve another only if this one is over on the wire.
func (c *call) release(wire *http.Response, conn *conn, drained bool) {
	isSound := conn.isHTTP2() || drained && wire.StatusCode != http.StatusSwitchingProtocols
	if !isSound {
		conn.close() // first, so that closing the body cannot wait for the server
	}
	_ = wire.Body.Close() // if it fails, the connection is no longer available
	c.client.pool.release(conn, isSound)
}

// maxHTTP1Origins bounds what servers can make a client remember.
const maxHTTP1Origins = 1000

// http1Origins are those that offer HTTP/2 and then ask for HTTP/1.1. The zero value has none.
type http1Origins struct {
	mu      sync.Mutex
	origins map[weburl.Origin]bool
}

func (h *http1Origins) add(origin weburl.Origin) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.origins == nil || len(h.origins) >= maxHTTP1Origins {
		h.origins = map[weburl.Origin]bool{}
	}
	h.origins[origin] = true
}

func (h *http1Origins) has(origin weburl.Origin) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.origins[origin]
}
