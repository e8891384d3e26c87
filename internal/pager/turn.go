package pager

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	maxRedirects = 5
	maxExcerpt   = 200
)

// turn gets a page after the first, and returns the request that gave it. If it
// gets none that can be joined to the others, it says why.
func (w *walk) turn(req *fetch.Request) (*exchange.Reply, *fetch.Request, ending) {
	follows := req.FollowRedirects
	for redirects := 0; ; redirects++ {
		once := *req
		once.FollowRedirects = false // the engine would follow one to another origin
		page, err := w.exchange.Send(&once, exchange.Reading{Limit: max(exchange.MaxBody-int(w.size), 1), Patience: exchange.WhenAsked})
		if err != nil {
			return nil, nil, failed(req, err)
		}
		if moved := redirected(req, page); moved != nil && follows && redirects < maxRedirects {
			if weburl.OriginOf(moved.URL) != weburl.OriginOf(req.URL) {
				return nil, nil, elsewhere(moved)
			}
			req = moved
			continue
		}
		if reason := w.unfit(page); reason != "" {
			return nil, nil, ending{reason, req}
		}
		if !w.isNew(page.Body.JSON(), page.Header.Get("Link")) {
			return nil, nil, ending{reason: "the next page repeats one that was read already, so the server ignores what should turn the page"}
		}
		return page, req, ending{}
	}
}

// redirected returns the same request for the URL to which page sends it, or nil.
func redirected(req *fetch.Request, page *exchange.Reply) *fetch.Request {
	keepsMethod := page.Status == http.StatusTemporaryRedirect || page.Status == http.StatusPermanentRedirect || req.Method == http.MethodGet
	location := page.Header.Get("Location")
	target, err := weburl.Resolve(req.URL, location)
	if page.Status/100 != 3 || !keepsMethod || location == "" || err != nil {
		return nil
	}
	return req.To(target)
}

// unfit says why page cannot be joined to those before it, or returns "".
func (w *walk) unfit(page *exchange.Reply) string {
	text, _ := page.Body.Text()
	excerpt := content.Abridge(strings.Join(strings.Fields(content.Cut(text, 4*maxExcerpt)), " "), maxExcerpt)
	switch json := page.Body.JSON(); {
	case !page.OK():
		status := page.StatusLine()
		if wait := page.Header.Get("Retry-After"); wait != "" {
			status += ", Retry-After: " + content.Abridge(wait, maxExcerpt)
		}
		return strings.TrimSuffix(fmt.Sprintf("the next one gave %s: %s", status, excerpt), ": ")
	case page.Partial && w.size+page.Size >= exchange.MaxBody:
		return "the next one would pass the limit of " + content.Size(exchange.MaxBody)
	case page.Partial:
		return "the timeout passed"
	case text == "" && page.Size == 0:
		return "the next one is empty, which may mean that there are no more"
	case json == "" || kindOf(json) != kindOf(w.pages[0]):
		return fmt.Sprintf("the next one is not %s as the first is: %s", jsonx.WithArticle(kindOf(w.pages[0])), excerpt)
	}
	return ""
}
