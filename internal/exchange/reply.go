package exchange

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Reply is a response with its body, as far as that was read, or several made into one.
type Reply struct {
	fetch.Head
	Body *body.Body
	// Size is that of the body as it came.
	Size int64
	// Partial says that the body is not all that was asked for, and one of Remarks says why.
	Partial bool
	// HasMore says that the body is one part of a longer list, and one of Remarks says so.
	HasMore bool
	// IsOfJob says that this is a look at the job which a write started, and not the write's own answer.
	IsOfJob bool
	// Remarks are shown with every view of the body.
	Remarks  []string
	Redactor *redact.Redactor

	lease   *memory.Lease
	claimed int64
	// unpins let go of the bodies that it has had.
	unpins []func()
}

// Load makes data the body of r.
func (x *Exchange) Load(r *Reply, data []byte, contentType string) {
	var location string
	if len(r.Hops) > 0 {
		location = r.URL()
	}
	r.Size = int64(len(data))
	x.attach(r, body.New(x.Workers(), body.Arrival{Data: data, ContentType: contentType, URL: location, Partial: r.Partial, Redactor: r.Redactor}))
}

// attach makes a pinned body that of r, until r is released or the call ends.
func (x *Exchange) attach(r *Reply, b *body.Body) {
	stop := context.AfterFunc(x.call, b.Unpin)
	r.Body = b
	r.unpins = append(slices.Clip(r.unpins), func() {
		if stop() {
			b.Unpin()
		}
	})
}

// Join returns a copy of the first reply that holds the memory, and masks the secrets, of them all.
func Join(replies []*Reply) *Reply {
	joined := *replies[0]
	joined.claimed, joined.unpins, joined.Redactor = 0, nil, replies[len(replies)-1].Redactor
	for _, r := range replies {
		joined.claimed, joined.unpins = joined.claimed+r.claimed, append(joined.unpins, r.unpins...)
		r.claimed, r.unpins = 0, nil
	}
	return &joined
}

// Release gives back the memory and the files of a reply that a loop has done with. Any other is held until the call ends.
func (r *Reply) Release() {
	r.lease.Release(r.claimed)
	for _, unpin := range r.unpins {
		unpin()
	}
	r.claimed, r.unpins = 0, nil
}

// Landed returns the request that gave r, which is req once its redirects are followed.
func (r *Reply) Landed(req *fetch.Request) *fetch.Request {
	final, err := weburl.Parse(r.URL())
	if !r.Redirected() || err != nil {
		return req
	}
	moved := req.To(final)
	if r.TurnedToGET() {
		return AsGET(moved)
	}
	return moved
}

// TurnedToGET reports whether a redirect changed the method. The status is then
// that of another request, and does not say what became of a write.
func (r *Reply) TurnedToGET() bool {
	return r.Redirected() && r.Hops[len(r.Hops)-1].Method != r.Hops[0].Method
}

// Refused reports whether the write that r answers was turned down by its status. A 302 or 303 often answers one that was done.
func (r *Reply) Refused() bool {
	pointsOn := r.Status == http.StatusFound || r.Status == http.StatusSeeOther
	isOwnAnswer := !r.TurnedToGET() && !r.IsOfJob
	return isOwnAnswer && !r.OK() && !pointsOn
}

// AsGET returns a request that reads req's URL. It lacks the headers that only
// make sense for a write, or that could make the answer a part of the whole.
func AsGET(req *fetch.Request) *fetch.Request {
	get := *req
	get.Method, get.Body, get.Header = http.MethodGet, fetch.Body{}, http.Header{}
	for name, values := range req.Header {
		if !isForWrites(name) {
			get.Header[name] = values
		}
	}
	return &get
}

func isForWrites(header string) bool {
	switch header {
	case "Range", "Expect", "Transfer-Encoding", "Destination", "Idempotency-Key":
		return true
	}
	return strings.HasPrefix(header, "Content-") || strings.HasPrefix(header, "If-") || strings.Contains(header, "-Method")
}
