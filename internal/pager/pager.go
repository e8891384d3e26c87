// Package pager reads the pages of a JSON or XML answer as if they had been one. It
// stays on one origin, and never lets a part pass for the whole.
package pager

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/listing"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// MaxPages is the most pages that one call reads.
const MaxPages = 100

// Options say how far to follow an answer. The zero value reads one page.
type Options struct {
	MaxPages int
	// Next is a jq filter that gives a page's successor. Without it, the usual links are followed.
	Next string
	// Item is the JSON that Next sees as $item.
	Item string
	// ShownBytes is the size up to which the caller shows a page whole. A count
	// in a single page gets a hint only if it is larger, or if this is zero.
	ShownBytes int
	// Filter is the jq filter of the view, if any. A count that it reads gets no hint.
	Filter string
	// GoOn, if not nil, spells the call that goes on from where a walk stopped.
	GoOn func(Resumption) string
}

// A Resumption is what a later call needs to go on with a walk.
type Resumption struct {
	Request *fetch.Request
	// BodyPatch is the JSON object, if any, that turned the first request's body into this one's.
	BodyPatch string
	// Next is the walk's filter, made to count pages from here.
	Next string
}

// Check reports options that cannot work for a request with this method.
func (o Options) Check(method string) error {
	if o.Next == "" {
		return nil
	}
	if method != http.MethodGet && method != http.MethodPost {
		return fmt.Errorf("next repeats the request, so it goes with GET or POST, and not with %s", method)
	}
	if err := jq.Check(o.Next); err != nil {
		return fmt.Errorf("next: %w", err)
	}
	return nil
}

// Read sends req, and follows its answer as far as o says. It fails only if the
// first page does: the reply's remarks say what ended the walk after that.
func Read(x *exchange.Exchange, req *fetch.Request, o Options, how exchange.Reading) (*exchange.Reply, error) {
	w := &walk{Options: o, exchange: x, seen: map[digest]bool{}}
	current := *req
	if o.MaxPages > 1 && current.Jar == nil {
		current.Jar = session.NewJar() // some cursors hold only with the cookie that came with them
	}
	if o.MaxPages > 1 && w.maySend(req) {
		how.Patience = max(how.Patience, exchange.WhenAsked)
	}
	first, err := x.Send(&current, how)
	if err != nil || !first.OK() {
		return first, err
	}
	landed := first.Landed(&current)
	response := w.responseOf(landed, first)
	if first.Partial || response.JSON == "" {
		if o.MaxPages > 1 && first.Size > 0 {
			first.Remarks = append(first.Remarks, "Only one page was read: max_pages joins pages that are each one JSON value, or XML.")
		}
		return first, nil
	}
	w.isNew(identity(landed)...)
	if o.MaxPages > 1 {
		w.isNew(response.JSON, first.Header.Get("Link"))
	}
	w.add(landed, first, listing.Read(response))
	return w.reply(w.follow()), nil
}

// A walk is the state of one Read.
type walk struct {
	Options
	exchange *exchange.Exchange

	pages []*listing.Page
	// replies are those of pages, which hold their memory.
	replies []*exchange.Reply
	size    int64
	// lastRequest gave the last page, and lastStep has the arguments that next made for it.
	lastRequest *fetch.Request
	lastStep    url.Values
	bodyPatch   string
	// seen has the requests that were sent, and the pages that came back.
	seen map[digest]bool
}

type digest [sha256.Size]byte

// isNew reports whether the walk meets these texts for the first time.
func (w *walk) isNew(texts ...string) bool {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintln(hash, text)
	}
	key := digest(hash.Sum(nil))
	known := w.seen[key]
	w.seen[key] = true
	return !known
}

// maySend reports whether req may be sent for a page. A write is repeated only if the caller says how.
func (w *walk) maySend(req *fetch.Request) bool { return w.Next != "" || w.exchange.Reads(req) }

func (w *walk) add(req *fetch.Request, reply *exchange.Reply, page *listing.Page) {
	w.pages, w.replies = append(w.pages, page), append(w.replies, reply)
	w.lastRequest, w.size = req, w.size+reply.Size
	if w.MaxPages > 1 {
		w.exchange.Progress(fmt.Sprintf("Read page %d", len(w.pages)))
	}
}

func (w *walk) lastPage() *listing.Page { return w.pages[len(w.pages)-1] }

// follow takes in the pages after the first.
func (w *walk) follow() ending {
	for {
		next, end := w.successor()
		switch {
		case next == nil:
			return w.orFailure(end)
		case weburl.OriginOf(next.URL) != weburl.OriginOf(w.lastRequest.URL):
			return elsewhere(next)
		case operationOf(next) == "mutation":
			return ending{reason: "the request is a GraphQL mutation, which is never repeated"}
		case !w.maySend(next):
			return ending{reason: "there is a next page, but its request is a write, which is sent only when next says how"}
		case !w.isNew(identity(next)...):
			return ending{reason: "the next page is one that was read already, which is a loop"}
		case len(w.pages) >= w.MaxPages:
			return ending{reason: reasonMaxPages, unread: next}
		}
		if end := w.turn(next); end.reason != "" {
			return end
		}
	}
}

// orFailure returns end, unless a later page leads nowhere because it failed, and can be asked for again.
func (w *walk) orFailure(end ending) ending {
	if len(w.pages) == 1 {
		return end
	}
	if failure := troubleIn(w.lastPage()).Failure; failure != "" {
		return ending{reason: "the last of them reports a failure: " + failure, unread: w.lastRequest}
	}
	return end
}
