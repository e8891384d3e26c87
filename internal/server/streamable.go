package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const sessionHeader = "Mcp-Session-Id"

// seatKey holds the *seat of the session that a request opens.
type seatKey struct{}

// streamable serves every protocol version on one path. The SDK serves the
// sessionless versions only from a handler that keeps no sessions.
type streamable struct {
	stateless, stateful http.Handler // stateful is nil under --stateless-http
	sessions            *sessions
	exchanges           *exchanges
}

func (s *Server) newStreamable(sessions *sessions, stateless bool) *streamable {
	newHandler := func(server *mcp.Server, stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless: stateless, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxMessage,
			DisableLocalhostProtection: true, // the gate does this, and knows of --allow-remote
		})
	}
	h := &streamable{stateless: newHandler(s.newMCP(s.exchanges.linkOf), true), sessions: sessions, exchanges: &s.exchanges}
	if !stateless {
		server := s.newMCP(s.exchanges.linkOf)
		server.AddReceivingMiddleware(h.seatSessions)
		h.stateful = newHandler(server, false)
	}
	return h
}

func (h *streamable) serve(w *httpExchange, r *http.Request) {
	switch id := r.Header.Get(sessionHeader); {
	case h.stateful == nil || r.Header.Get("Mcp-Protocol-Version") >= sessionlessVersion:
		h.cancelSessionless(w)
		h.stateless.ServeHTTP(w, r)
	case id != "" && r.Method == http.MethodDelete:
		for _, e := range h.exchanges.of(id) {
			e.link.end() // the SDK would wait for the session's calls
		}
		h.stateful.ServeHTTP(w, r)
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
		initialize, ok := req.(*mcp.ServerRequest[*mcp.InitializeParams])
		opens := ok && initialize.Session.InitializeParams() == nil
		result, err := next(ctx, method, req)
		if opens && err == nil {
			h.sessions.occupy(ctx.Value(seatKey{}).(*seat), initialize.Session)
		}
		return result, err
	}
}

// cancelSessionless acts on notice if it is a cancellation, which the SDK can
// match to a request only within a session. Ids repeat from client to client,
// so if two requests fit, neither is cancelled.
func (h *streamable) cancelSessionless(notice *httpExchange) {
	if gjson.GetBytes(notice.body, "method").Str != methodCancelled {
		return
	}
	id := gjson.GetBytes(notice.body, "params.requestId").Raw
	fitting := slices.DeleteFunc(h.exchanges.of(notice.link.sender), func(e *httpExchange) bool {
		return gjson.GetBytes(e.body, "id").Raw != id
	})
	if len(fitting) == 1 {
		fitting[0].link.end()
	}
}
