package fetch

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	maxIdleConns  = 128
	idleTimeout   = 30 * time.Second
	proofLifetime = 2 * time.Second
)

// A reuse says which open connections a request may take.
type reuse int

const (
	reuseAny reuse = iota
	// reuseProven is for a request that will not be sent again. An idle HTTP/1 connection
	// may be closing, and any may be dead, so it takes only an HTTP/2 connection
	// that has just served another such request.
	reuseProven
	reuseNone
)

func (r reuse) takes(c *conn) bool {
	switch {
	case r == reuseNone:
		return false
	case !c.shared:
		return r == reuseAny && c.users == 0
	case c.heard.Err() != nil:
		return false
	}
	return r == reuseAny || time.Since(c.provenAt) < proofLifetime
}

// A pool keeps the open connections, least recently used first. The zero value is an empty pool.
type pool struct {
	mu    sync.Mutex
	conns []*conn
	// opening has a channel for each key whose next connection may serve many.
	// It is closed when that is known.
	opening map[connKey]chan struct{}
}

// take returns an open connection for key, with room reserved for one request.
// If there is none, the caller must open one and add it. It must then call
// opened, with the connection once others may join it, or with nil if it failed:
// calls that come meanwhile wait, in case it speaks HTTP/2.
func (p *pool) take(ctx context.Context, key connKey, how reuse) (c *conn, opened func(*conn), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for hasWaited := false; ; hasWaited = true {
		if c := p.reserve(key, how); c != nil {
			return c, nil, nil
		}
		// After a failure each call goes alone, so that they do not fail one by one.
		known := p.find(func(c *conn) bool { return c.key == key })
		mayBeShared := key.Scheme == "https" && !hasWaited
		if known != nil {
			mayBeShared = known.isHTTP2()
		}
		if how == reuseNone || !mayBeShared {
			return nil, p.share, nil
		}
		wait := p.opening[key]
		if wait == nil {
			return nil, p.beginOpening(key), nil
		}
		p.mu.Unlock()
		select {
		case <-wait:
		case <-ctx.Done():
		}
		p.mu.Lock()
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
}

func (p *pool) reserve(key connKey, how reuse) *conn {
	for _, c := range slices.Backward(p.conns) {
		if c.key != key || c.retired || !how.takes(c) {
			continue
		}
		if err := c.Reserve(); err == nil {
			c.users++
			c.expiry.Stop()
			return c
		}
	}
	return nil
}

// find returns the least recently used connection that matches, or nil.
func (p *pool) find(matches func(*conn) bool) *conn {
	if i := slices.IndexFunc(p.conns, matches); i >= 0 {
		return p.conns[i]
	}
	return nil
}

func (p *pool) beginOpening(key connKey) (opened func(*conn)) {
	if p.opening == nil {
		p.opening = map[connKey]chan struct{}{}
	}
	done := make(chan struct{})
	p.opening[key] = done
	return func(c *conn) {
		p.share(c)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.opening, key)
		close(done)
	}
}

// share lets others join c, which may be nil, if it can carry them.
func (p *pool) share(c *conn) {
	if c != nil && c.isHTTP2() {
		p.mu.Lock()
		defer p.mu.Unlock()
		c.shared = true
	}
}

// add takes in a new connection, whose one user is the caller.
func (p *pool) add(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.users = 1
	c.expiry = time.AfterFunc(idleTimeout, func() { p.closeIdle(func(idle *conn) bool { return idle == c }) })
	p.conns = append(p.conns, c)
}

// prove records that c works now.
func (p *pool) prove(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.provenAt = time.Now().Round(0) // the monotonic clock stands still while a laptop sleeps
}

// release ends one use of c. Unless it is sound, c gets no more.
func (p *pool) release(c *conn, isSound bool) {
	p.mu.Lock()
	c.users--
	isIdleTwin := func(other *conn) bool { return other != c && other.key == c.key && other.users == 0 }
	if !isSound || c.spare && p.find(isIdleTwin) != nil {
		c.retired = true
	}
	c.spare = false
	c.expiry.Reset(idleTimeout)
	p.conns = append(slices.DeleteFunc(p.conns, func(other *conn) bool { return other == c }), c)
	p.mu.Unlock()

	kept := 0
	p.closeIdle(func(idle *conn) bool {
		if idle.retired || idle.Available() == 0 {
			return true
		}
		kept++
		return kept > maxIdleConns
	})
}

// retire lets the connections for key finish what they carry, and gives them no more.
func (p *pool) retire(key connKey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		c.retired = c.retired || c.key == key
	}
}
