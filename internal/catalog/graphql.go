package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/search"
)

// loadGraphQL reads a's schema.
func (a *API) loadGraphQL(ctx context.Context, log *slog.Logger) error {
	name := a.config.Name
	if err := a.client.Describe(name, fetch.Description{}); err != nil { // a schema says nothing that a request waits for
		return err
	}
	written, err := a.readSchema(ctx)
	if err != nil {
		return err
	}
	schema, err := graphql.ReadSchema([]byte(written))
	if err != nil {
		return err
	}
	a.guide = graphql.NewGuide(name, schema, func(kind, field string) error { return a.client.PermitsField(name, kind, field) })
	a.index = sync.OnceValue(func() *search.Index { return search.NewFieldIndex(name, a.guide.Fields()) })
	log.Info("Loaded the GraphQL schema", "schema", a.config.Location(), "operations", a.served())
	return nil
}

// readSchema returns the schema's text, from wherever the operator said.
func (a *API) readSchema(ctx context.Context) (string, error) {
	switch c := &a.config; {
	case c.SpecPath != "":
		return openapi.ReadFile(c.SpecPath)
	case c.SpecURL != nil && c.SpecURL.String() != c.BaseURL.String():
		data, err := a.download(ctx, c.SpecURL)
		return string(data), err
	}
	data, err := a.introspect(ctx, true)
	return string(data), err
}

// introspect asks the endpoint for its schema.
func (a *API) introspect(ctx context.Context, withDeprecatedArguments bool) ([]byte, error) {
	const maxCause = 200
	ctx, done := context.WithCancel(ctx)
	defer done()
	req := post(a.config.BaseURL, graphql.Request{Query: graphql.IntrospectionQuery(withDeprecatedArguments)})
	req.Timeout = a.config.Timeout
	response, err := a.client.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	data, err := takeDocument(response)
	if err != nil {
		return nil, err
	}
	problems := gjson.GetBytes(data, "errors.#.message")
	switch {
	case gjson.GetBytes(data, "data.__schema.types").IsArray():
		return data, nil
	case withDeprecatedArguments && graphql.RefusesDeprecatedArguments(problems.Raw):
		return a.introspect(ctx, false)
	}
	answer := response.StatusLine()
	if problem := problems.Get("0").Str; problem != "" {
		answer += ": " + content.Abridge(a.client.Redactor().String(problem), maxCause)
	}
	advice := "if introspection is off, save the schema as a file of SDL or introspection JSON, and give its path as graphql"
	if isRefusal(response.Status) {
		advice = "check the API's auth or, " + advice
	}
	return nil, fmt.Errorf("introspection gave no schema (%s); %s", answer, advice)
}

// post returns the HTTP request for a GraphQL one.
func post(endpoint *url.URL, request graphql.Request) *fetch.Request {
	return &fetch.Request{
		Method: http.MethodPost, URL: endpoint, Body: fetch.StringBody(request.Body()), FollowRedirects: true,
		Header: http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, application/graphql-response+json;q=0.9"}},
	}
}

func (a *API) findMember(name string) (*Operation, error) {
	member, err := a.guide.Find(name)
	if err != nil {
		return nil, asInvalid("", err)
	}
	return &Operation{Name: a.config.Name + "." + member.Name(), Method: http.MethodPost, api: a, member: member}, nil
}

// graphQLRequest refuses a mutation of which anything would be ignored, since that may be what was meant to restrain it.
func (op *Operation) graphQLRequest(in Input) (_ *fetch.Request, notes []string, _ error) {
	guide := op.api.guide
	if op.member != (graphql.Member{}) {
		return nil, nil, errclass.InvalidParameter.Errorf("%s is not called by its name: select it in a document for %s.%s.\n%s",
			op.Name, op.api.config.Name, graphql.Endpoint, guide.HowToCall(op.member))
	}
	if in.BodyElsewhere {
		return nil, nil, errclass.InvalidParameter.Errorf("%s takes its document as the argument query, so edit and a body from elsewhere do not apply", op.Name)
	}
	request, strays, err := readGraphQL(in.Arguments)
	if err != nil {
		return nil, nil, asInvalid("", err)
	}
	kind, undeclared, err := guide.Check(request)
	if err != nil {
		return nil, nil, asInvalid("", err)
	}
	strays = slices.DeleteFunc(strays, in.IsHostKey)
	if len(strays) > 0 {
		notes = append(notes, fmt.Sprintf("The arguments are query, variables and operationName, and not %s.", strings.Join(strays, ", ")))
	}
	if len(undeclared) > 0 {
		notes = append(notes, fmt.Sprintf("The document declares no variable %s, so its value has no effect.", strings.Join(undeclared, ", ")))
	}
	if kind == graphql.Mutation && len(notes) > 0 {
		return nil, nil, errclass.InvalidParameter.Errorf("the mutation was not sent. %s", strings.Join(notes, " "))
	}
	req := post(op.api.config.BaseURL, request)
	req.Timeout = op.Timeout()
	return req, notes, nil
}

// readGraphQL reads the arguments of the operation that sends documents. Strays are the keys that are none of them.
func readGraphQL(arguments gjson.Result) (r graphql.Request, strays []string, err error) {
	read := func(key string, value gjson.Result, kind string) gjson.Result {
		converted, ok := jsonx.As(value, kind)
		if !ok {
			err = cmp.Or(err, fmt.Errorf("%s must be %s, not %s", key, jsonx.WithArticle(kind), jsonx.Describe(value)))
		}
		return converted
	}
	for key, value := range arguments.All() {
		switch name := key.Str; {
		case jsonx.IsBlank(value):
		case name == "query":
			r.Query = read(name, value, jsonx.String).Str
		case name == "operationName":
			r.OperationName = read(name, value, jsonx.String).Str
		case name == "variables":
			r.Variables = read(name, value, jsonx.Object)
		default:
			strays = append(strays, name)
		}
	}
	if r.Query == "" {
		err = cmp.Or(err, errors.New("the required argument query is missing: give the document there, even if it is a mutation"))
	}
	return r, strays, err
}

// graphQLSummary names the root fields in about size bytes.
func (a *API) graphQLSummary(size int) string {
	list := func(kind string) string {
		names := a.guide.Roots(kind)
		return fmt.Sprintf("Its %s fields (%d): %s.", kind, len(names), content.Abridge(cmp.Or(strings.Join(names, ", "), "none"), size/2))
	}
	return fmt.Sprintf("%[1]s: GraphQL, sent with %[1]s.%[2]s. %s %s", a.config.Name, graphql.Endpoint, list(graphql.Query), list(graphql.Mutation))
}
