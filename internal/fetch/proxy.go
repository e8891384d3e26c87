package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
)

// proxyDialer connects to proxy. The operator named it, so its own address is not checked.
func (c *call) proxyDialer(proxy *url.URL) dialFunc {
	dial := new(net.Dialer).DialContext
	if proxy.Scheme == "https" {
		// The proxy's certificate is verified whatever the call says of the origin's.
		dial = (&tls.Dialer{Config: &tls.Config{RootCAs: c.client.roots()}}).DialContext
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		c.enter(errclass.Connecting)
		began := time.Now()
		conn, err := dial(ctx, network, address)
		c.hop().Connect = time.Since(began)
		if err != nil {
			cause := errclass.Classify(err, errclass.Connecting)
			return nil, cause.Type.Errorf("The proxy (--proxy) cannot be reached: %s", cause.Message)
		}
		c.hop().Addr = peerOf(conn)
		return conn, nil
	}
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode != http.StatusOK {
		return errclass.Connect.Errorf("The proxy (--proxy) refused the tunnel: %s", response.Status)
	}
	return nil
}
