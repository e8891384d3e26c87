package pager

import (
	"fmt"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
)

// An ending says why a walk stopped before its last page. The zero value is for one that did not.
type ending struct {
	// reason is a clause.
	reason string
	// unread, if not nil, is the request with which to go on.
	unread *fetch.Request
}

const reasonMaxPages = "max_pages was reached"

func elsewhere(req *fetch.Request) ending {
	return ending{reason: fmt.Sprintf("the next page is on another origin, which is not followed: %s", req.URL.Redacted())}
}

// reply returns the pages as one, under the first one's head.
func (w *walk) reply(first *exchange.Reply, end ending) *exchange.Reply {
	whole := exchange.Join(w.replies)
	if len(w.pages) > 1 {
		merged, clash := merge(w.pages)
		w.exchange.Load(whole, merged, "application/json")
		whole.Size, whole.Header = w.size, first.Header.Clone()
		whole.Header.Del("Link")
		whole.Header.Del("X-Next-Page")
		if clash != "" {
			whole.Remarks = append(whole.Remarks, fmt.Sprintf("%s is of different types in different pages, so some of its values are left out.", clash))
		}
	}
	if remark := w.remark(end); remark != "" {
		whole.Remarks = append(whole.Remarks, whole.Redactor.Shown(remark))
	}
	whole.Partial = end.reason != "" && w.MaxPages > 1
	whole.HasMore = end.reason != ""
	return whole
}

func (w *walk) remark(end ending) string {
	switch {
	case w.MaxPages <= 1 && end.reason == "":
		return ""
	case w.MaxPages <= 1 && end.reason == reasonMaxPages:
		return "There is a next page: max_pages reads the pages as one."
	case w.MaxPages <= 1:
		return "More may follow: " + end.reason + "."
	case end.reason == "":
		return fmt.Sprintf("Read %d page(s), and found no more.", len(w.pages))
	}
	remark := fmt.Sprintf("INCOMPLETE: stopped after %d page(s), because %s.", len(w.pages), end.reason)
	if end.unread != nil {
		remark += " To go on: " + w.Resume(end.unread)
	}
	return remark
}

// failed is the ending of a walk whose request for the next page failed.
func failed(req *fetch.Request, err error) ending {
	if cause := errclass.Of(err); cause.Type != errclass.Timeout {
		return ending{fmt.Sprintf("the next one failed with %v", cause), req}
	}
	return ending{"the timeout passed", req}
}
