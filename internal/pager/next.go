package pager

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// successor returns the request for the page after the one that req gave, or
// nil if there is none. Its error is a clause.
func (w *walk) successor(req *fetch.Request, page *exchange.Reply) (*fetch.Request, error) {
	if w.Next != "" {
		return w.filtered(req, page)
	}
	if link := nextLink(page.Header["Link"]); link != "" {
		return linked(req, link)
	}
	found := signsOf(gjson.Parse(page.Body.JSON()))
	switch {
	case found.link != "":
		return linked(req, found.link)
	case found.cursor != "":
		return nil, fmt.Errorf("the body has %s, which is no link; give max_pages, and next: a jq filter that makes the next page's arguments", found.cursor)
	}
	return nil, nil
}

func linked(req *fetch.Request, reference string) (*fetch.Request, error) {
	target, err := weburl.Resolve(req.URL, reference)
	if err != nil {
		return nil, fmt.Errorf("the next page's URL is not usable: %w", err)
	}
	return req.To(target), nil
}

// filtered asks the caller's filter for the next request.
func (w *walk) filtered(req *fetch.Request, page *exchange.Reply) (*fetch.Request, error) {
	ctx := w.exchange.Context()
	output, err := jq.Run(ctx, w.exchange.Workers(), jq.Task{Filter: w.Next, Input: page.Body.JSON()})
	step := gjson.Parse(output)
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("the timeout passed")
	case err != nil:
		return nil, fmt.Errorf("next failed: %w", err)
	case strings.Count(output, "\n") > 1:
		return nil, errors.New("next gave several results, and must give at most one")
	case isBlank(step) || step.Type == gjson.False:
		return nil, nil
	case step.Type == gjson.String && looksLikeURL(step.Str):
		return linked(req, step.Str)
	case !step.IsObject():
		return nil, fmt.Errorf("next gave %s, and must give a URL, nothing, or an object of arguments such as {cursor: .next}",
			content.Abridge(step.Raw, maxExcerpt))
	}
	return patched(req, step), nil
}

// isBlank reports whether v has only what a last page has for a cursor: null, "", or nothing.
func isBlank(v gjson.Result) bool {
	if v.Type != gjson.JSON {
		return v.Type == gjson.Null || v.Type == gjson.String && v.Str == ""
	}
	for member := range v.Values() {
		if !isBlank(member) {
			return false
		}
	}
	return true
}

// patched returns req with arguments merged into its JSON body or, if it has none, its query.
func patched(req *fetch.Request, arguments gjson.Result) *fetch.Request {
	next := *req
	if body := BodyOf(req); content.TypeOf(req.Header.Get("Content-Type")).IsJSON() && jsonx.IsContainer(body) {
		next.Body = fetch.StringBody(jsonx.Overlay(gjson.Parse(body), arguments))
		next.Header = req.Header.Clone()
		next.Header.Del("Content-Length")
		return &next
	}
	replaced := arguments.Map()
	next.URL = weburl.DeleteQuery(req.URL, func(name, _ string) bool { return replaced[name].Exists() })
	next.URL = weburl.AppendQuery(next.URL, weburl.Pairs(arguments)...)
	return &next
}

// BodyOf returns a request's body, unless it is an upload, which no page changes.
func BodyOf(req *fetch.Request) string {
	if req.Body.Size == 0 || content.TypeOf(req.Header.Get("Content-Type")) == "multipart/form-data" {
		return ""
	}
	body, _ := io.ReadAll(req.Body.Open()) // it is in memory
	return string(body)
}

// identity returns what tells one request of a walk from another.
func identity(req *fetch.Request) []string {
	return []string{req.Method, req.URL.RequestURI(), BodyOf(req)}
}
