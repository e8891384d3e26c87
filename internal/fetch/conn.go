package fetch

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/netip"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A connKey holds every setting that decides where a connection leads and how
// far it is trusted. Calls share a connection only if they agree on all of them.
type connKey struct {
	policy.Destination
	skipVerify bool
	// certificate is nil unless the client proves who it is.
	certificate *tls.Certificate
}

// sameServer reports whether connections for both keys probably end at one process.
func (k connKey) sameServer(other connKey) bool {
	areLocal := weburl.IsLocalhost(k.Host) && weburl.IsLocalhost(other.Host)
	return k.Port == other.Port && (k.Host == other.Host || areLocal)
}

// A conn carries one exchange at a time or, with HTTP/2, many.
type conn struct {
	*http.ClientConn
	key       connKey
	peer      netip.AddrPort
	handshake *tlsinfo.Handshake // nil without TLS
	// heard ends once nothing has arrived for [maxSilence].
	heard context.Context

	// The pool's lock guards the rest.
	users   int
	shared  bool // others may join its users
	retired bool // it takes no more users, and closes after its last
	spare   bool // it was opened although another may have been idle
	expiry  *time.Timer
	// provenAt is when it was opened for, or last answered, a request with [reuseProven].
	provenAt time.Time
}

func (c *conn) isHTTP2() bool {
	return c.handshake != nil && c.handshake.State.NegotiatedProtocol == "h2"
}

// close drops the error: nothing can be done about a connection that fails to close.
func (c *conn) close() { _ = c.Close() }
