package fetch

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/tlsinfo"
)

// A Head is all of a response but its body. Its secrets are redacted.
type Head struct {
	Status int
	Reason string
	// Proto is HTTP/1.0, HTTP/1.1 or HTTP/2.
	Proto  string
	Header http.Header
	// TLS is nil if the last hop was plain HTTP.
	TLS *tlsinfo.Handshake
	// Hops ends with the hop that gave this response.
	Hops []Hop
	// Notes are sentences for the result, on what the engine did unasked.
	Notes []string
}

// URL returns the URL that gave the response.
func (h *Head) URL() string { return h.Hops[len(h.Hops)-1].URL }

// Redirected reports whether a redirect was followed.
func (h *Head) Redirected() bool { return len(h.Hops) > 1 }

// OK reports whether the status is 2xx.
func (h *Head) OK() bool { return h.Status/100 == 2 }

// StatusLine returns the status and its reason, as in "404 Not Found".
func (h *Head) StatusLine() string { return strings.TrimSpace(strconv.Itoa(h.Status) + " " + h.Reason) }

// ContentType returns the Content-Type header.
func (h *Head) ContentType() string { return h.Header.Get("Content-Type") }

// MediaType returns the media type in the Content-Type header.
func (h *Head) MediaType() content.MediaType { return content.TypeOf(h.ContentType()) }

// FlatHeader gives each header once, in lower case, with its values joined.
func (h *Head) FlatHeader() map[string]string {
	flat := make(map[string]string, len(h.Header))
	for name, values := range h.Header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// A Response reads as its body, decompressed and redacted. Every error from
// reading but [io.EOF] is an [*Error]. It is not safe for concurrent use.
type Response struct {
	Head
	// Length is the decoded size that the server declared, or -1.
	Length int64

	call    *call
	conn    *conn
	wire    *http.Response
	source  wireReader
	decoder decoder
	body    *redact.Reader
	read    int64
	failure *Error // the last, in reading
}

func (c *call) newResponse(wire *http.Response, conn *conn) *Response {
	_, reason, _ := strings.Cut(wire.Status, " ")
	r := &Response{
		Head: Head{
			Status: wire.StatusCode,
			Reason: c.redactor.String(reason),
			Proto:  strings.Replace(wire.Proto, "HTTP/2.0", "HTTP/2", 1),
			Header: c.shownHeader(wire),
			TLS:    conn.handshake,
			Hops:   c.hops,
			Notes:  c.notes,
		},
		Length: wire.ContentLength,
		call:   c, conn: conn, wire: wire,
		source: wireReader{body: wire.Body},
	}
	if wire.StatusCode == http.StatusSwitchingProtocols {
		// What follows is another protocol, and reading it would ignore the deadline.
		r.source.body, r.Length = http.NoBody, 0
	}
	r.decoder = newDecoder(&r.source, wire.Header)
	if codings := r.decoder.codings; len(codings) > 0 {
		r.Length = -1
		isSaved := c.req.IsSaved && r.OK()
		if isSaved && strings.HasSuffix(codings[0], "gzip") && isGzipFile(wire.Header, c.hops) {
			r.decoder.innermost = func(file *bufio.Reader) (io.ReadCloser, error) { return openGzipFile(file, c.redactor) }
		}
	}
	if c.req.IsSaved {
		r.body = c.redactor.FileReader(&r.decoder)
	} else {
		r.body = c.redactor.Reader(&r.decoder)
	}
	return r
}

// Unmask makes r read as the body was sent, for a caller that masks all that it
// makes of it: a mask would damage an archive. It must come before the first Read.
func (r *Response) Unmask() { r.body = redact.New().Reader(&r.decoder) }

// UnmaskCookies is [Response.Unmask] for the values of earned cookies alone. A
// form may repeat one as its guard against forgery, and must be sent back with it.
func (r *Response) UnmaskCookies() {
	r.body = r.call.client.secrets.WithoutCookies().With(r.call.req.Credentials.Secrets()...).Reader(&r.decoder)
}

// shownHeader returns the header as the server sent it, less its secrets.
func (c *call) shownHeader(wire *http.Response) http.Header {
	if len(wire.TransferEncoding) > 0 { // net/http takes it out
		wire.Header["Transfer-Encoding"] = wire.TransferEncoding
	}
	if c.redactor == nil {
		return wire.Header
	}
	header := make(http.Header, len(wire.Header))
	for name, values := range wire.Header {
		for _, value := range values {
			header.Add(c.redactor.String(strings.ToLower(name)), c.redactor.String(value))
		}
	}
	return header
}

func (r *Response) Read(p []byte) (int, error) {
	// A compression bomb can yield for long without touching the network.
	if err := r.call.ctx.Err(); err != nil {
		return 0, r.fail(err)
	}
	n, err := r.body.Read(p)
	r.read += int64(n)
	switch _, isClassified := errors.AsType[*errclass.Error](err); {
	case r.source.err != nil && err != nil:
		return n, r.fail(r.source.err)
	case isClassified:
		return n, r.fail(err)
	case err != nil && !errors.Is(err, io.EOF):
		return n, r.fail(errclass.HTTP.Errorf("The body cannot be decoded as %s: %v", r.Header.Get("Content-Encoding"), err))
	}
	return n, err
}

func (r *Response) fail(err error) error {
	r.failure = r.call.failure(err)
	return r.failure
}

// Redactor masks all that this call must not show, for text that is made from the body.
func (r *Response) Redactor() *redact.Redactor { return r.call.redactor }

// Redactions returns the number of secrets masked in what has been read.
func (r *Response) Redactions() int { return r.body.Masked() }

// Close releases the connection. It must be called once.
func (r *Response) Close() {
	r.decoder.close()
	r.call.release(r.wire, r.conn, r.source.drained)
	r.call.endHop(r.read, r.failure)
	r.call.cancel()
}

// A wireReader remembers how the connection's side of a body ended, which a
// decompressor would otherwise report as corrupt data.
type wireReader struct {
	body    io.Reader
	drained bool
	err     error
}

func (w *wireReader) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	if errors.Is(err, io.EOF) {
		w.drained = true
	} else if err != nil {
		w.err = err
	}
	return n, err
}
