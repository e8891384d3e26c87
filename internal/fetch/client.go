// Package fetch is the HTTP engine. Every outbound request goes through it, so
// that none can miss the operator's rules, credentials or redaction.
package fetch

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/audit"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
)

// Config is the operator's part of every request. The zero value reaches the
// public internet directly and sends no credentials.
type Config struct {
	Rules       policy.Rules
	Credentials policy.Credentials
	// Secrets are redacted from responses, like those of Credentials.
	Secrets []string
	APIs    []APIAccess
	// Audit, if not nil, gets a line for each hop.
	Audit *audit.Log
	// ProxyFor returns the http, https, socks5 or socks5h URL of the proxy for u's origin,
	// or nil to go there directly. If it is nil, all requests do.
	ProxyFor func(u *url.URL) *url.URL
	// ExtraRoots are trusted besides the system's roots.
	ExtraRoots []*x509.Certificate
	UserAgent  string
	// Lookup resolves a host name. Nil means the system's resolver.
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
}

// A Client sends requests. It is safe for concurrent use.
type Client struct {
	config  Config
	secrets redact.Set
	apis    *apiTable
	roots   func() *x509.CertPool
	pool    pool
	http1   http1Origins
	// maxSilence is the constant, except in tests.
	maxSilence time.Duration
}

// NewClient returns a client that applies config to every request.
func NewClient(config Config) *Client {
	if config.Lookup == nil {
		config.Lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if config.ProxyFor == nil {
		config.ProxyFor = func(*url.URL) *url.URL { return nil }
	}
	c := &Client{config: config, apis: newAPITable(config.APIs), maxSilence: maxSilence}
	c.secrets.Add(slices.Concat(config.Secrets, config.Credentials.Secrets())...)
	// Loading the system's roots takes longer than the rest of start-up.
	c.roots = sync.OnceValue(func() *x509.CertPool {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		for _, cert := range config.ExtraRoots {
			roots.AddCert(cert)
		}
		return roots
	})
	return c
}

// Config returns the configuration that c applies. The caller must not change it.
func (c *Client) Config() *Config { return &c.config }

// Redactor masks every secret that c knows now.
func (c *Client) Redactor() *redact.Redactor { return c.secrets.Redactor() }

// Close ends the renewals that are under way, and closes the idle connections.
func (c *Client) Close() {
	for _, api := range c.config.APIs {
		if api.Account != nil {
			api.Account.Close()
		}
	}
	c.pool.closeIdle(func(*conn) bool { return true })
}

// Do sends req and returns when the final response's header has arrived. The
// caller must close the response. Every error is an [*Error].
func (c *Client) Do(ctx context.Context, req *Request) (*Response, error) {
	return c.newCall(ctx, req).do()
}

// Handshake connects to req's origin and reports the TLS handshake. It sends
// no request. Every error is an [*Error].
func (c *Client) Handshake(ctx context.Context, req *Request) (*tlsinfo.Handshake, error) {
	call := c.newCall(ctx, req)
	defer call.cancel()
	s := &step{method: http.MethodGet, url: req.URL}
	err := call.admit(s)
	if call.entry != nil {
		call.entry.Method = "" // none is sent
	}
	if err != nil {
		return nil, call.abandon(err)
	}
	defer c.pool.makeWay(s.key)()
	conn, err := call.connect(s.key, req.URL)
	if err != nil {
		return nil, call.abandon(err)
	}
	conn.close()
	call.endHop(0, nil)
	return conn.handshake, nil
}

// An Error is a failed request, with what was learned before it failed.
// Its secrets are redacted.
type Error struct {
	Cause *errclass.Error
	// TLS is the handshake in which verification failed, if one did.
	TLS  *tlsinfo.Handshake
	Hops []Hop
	// MayHaveArrived is false only if no server can have received the request.
	MayHaveArrived bool
}

func (e *Error) Error() string { return e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// ErrorOf returns what the engine learned before err, or nothing if err is not the engine's.
func ErrorOf(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	return &Error{}
}
