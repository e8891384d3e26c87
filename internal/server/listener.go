package server

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// A drainingListener can close without losing the connections that the system
// has already completed for it. Closing would reset those, and a load balancer
// that has sent its request on one cannot safely send it again.
type drainingListener struct {
	*net.TCPListener
	draining atomic.Bool
}

// drain makes Accept close the listener as soon as no connection is waiting.
func (l *drainingListener) drain() error {
	l.draining.Store(true)
	return l.SetDeadline(time.Now()) // wakes an Accept that is blocked
}

func (l *drainingListener) Accept() (net.Conn, error) {
	for {
		if l.draining.Load() && (l.SetDeadline(time.Time{}) != nil || !hasWaitingConn(l.TCPListener)) {
			_ = l.Close() // the error that Accept then gives ends the server's loop
		}
		conn, err := l.TCPListener.Accept()
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return conn, err
		}
	}
}
