package catalog

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// probeQuery is answered by every GraphQL server, even one whose introspection is off.
const probeQuery = "{__typename}"

var (
	// graphQLName matches the URL of an endpoint.
	graphQLName = lazy.Regexp(`(?i)graphql|\bgql\b`)
	// graphQLAnswer matches what one says to a GET that it does not run.
	graphQLAnswer = lazy.Regexp(`(?i)graphi?ql|must provide (a )?query|can only perform a query`)
)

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
		start, _ := io.ReadAll(io.LimitReader(response, maxAnswer)) // a part of the body is evidence enough
		return response.Status, string(start)
	}
	answers := func(body string) bool {
		return gjson.Get(body, "data.__typename").Exists() || gjson.Get(body, "data.__schema").Exists()
	}

	get := post(weburl.AppendQuery(endpoint, "query="+url.QueryEscape(probeQuery)), graphql.Request{})
	get.Method, get.Body = http.MethodGet, fetch.Body{} // its Content-Type tells a server that no form of a browser sent it
	_, body := ask(get)
	if answers(body) {
		return true
	}
	isNamed := graphQLName.MatchString(endpoint.Host + endpoint.Path)
	if !isNamed && !graphQLAnswer.MatchString(body) {
		return false
	}
	status, body := ask(post(endpoint, graphql.Request{Query: probeQuery}))
	return answers(body) || isNamed && isRefusal(status)
}
