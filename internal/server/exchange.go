package server

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

// exchangeHeader names a request's exchange, since the SDK passes on nothing else of an HTTP request.
const exchangeHeader = "Fetchmcp-Exchange"

// An httpExchange is an HTTP request that is being served, and the writer of its response.
type httpExchange struct {
	http.ResponseWriter
	link *link
	body []byte
	// limit is the time for each message, so that a client which stops reading
	// cannot keep its call's slot for ever.
	limit time.Duration
}

// Write sends one message, with the result in place of any ticket.
func (e *httpExchange) Write(message []byte) (n int, err error) {
	e.paced(func(*http.ResponseController) {
		before, result, after := e.link.claim(message)
		if result == nil {
			_, err = e.ResponseWriter.Write(message)
			return
		}
		w := messageWriter{Writer: bufio.NewWriterSize(e.ResponseWriter, bufferSize)}
		w.around(before, result, after)
		err = w.Flush()
	})
	if err != nil {
		return 0, err
	}
	return len(message), nil
}

// Flush drops its error, which the next Write reports.
func (e *httpExchange) Flush() {
	e.paced(func(control *http.ResponseController) { _ = control.Flush() })
}

func (e *httpExchange) paced(write func(*http.ResponseController)) {
	control := http.NewResponseController(e.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(e.limit)) // it fails only where the write will
	write(control)
	_ = control.SetWriteDeadline(time.Time{})
}

// exchanges are those that are open, or were just given up. The zero value has none.
type exchanges struct {
	byName sync.Map // of *httpExchange
}

// An endpoint answers a request through its exchange.
type endpoint func(*httpExchange, *http.Request)

// serveExchange keeps an exchange open for r while serve runs.
func (s *Server) serveExchange(serve endpoint, w http.ResponseWriter, r *http.Request) {
	body, ok := bufferBody(w, r, s.timing.body)
	if !ok {
		return
	}
	e := &httpExchange{ResponseWriter: w, link: newLink(r.Context(), senderOf(r)), body: body, limit: s.timing.write}
	defer e.link.end()
	name := rand.Text()
	r.Header.Set(exchangeHeader, name)
	s.exchanges.byName.Store(name, e)
	defer func() {
		forget := func() { s.exchanges.byName.Delete(name) }
		if r.Context().Err() == nil {
			forget()
			return
		}
		// A client that hung up may also send a cancellation, which must not fit another's request alone.
		time.AfterFunc(s.timing.notice, forget)
	}()
	serve(e, r)
}

// linkOf returns the link of the request that had header, or nil if it is forgotten.
func (es *exchanges) linkOf(header http.Header) *link {
	if e, ok := es.byName.Load(header.Get(exchangeHeader)); ok {
		return e.(*httpExchange).link
	}
	return nil
}

// of returns a sender's exchanges.
func (es *exchanges) of(sender string) []*httpExchange {
	var found []*httpExchange
	for _, each := range es.byName.Range {
		if e := each.(*httpExchange); e.link.sender == sender {
			found = append(found, e)
		}
	}
	return found
}

// senderOf tells clients apart as well as a request allows: by its session, or
// else by where it comes from and what sent it. That is enough to share out
// slots, but not to keep one client's state from another.
func senderOf(r *http.Request) string {
	if session := r.Header.Get(sessionHeader); session != "" {
		return session
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return fmt.Sprintf("%q", []string{address, r.Header.Get("X-Forwarded-For"), r.UserAgent()})
}
