package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// headStart is how long one address may stay silent before the next is tried too (RFC 8305).
const headStart = 250 * time.Millisecond

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// dial resolves name, checks each address, and connects to those very
// addresses, so that no second lookup can give another answer.
func (c *call) dial(ctx context.Context, d policy.Destination, name string) (net.Conn, error) {
	addrs, err := c.resolve(ctx, d, name)
	if err != nil {
		return nil, err
	}
	var allowed []netip.AddrPort
	var refusal error
	for _, addr := range addrs {
		if err := c.client.config.Rules.CheckAddr(d, addr); err != nil {
			refusal = cmp.Or(refusal, err)
		} else {
			allowed = append(allowed, netip.AddrPortFrom(addr.Unmap(), d.Port))
		}
	}
	if len(allowed) == 0 {
		return nil, cmp.Or[error](refusal, errclass.DNS.Errorf("Could not resolve host %q: it has no address", name))
	}
	c.enter(errclass.Connecting)
	c.hop().Addr = allowed[0]
	began := time.Now()
	conn, err := dialFirst(ctx, allowed, new(net.Dialer).DialContext)
	c.hop().Connect = time.Since(began)
	if err != nil {
		return nil, err
	}
	c.hop().Addr = peerOf(conn)
	return conn, nil
}

func (c *call) resolve(ctx context.Context, d policy.Destination, name string) ([]netip.Addr, error) {
	if addr := cmp.Or(d.Override, d.Addr()); addr.IsValid() {
		return []netip.Addr{addr}, nil
	}
	began := time.Now()
	addrs, err := c.client.config.Lookup(ctx, name)
	c.hop().DNS = time.Since(began)
	return addrs, err
}

// dialFirst returns the first connection that any of addrs accepts, or the
// first failure. Each address starts when the one before it has failed or has
// had its head start.
func dialFirst(ctx context.Context, addrs []netip.AddrPort, dial dialFunc) (net.Conn, error) {
	if len(addrs) == 1 {
		return dial(ctx, "tcp", addrs[0].String())
	}
	type attempt struct {
		conn net.Conn
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	attempts, returned := make(chan attempt), make(chan struct{})
	defer close(returned)

	var firstErr error
	for started, failed := 0, 0; failed < len(addrs); {
		var next <-chan time.Time
		if started < len(addrs) {
			go func(addr netip.AddrPort) {
				conn, err := dial(ctx, "tcp", addr.String())
				select {
				case attempts <- attempt{conn, err}:
				case <-returned:
					if err == nil {
						_ = conn.Close() // it lost the race
					}
				}
			}(addrs[started])
			started++
			next = time.After(headStart)
		}
		select {
		case result := <-attempts:
			if result.err == nil {
				return result.conn, nil
			}
			firstErr = cmp.Or(firstErr, result.err)
			failed++
		case <-next:
		}
	}
	return nil, firstErr
}

func peerOf(conn net.Conn) netip.AddrPort {
	peer, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
	return peer
}
