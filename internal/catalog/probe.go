package catalog

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// probeQuery is answered by every GraphQL server, even one whose introspection is off.
const probeQuery = "{__typename}"

// graphQLSign matches a URL or an answer that speaks of GraphQL.
var graphQLSign = regexp.MustCompile(`(?i)graphi?ql|\bgql\b|/query/?$|"errors"\s*:\s*\[`)

// IsGraphQL reports whether endpoint answers a GraphQL query, or is named as an
// endpoint and wants a credential first. It asks with a GET. A POST could write
// to another kind of server, so one follows only where something speaks of GraphQL.
func IsGraphQL(ctx context.Context, client *fetch.Client, endpoint *url.URL, timeout time.Duration) bool {
	ask := func(req *fetch.Request) (status int, body string) {
		const maxAnswer = 64 << 10
		req.Timeout, req.Exempt = timeout, []weburl.Origin{weburl.OriginOf(endpoint)}
		response, err := client.Do(ctx, req)
		if err != nil {
			return 0, ""
		}
		defer response.Close()
		taken, _ := response.Take(maxAnswer, 0) // a part of the body is evidence enough
		return response.Status, string(taken.Bytes)
	}
	answers := func(body string) bool {
		return gjson.Get(body, "data.__typename").Exists() || gjson.Get(body, "data.__schema").Exists()
	}

	get := graphQLRequest(endpoint, "")
	get.Method, get.URL = http.MethodGet, weburl.AppendQuery(endpoint, "query="+url.QueryEscape(probeQuery))
	_, body := ask(get)
	if answers(body) {
		return true
	}
	isNamed := graphQLSign.MatchString(endpoint.Host + endpoint.Path)
	if !isNamed && !graphQLSign.MatchString(body) {
		return false
	}
	status, body := ask(graphQLRequest(endpoint, `{"query":`+jsonx.Quote(probeQuery)+`}`))
	return answers(body) || isNamed && isRefusal(status)
}

func isRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// graphQLRequest posts a JSON body to endpoint.
func graphQLRequest(endpoint *url.URL, body string) *fetch.Request {
	return &fetch.Request{
		Method: http.MethodPost, URL: endpoint, Body: fetch.StringBody(body), FollowRedirects: true,
		Header: http.Header{"Content-Type": {"application/json"}, "Accept": {"application/graphql-response+json, application/json"}},
	}
}
