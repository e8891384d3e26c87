package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
)

const maxHeaderBytes = 256 << 10

// connect opens a connection to u's origin. Each connection has a transport of
// its own, whose hooks belong to this call: net/http's pool would ignore the
// call's settings, outlive its deadline and replay its request.
func (c *call) connect(key connKey, u *url.URL) (*conn, error) {
	heard, onSilence := context.WithCancel(context.Background())
	conn, proxy := &conn{key: key, heard: heard}, c.client.config.ProxyFor(u)
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return c.dial(ctx, key.Destination, u.Hostname())
	}
	if proxy != nil {
		dial = c.proxyDialer(proxy)
	}
	transport := &http.Transport{
		Proxy:                  http.ProxyURL(proxy),
		OnProxyConnectResponse: checkTunnel,
		DialContext:            monitored(dial, c.client.maxSilence, onSilence),
		TLSClientConfig: &tls.Config{
			InsecureSkipVerify: true, //nolint:gosec // VerifyConnection verifies, and keeps the chain when that fails
			VerifyConnection:   func(state tls.ConnectionState) error { return c.verify(conn, state, proxy != nil) },
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
				return cmp.Or(key.certificate, &tls.Certificate{}), nil
			},
			// Some servers ask for a client's certificate only once they have seen the path.
			Renegotiation: tls.RenegotiateOnceAsClient,
		},
		ForceAttemptHTTP2:      !c.client.http1.has(key.Origin),
		HTTP2:                  pinging(c.client.maxSilence),
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	if proxy != nil && proxy.Scheme == "https" {
		transport.DialTLSContext = transport.DialContext
	}
	var began time.Time
	ctx := httptrace.WithClientTrace(c.ctx, &httptrace.ClientTrace{
		TLSHandshakeStart: func() {
			began = time.Now()
			c.enter(errclass.Handshaking)
		},
		TLSHandshakeDone: func(_ tls.ConnectionState, err error) {
			c.hop().TLS = time.Since(began)
			if err == nil {
				c.enter(errclass.Connecting)
			}
		},
	})
	var err error
	conn.ClientConn, err = transport.NewClientConn(ctx, key.Scheme, net.JoinHostPort(key.Host, strconv.Itoa(int(key.Port))))
	if err != nil && conn.handshake == nil {
		return nil, errclass.BeforeCertificate(err)
	}
	if err != nil {
		return nil, err
	}
	conn.peer = c.hop().Addr
	return conn, nil
}

// verify records the handshake in conn and checks the chain against the URL's
// host. The state's own ServerName is empty for an address, and would match anything.
func (c *call) verify(conn *conn, state tls.ConnectionState, isProxied bool) error {
	conn.handshake = &tlsinfo.Handshake{State: state, Host: conn.key.Host}
	if !isProxied {
		conn.handshake.Peer = c.hop().Addr
	}
	if conn.key.skipVerify {
		return nil
	}
	chain := state.PeerCertificates
	options := x509.VerifyOptions{DNSName: conn.key.Host, Roots: c.client.roots(), Intermediates: x509.NewCertPool()}
	for _, cert := range chain[1:] {
		options.Intermediates.AddCert(cert)
	}
	if _, err := chain[0].Verify(options); err != nil {
		failure := errclass.Certificate(chain, conn.key.Host, err)
		conn.handshake.VerifyError = c.redactor.String(failure.Message)
		c.rejected = conn.handshake
		return failure
	}
	conn.handshake.Verified = true
	return nil
}
