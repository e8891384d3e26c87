package pager

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/listing"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// successor returns the request for the page after the last one, or else how the walk ends.
func (w *walk) successor() (*fetch.Request, ending) {
	find := w.linked
	if w.Next != "" {
		find = w.filtered
	} else if w.isGraphQL() {
		return w.connected()
	}
	next, err := find()
	switch {
	case err != nil:
		return nil, ending{reason: err.Error()}
	case next == nil:
		return nil, w.doubted(listing.Unfollowed(w.pages, w.Next))
	}
	return next, ending{}
}

// linked follows the page's own link, if it has one. Its error is a clause.
func (w *walk) linked() (*fetch.Request, error) { return w.to(w.lastPage().Link()) }

func (w *walk) to(target *url.URL, err error) (*fetch.Request, error) {
	switch {
	case err != nil:
		return nil, fmt.Errorf("the next page's URL is not usable: %w", err)
	case target == nil:
		return nil, nil
	}
	return w.lastRequest.To(target), nil
}

// isGraphQL reports whether the last page answers a GraphQL query that may be repeated.
func (w *walk) isGraphQL() bool {
	hasQuery := w.lastRequest.Body.Size > 0 && w.lastPage().Arguments.Has("query")
	return hasQuery && operationOf(w.lastRequest) == "query" && w.exchange.Reads(w.lastRequest)
}

// operationOf returns the kind of GraphQL operation that req's body has, or "".
func operationOf(req *fetch.Request) string {
	body := BodyOf(req)
	kind, _, _ := graphql.RootFields(gjson.Get(body, "query").Str, gjson.Get(body, "operationName").Str) // most bodies have none
	return kind
}

// connected follows the one GraphQL connection that has more.
func (w *walk) connected() (*fetch.Request, ending) {
	patch, err := graphql.NextPage(BodyOf(w.lastRequest), w.lastPage().JSON)
	switch {
	case errors.Is(err, graphql.ErrNoPageInfo) && w.MaxPages <= 1:
		return nil, ending{}
	case err != nil:
		return nil, ending{reason: err.Error()}
	case patch == "":
		return nil, ending{}
	}
	return w.patched(gjson.Parse(patch)), ending{}
}

// filtered asks the caller's filter for the next request, if there is one. Its error is a clause.
func (w *walk) filtered() (*fetch.Request, error) {
	ctx, page, reply := w.exchange.Context(), w.lastPage(), w.replies[len(w.replies)-1]
	task := jq.Task{Filter: w.Next, Input: listing.Uniform(w.pages), Variables: reply.Variables()}
	task.Variables.Page, task.Variables.Item = strconv.Itoa(len(w.pages)), w.Item
	output, err := jq.Run(worker.WithRedactor(ctx, reply.Redactor), w.exchange.Workers(), task)
	step := gjson.Parse(reply.Redactor.Shown(output))
	switch {
	case ctx.Err() != nil:
		return nil, errors.New(reasonTimeout)
	case err != nil:
		return nil, fmt.Errorf("next failed: %w", err)
	case strings.Count(output, "\n") > 1:
		return nil, errors.New("next gave several results, and must give at most one")
	case step.Type != gjson.Number && !step.IsObject() && jsonx.IsEmpty(step):
		return nil, nil
	case listing.IsLink(step.Str):
		return w.to(page.Resolve(step.Str))
	case !step.IsObject():
		return nil, fmt.Errorf("next gave %s, and must give a URL, nothing, or an object of arguments such as {cursor: .next}",
			content.Abridge(step.Raw, maxExcerpt))
	}
	arguments := listing.Arguments(step)
	if page.EndsWith(w.Next, arguments, w.lastStep) {
		return nil, nil
	}
	w.lastStep = arguments
	return w.patched(step), nil
}

// patched returns the last request with arguments merged into its JSON or form body or, if it has neither, its query.
func (w *walk) patched(arguments gjson.Result) *fetch.Request {
	next, body := *w.lastRequest, BodyOf(w.lastRequest)
	switch {
	case isForm(&next):
		body = withArguments(&url.URL{RawQuery: body}, arguments).RawQuery
	case jsonx.IsContainer(body):
		body = jsonx.Overlay(gjson.Parse(body), arguments)
	default:
		next.URL = withArguments(next.URL, arguments)
		return &next
	}
	w.bodyPatch = jsonx.Overlay(gjson.Parse(cmp.Or(w.bodyPatch, "{}")), arguments)
	next.Body, next.Header = fetch.StringBody(body), next.Header.Clone()
	next.Header.Del("Content-Length")
	return &next
}

func withArguments(u *url.URL, arguments gjson.Result) *url.URL {
	replaced := arguments.Map()
	u = weburl.DeleteQuery(u, func(name, _ string) bool { return replaced[name].Exists() })
	return weburl.AppendQuery(u, weburl.Pairs(arguments)...)
}

// BodyOf returns a request's body if it is JSON or a form, which are all that a page changes.
func BodyOf(req *fetch.Request) string {
	isJSON := req.Body.Size > 0 && content.TypeOf(req.Header.Get("Content-Type")).IsJSON()
	if req.Body.Size > exchange.MaxBody || !isJSON && !isForm(req) {
		return ""
	}
	body, _ := io.ReadAll(req.Body.Open()) // a failure shows when it is sent
	return string(body)
}

// identity returns what tells one request of a walk from another.
func identity(req *fetch.Request) []string {
	return []string{req.Method, req.URL.RequestURI(), BodyOf(req)}
}
