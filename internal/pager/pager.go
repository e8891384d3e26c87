// Package pager reads the pages of a JSON answer as if they had been one. It
// stays on one origin, and never lets a part pass for the whole.
package pager

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/view"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// MaxPages is the most pages that one call reads.
const MaxPages = 100

// Options say how far to follow an answer. The zero value reads one page.
type Options struct {
	MaxPages int
	// Next is a jq filter that gives a page's successor. Without it, the usual links are followed.
	Next string
	// Resume spells the call that would send req, for a walk that stopped before it.
	Resume func(req *fetch.Request) string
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
	if o.MaxPages > 1 && w.follows(req.Method) {
		how.Patience = max(how.Patience, exchange.WhenAsked)
	}
	first, err := x.Send(&current, how)
	if err != nil || !first.OK() {
		return first, err
	}
	if first.Partial || first.Body.JSON() == "" {
		if o.MaxPages > 1 && first.Size > 0 {
			first.Remarks = append(first.Remarks, "Only one page was read: max_pages joins pages that are each one JSON value.")
		}
		return first, nil
	}
	end := w.follow(first.Landed(&current), first)
	return w.reply(first, end), nil
}

// A walk is the state of one Read.
type walk struct {
	Options
	exchange *exchange.Exchange

	pages []string
	size  int64
	// replies are those of pages, which hold their memory.
	replies []*exchange.Reply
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

func (w *walk) follows(method string) bool { return method == http.MethodGet || w.Next != "" }

// follow takes in page, which req gave, and the pages after it.
func (w *walk) follow(req *fetch.Request, page *exchange.Reply) ending {
	w.isNew(identity(req)...)
	w.isNew(page.Body.JSON(), page.Header.Get("Link"))
	for {
		w.add(page)
		next, end := w.after(req, page)
		if next == nil {
			return end
		}
		if page, req, end = w.turn(next); page == nil {
			return end
		}
	}
}

func (w *walk) add(page *exchange.Reply) {
	w.pages, w.replies = append(w.pages, page.Body.JSON()), append(w.replies, page)
	w.size += page.Size
	if w.MaxPages > 1 {
		w.exchange.Progress(fmt.Sprintf("Read page %d", len(w.pages)))
	}
}

// after returns the request for the page after the one that req gave, or else how the walk ends.
func (w *walk) after(req *fetch.Request, page *exchange.Reply) (*fetch.Request, ending) {
	next, err := w.successor(req, page)
	switch {
	case err != nil:
		return nil, ending{reason: err.Error()}
	case next == nil:
		if failure := view.Failure(page.Body.JSON()); failure != "" && len(w.pages) > 1 {
			return nil, ending{"the last of them reports a failure: " + failure, req}
		}
		return nil, ending{}
	case weburl.OriginOf(next.URL) != weburl.OriginOf(req.URL):
		return nil, elsewhere(next)
	case !w.follows(req.Method):
		return nil, ending{reason: "there is a next page, but a " + req.Method + " is repeated only when next says how"}
	case !w.isNew(identity(next)...):
		return nil, ending{reason: "the next page is one that was read already, which is a loop"}
	case len(w.pages) >= w.MaxPages:
		return nil, ending{reasonMaxPages, next}
	}
	return next, ending{}
}
