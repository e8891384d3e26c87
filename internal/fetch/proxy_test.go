package fetch

import (
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// through sends everything through a proxy, with the guard at its default.
func through(t *testing.T, proxyURL string) func(*Config) {
	proxy, err := url.Parse(proxyURL)
	testkit.Must(t, err)
	return func(c *Config) { c.ProxyFor, c.Rules.AllowPrivate = func(*url.URL) *url.URL { return proxy }, false }
}

// splice joins client to origin until either side closes.
func splice(client io.ReadWriteCloser, origin *testkit.Origin) {
	defer client.Close()
	server, err := net.Dial("tcp", origin.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

func tunnelTo(origin *testkit.Origin) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
			splice(conn, origin)
		}
	}
}

func TestHTTPSThroughCONNECT(t *testing.T) {
	root := testkit.Issue(t, "Root", nil, testkit.AsCA)
	origin := testkit.NewTLSOrigin(t, testkit.Presenting(testkit.Issue(t, "a.test", root)), testkit.OK)
	proxyCert := testkit.Issue(t, "proxy", root, func(c *x509.Certificate) { c.IPAddresses = []net.IP{loopback.AsSlice()} })
	for scheme, proxy := range map[string]*testkit.Origin{
		"http":  testkit.NewOrigin(t, tunnelTo(origin)),
		"https": testkit.NewTLSOrigin(t, testkit.Presenting(proxyCert), tunnelTo(origin)),
	} {
		client := newClient(t, trusting(root), through(t, scheme+"://ann:pw@127.0.0.1:"+proxy.Port()))
		head, body := mustSend(t, client, newRequest(t, "GET", "https://a.test/"))
		testkit.Equal(t, body, "ok")
		testkit.That(t, head.TLS.Verified, "the handshake is marked verified")
		seen := proxy.Last(t)
		testkit.Equal(t, seen.Method+" "+seen.Target+" "+seen.Header.Get("Proxy-Authorization"), "CONNECT a.test:443 Basic YW5uOnB3")
		testkit.Equal(t, origin.Last(t).Header.Get("Proxy-Authorization"), "")

		_, _, err := send(t, client, newRequest(t, "GET", "https://b.test/"))
		testkit.Fails(t, err, "hostname mismatch")
	}
}

func TestSOCKS5ResolvesTheName(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer listener.Close()
	const wantRequest = "\x05\x01\x00\x03\x06a.test\x00\x50"
	requests := make(chan string, 1)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		greeting, request := make([]byte, 3), make([]byte, len(wantRequest))
		_, _ = io.ReadFull(conn, greeting)
		_, _ = io.WriteString(conn, "\x05\x00")
		_, _ = io.ReadFull(conn, request)
		requests <- string(request)
		_, _ = io.WriteString(conn, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
		splice(conn, origin)
	}()
	_, body := mustSend(t, newClient(t, through(t, fmt.Sprint("socks5://", listener.Addr()))), newRequest(t, "GET", "http://a.test/"))
	testkit.Equal(t, body, "ok")
	testkit.Equal(t, <-requests, wantRequest)
}

func TestProxyRefusals(t *testing.T) {
	proxy := testkit.NewOrigin(t, testkit.Reply(http.StatusProxyAuthRequired, "", ""))
	overridden, routed := newRequest(t, "GET", "http://a.test"), newRequest(t, "GET", "http://a.test")
	overridden.DNSOverride = map[string]netip.Addr{"a.test": loopback}
	routed.Header.Set("Host", "localhost")
	for want, req := range map[string]*Request{
		"dns_override cannot be used with --proxy": overridden,
		"Host header cannot be used":               routed,
		"private/local":                            newRequest(t, "GET", proxy.URL),
		"refused the tunnel: 407":                  newRequest(t, "GET", "https://a.test"),
	} {
		_, _, err := send(t, newClient(t, through(t, proxy.URL)), req)
		testkit.Fails(t, err, want)
	}
	testkit.Equal(t, len(proxy.Seen()), 1)

	_, _, err := send(t, newClient(t, through(t, "http://127.0.0.1:"+testkit.FreePort(t))), newRequest(t, "GET", "http://a.test"))
	testkit.Fails(t, err, "CONNECT_ERROR", "--proxy", "refused")
}

func TestAHostThatGoesDirectGetsTheFullGuard(t *testing.T) {
	proxy, origin := testkit.NewOrigin(t, testkit.OK), testkit.NewOrigin(t, testkit.OK)
	client := newClient(t, through(t, proxy.URL), func(c *Config) {
		always := c.ProxyFor
		c.ProxyFor = func(u *url.URL) *url.URL {
			if u.Hostname() == "direct.test" {
				return nil
			}
			return always(u)
		}
	})
	mustSend(t, client, newRequest(t, "GET", "http://proxied.test/a"))
	_, _, err := send(t, client, newRequest(t, "GET", "http://direct.test:"+origin.Port()))
	testkit.Fails(t, err, "private/local")
	testkit.Equal(t, []int{len(proxy.Seen()), len(origin.Seen())}, []int{1, 0})
}
