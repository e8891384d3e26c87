package server

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type (
	// requestKey holds the context of a sessionless HTTP request.
	requestKey struct{}
	// seatKey holds the *seat of the session that a request opens.
	seatKey struct{}
)

// streamable serves every protocol version on one path. The SDK serves the
// sessionless versions only from a handler that keeps no sessions.
type streamable struct {
	stateless, stateful http.Handler // stateful is nil under --stateless-http
	sessions            *sessions
}

func (s *Server) newStreamable(sessions *sessions, stateless bool) *streamable {
	newHandler := func(server *mcp.Server, stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless: stateless, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxMessage,
			DisableLocalhostProtection: true, // the gate does this, and knows of --allow-remote
		})
	}
	h := &streamable{stateless: newHandler(s.newMCP(inline), true), sessions: sessions}
	if !stateless {
		server := s.newMCP(inline)
		server.AddReceivingMiddleware(h.seatSessions)
		h.stateful = newHandler(server, false)
	}
	return h
}

func (h *streamable) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch id := r.Header.Get("Mcp-Session-Id"); {
	case h.stateful == nil || r.Header.Get("Mcp-Protocol-Version") >= sessionlessVersion:
		h.stateless.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), requestKey{}, r.Context())))
	case id != "" || r.Method != http.MethodPost:
		defer h.sessions.leave(h.sessions.enter(id))
		h.stateful.ServeHTTP(w, r)
	default:
		seat := h.sessions.reserve()
		if seat == nil {
			refuseSession(w)
			return
		}
		defer h.sessions.leave(seat)
		h.stateful.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), seatKey{}, seat)))
	}
}

// seatSessions gives each new session the seat that its first request reserved.
func (h *streamable) seatSessions(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if initialize, ok := req.(*mcp.ServerRequest[*mcp.InitializeParams]); ok && err == nil {
			h.sessions.occupy(ctx.Value(seatKey{}).(*seat), initialize.Session)
		}
		return result, err
	}
}

// whileClientWaits ends a call with its sessionless HTTP request. The SDK does
// that only under the newest protocol, though no older client can collect the
// reply later either.
func whileClientWaits(ctx context.Context) context.Context {
	request, ok := ctx.Value(requestKey{}).(context.Context)
	if !ok {
		return ctx
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(request, cancel)
	return ctx
}
