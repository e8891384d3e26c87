package pager

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/listing"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	maxRedirects = 5
	maxExcerpt   = 200
)

// turn adds the page that req gives. If it gets none that can be joined to the others, it says why.
func (w *walk) turn(req *fetch.Request) ending {
	follows := req.FollowRedirects
	for redirects := 0; ; redirects++ {
		once := *req
		once.FollowRedirects = false // the engine would follow one to another origin
		page, err := w.exchange.Send(&once, exchange.Reading{Limit: max(exchange.MaxBody-int(w.size), 1), Patience: exchange.WhenAsked})
		if err != nil {
			return failed(req, err)
		}
		if moved := redirected(req, page); moved != nil && follows && redirects < maxRedirects {
			if weburl.OriginOf(moved.URL) != weburl.OriginOf(req.URL) {
				return elsewhere(moved)
			}
			page.Release()
			req = moved
			continue
		}
		response := w.responseOf(req, page)
		if reason := w.unfit(page, response); reason != "" {
			return ending{reason: reason, unread: req}
		}
		if !w.isNew(response.JSON, page.Header.Get("Link")) {
			return ending{reason: "the next page repeats one that was read already, so the server ignores what should turn the page"}
		}
		w.add(req, page, listing.Continuing(w.pages[0], response))
		return ending{}
	}
}

// redirected returns the same request for the URL to which page sends it, or nil.
func redirected(req *fetch.Request, page *exchange.Reply) *fetch.Request {
	keepsMethod := page.Status == http.StatusTemporaryRedirect || page.Status == http.StatusPermanentRedirect || req.Method == http.MethodGet
	location := page.Header.Get("Location")
	target, err := weburl.Resolve(req.URL, location)
	isRedirect := page.Status/100 == 3 && location != "" && err == nil
	if !isRedirect || !keepsMethod {
		return nil
	}
	return req.To(target)
}

// unfit says why page cannot be joined to those before it, or returns "".
func (w *walk) unfit(page *exchange.Reply, response listing.Response) string {
	text, _ := page.Body.Text()
	switch first := w.pages[0]; {
	case !page.OK():
		status := page.StatusLine()
		if wait := page.Header.Get("Retry-After"); wait != "" {
			status += ", Retry-After: " + content.Abridge(wait, maxExcerpt)
		}
		return strings.TrimSuffix(fmt.Sprintf("the next one gave %s: %s", status, page.Excerpt()), ": ")
	case page.Partial && w.size+page.Size >= exchange.MaxBody:
		return "the next one would pass the limit of " + content.Size(exchange.MaxBody)
	case page.Partial, response.JSON == "" && w.exchange.Context().Err() != nil:
		return reasonTimeout
	case text == "" && page.Size == 0:
		return "the next one is empty, which may mean that there are no more"
	case response.JSON == "" || kindOf(response) != kindOf(first.Response):
		return fmt.Sprintf("the next one is not %s as the first is: %s", kindOf(first.Response), page.Excerpt())
	}
	return ""
}

// kindOf says what a page is. Only pages of one kind can be joined.
func kindOf(r listing.Response) string {
	value := gjson.Parse(r.JSON)
	if r.IsXML {
		return "an XML <" + value.Get("@keys.0").Str + ">"
	}
	return jsonx.WithArticle(jsonx.Kind(value))
}
