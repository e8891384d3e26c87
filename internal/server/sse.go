package server

import (
	"context"
	"crypto/rand"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fetchmcp/fetchmcp/internal/content"
)

// messagesPath is where SSE clients post. Proxies set up for FastMCP servers route it.
const messagesPath = "/messages/"

// sse serves the HTTP+SSE transport, in which a session lasts as long as its
// stream. The SDK's handler would hide each message's headers from the tools.
type sse struct {
	server *mcp.Server

	mu       sync.Mutex
	sessions map[string]*sseSession
}

func (s *Server) newSSE() *sse {
	return &sse{server: s.newMCP(s.exchanges.linkOf), sessions: map[string]*sseSession{}}
}

func (h *sse) serve(w *httpExchange, r *http.Request) {
	switch r.Method {
	case http.MethodGet:
		h.stream(w, r)
	case http.MethodPost:
		h.post(w, r)
	default:
		w.Header().Set("Allow", "GET, POST")
		http.Error(w, "Method not allowed", http.StatusMethodNotAllowed)
	}
}

func (h *sse) stream(w http.ResponseWriter, r *http.Request) {
	id := rand.Text()
	session := &sseSession{
		SSEServerTransport: &mcp.SSEServerTransport{Endpoint: messagesPath + "?session_id=" + id, Response: w},
		id:                 id, inbox: make(chan jsonrpc.Message), done: r.Context().Done(), header: r.Header,
	}
	if !h.add(id, session) {
		refuseSession(w)
		return
	}
	defer h.remove(id)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no")
	if connected, err := h.server.Connect(r.Context(), session, nil); err == nil {
		_ = connected.Wait() // with the client gone there is no one to tell
	}
}

func (h *sse) add(id string, session *sseSession) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.sessions) >= maxSessions {
		return false
	}
	h.sessions[id] = session
	return true
}

func (h *sse) remove(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sessions, id)
}

func (h *sse) post(w *httpExchange, r *http.Request) {
	h.mu.Lock()
	session := h.sessions[r.URL.Query().Get("session_id")]
	h.mu.Unlock()
	if session == nil {
		http.Error(w, "Session not found: this server speaks SSE, so open its stream with GET first", http.StatusNotFound)
		return
	}
	if content.TypeOf(r.Header.Get("Content-Type")) != "application/json" {
		http.Error(w, "Content-Type must be application/json", http.StatusUnsupportedMediaType)
		return
	}
	message, err := decodeMessage(strings.TrimSpace(string(w.body)))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if req, ok := message.(*jsonrpc.Request); ok {
		req.Extra = &mcp.RequestExtra{Header: session.headerFor(r)}
	}
	select {
	case session.inbox <- message:
		w.WriteHeader(http.StatusAccepted)
	case <-session.done:
		http.Error(w, "Session closed", http.StatusNotFound)
	}
}

// An sseSession writes through the SDK's transport, and reads from its own inbox.
type sseSession struct {
	*mcp.SSEServerTransport
	mcp.Connection
	id     string
	inbox  chan jsonrpc.Message
	done   <-chan struct{}
	header http.Header // of the request that opened the stream
}

// headerFor returns a message's headers over the stream's: some clients send their key only once.
func (s *sseSession) headerFor(r *http.Request) http.Header {
	header := s.header.Clone()
	header.Del("Cache-Control") // it was about the stream
	maps.Copy(header, r.Header)
	header[exchangeHeader] = s.header[exchangeHeader] // the reply goes to the stream
	return header
}

func (s *sseSession) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	s.Connection, err = s.SSEServerTransport.Connect(ctx)
	return s, err
}

func (s *sseSession) SessionID() string { return s.id }

func (s *sseSession) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.inbox:
		return message, nil
	case <-s.done:
		return nil, io.EOF
	}
}
