package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/config"
)

const idleConnection = 2 * time.Minute

// ListenAndServe serves over HTTP until ctx ends, and then lets running calls finish for a bounded time.
// Every client must send token as its bearer token, unless it is empty.
func (s *Server) ListenAndServe(ctx context.Context, settings config.HTTP, token string) error {
	address := net.JoinHostPort(settings.Host, strconv.Itoa(settings.Port))
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		if op, ok := errors.AsType[*net.OpError](err); ok {
			err = op.Err
		}
		return fmt.Errorf("cannot listen on %s (%w); choose another --host or --port", address, err)
	}
	return s.serve(ctx, &drainingListener{TCPListener: listener.(*net.TCPListener)}, settings, token)
}

func (s *Server) serve(ctx context.Context, listener *drainingListener, settings config.HTTP, token string) error {
	streams, endStreams := context.WithCancel(context.Background())
	defer endStreams()
	defer s.stopCalls() // those that wait for a retry
	sessions := newSessions(maxSessions, idleSession)
	defer sessions.closeAll()
	server := &http.Server{
		Handler:           s.handler(streams, s.newGate(listener.Addr(), settings.AllowRemote, token), s.routes(settings, sessions), settings.Path),
		ReadHeaderTimeout: s.timing.header,
		IdleTimeout:       idleConnection,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	s.log.Info("Listening", "url", "http://"+listener.Addr().String()+settings.Path)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.log.Info("Stopping: running calls may finish", "within", s.timing.drain)
	giveUp := time.AfterFunc(s.timing.drain, s.stopCalls)
	defer giveUp.Stop()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timing.drain+2*s.timing.flush)
	defer cancel()

	// Shutdown drops a request that it has not read yet, and a load balancer cannot
	// send that again. So the connections that were accepted get a moment first.
	if err := listener.drain(); err != nil && !errors.Is(err, net.ErrClosed) {
		return err
	}
	time.Sleep(s.timing.arrival)

	// Shutdown also waits for the streams that only listen. They are ended a moment
	// after the last reply: a client drops what it has not handled when its stream ends.
	go func() {
		s.awaitCalls(s.timing.drain + s.timing.flush)
		time.AfterFunc(s.timing.linger, endStreams)
	}()
	if errors.Is(server.Shutdown(deadline), context.DeadlineExceeded) {
		s.log.Warn("Closing the connections of clients that did not finish")
		return server.Close()
	}
	return nil
}

// routes returns the MCP endpoints, by path without a trailing slash.
func (s *Server) routes(settings config.HTTP, sessions *sessions) map[string]endpoint {
	path := strings.TrimSuffix(settings.Path, "/")
	if !settings.SSE {
		return map[string]endpoint{path: s.newStreamable(sessions, settings.Stateless).serve}
	}
	sse := s.newSSE().serve
	return map[string]endpoint{path: sse, strings.TrimSuffix(messagesPath, "/"): sse}
}

// handler passes requests through the gate to their route. Those that only listen end when streams does.
func (s *Server) handler(streams context.Context, g gate, routes map[string]endpoint, path string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch route := routes[strings.TrimSuffix(r.URL.Path, "/")]; {
		case !g.admitsOrigin(w, r):
		case r.URL.Path == config.HealthPath:
			_, _ = io.WriteString(w, "ok\n")
		case route == nil:
			http.Error(w, "Not found: the MCP endpoint is "+path, http.StatusNotFound)
		case g.authenticates(w, r):
			if r.Method == http.MethodGet {
				r = r.WithContext(endingWith(r.Context(), streams))
			}
			s.serveExchange(route, w, r)
		}
	})
}
