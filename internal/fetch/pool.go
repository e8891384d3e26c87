package fetch

import (
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
)

const (
	maxIdleConns = 128
	idleTimeout  = 30 * time.Second
	// staleAfter is below the shortest keep-alive period of common servers.
	staleAfter = 1500 * time.Millisecond
)

// A connKey holds every setting that decides where a connection leads and how
// far it is trusted. Calls share a connection only if they agree on all of them.
type connKey struct {
	policy.Destination
	skipVerify bool
}

// A conn carries one exchange at a time.
type conn struct {
	*http.ClientConn
	key       connKey
	peer      netip.AddrPort
	handshake *tlsinfo.Handshake // nil without TLS

	idleSince time.Time
	expiry    *time.Timer
}

// close drops the error: nothing can be done about a connection that fails to close.
func (c *conn) close() { _ = c.Close() }

// A pool keeps idle connections, oldest first. The zero value is an empty pool.
type pool struct {
	mu   sync.Mutex
	idle []*conn
}

// take returns the most recently used live connection for key, or nil.
func (p *pool) take(key connKey) *conn {
	for {
		c := p.remove(func(c *conn) bool { return c.key == key })
		if c == nil || c.Available() > 0 {
			return c
		}
		c.close()
	}
}

func (p *pool) put(c *conn) {
	var evicted *conn
	p.mu.Lock()
	c.idleSince = time.Now()
	c.expiry = time.AfterFunc(idleTimeout, func() { p.discard(c) })
	if p.idle = append(p.idle, c); len(p.idle) > maxIdleConns {
		evicted = p.idle[0]
	}
	p.mu.Unlock()
	if evicted != nil {
		p.discard(evicted)
	}
}

// discard closes c if it is still idle.
func (p *pool) discard(c *conn) {
	if p.remove(func(idle *conn) bool { return idle == c }) != nil {
		c.close()
	}
}

func (p *pool) closeAll() {
	p.mu.Lock()
	idle := slices.Clone(p.idle)
	p.mu.Unlock()
	for _, c := range idle {
		p.discard(c)
	}
}

// remove takes the newest connection that matches out of the pool, or returns nil.
func (p *pool) remove(matches func(*conn) bool) *conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, c := range slices.Backward(p.idle) {
		if matches(c) {
			c.expiry.Stop()
			p.idle = slices.Delete(p.idle, i, i+1)
			return c
		}
	}
	return nil
}
