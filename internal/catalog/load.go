package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/search"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// Load reads the document that config names. Reserved names belong to other tools.
// Files that only responses refer to are fetched later, for as long as ctx lasts.
func Load(ctx context.Context, config Config, client *fetch.Client, reserved []string, log *slog.Logger) (*API, error) {
	a := &API{config: config, client: client}
	if config.Name != "" {
		log = log.With("api", config.Name)
	}
	if config.GraphQL {
		if err := a.loadGraphQL(ctx, log); err != nil {
			return nil, fmt.Errorf("the GraphQL schema at %s cannot be used: %w", config.Location(), err)
		}
		return a, nil
	}
	base, operations, err := a.read(ctx, reserved, log)
	if config.Name != "" { // requests wait for this, even if the document failed
		described := client.Describe(config.Name, fetch.Description{BaseURL: base, TokenPlace: commonestPlace(operations)})
		err = cmp.Or(err, described)
	}
	if err != nil {
		return nil, config.Unusable(err)
	}
	if len(operations) == 0 {
		log.Warn("The OpenAPI document has no operations, so it gives no tools", "document", config.Location())
	}
	a.choose(operations, log)
	a.index = sync.OnceValue(func() *search.Index { return search.NewIndex(config.Name, a.Operations) })
	log.Info("Loaded the OpenAPI document", "document", config.Location(), "operations", len(a.Operations))
	return a, nil
}

// Unusable returns the error for a document that cannot be served.
func (c *Config) Unusable(cause error) error {
	return fmt.Errorf("the OpenAPI document %s cannot be used: %w", c.Location(), cause)
}

// read opens the document. It returns the base URL if it got that far, even with an error.
func (a *API) read(ctx context.Context, reserved []string, log *slog.Logger) (base *url.URL, _ []*openapi.Operation, _ error) {
	c := &a.config
	document, err := openapi.Open(openapi.Locator{
		Path: c.SpecPath, URL: c.SpecURL, Fetch: func(u *url.URL) ([]byte, error) { return a.download(ctx, u) },
	})
	if err != nil {
		return nil, nil, err
	}
	a.Title, base = document.Title, c.BaseURL
	if base == nil {
		base, err = document.BaseURL()
	}
	switch {
	case !document.HasPaths():
		return base, nil, nil
	case err != nil && c.Name != "":
		return nil, nil, fmt.Errorf("%w; give the API a base-url", err)
	case err != nil:
		return nil, nil, fmt.Errorf("%w; set API_BASE_URL to the API's root", err)
	}
	a.base = weburl.OriginOf(base)
	options := openapi.Serving{Reserved: reserved, BaseURL: base, PinBaseURL: c.BaseURL != nil, HasToken: c.HasToken, Credentials: a.supplied()}
	if c.ClientKeyHeader != "" {
		options.OptionalHeader = c.AuthHeader
	}
	operations, skipped, err := document.Operations(options)
	for _, reason := range skipped {
		log.Warn("Skipped " + reason.Error())
	}
	return base, operations, err
}

// supplied returns the credentials that fill parameters. Only their places matter.
func (a *API) supplied() policy.Credentials {
	credentials := slices.Clone(a.client.Config().Credentials)
	if a.config.Token != "" {
		credentials = append(credentials, a.credential(a.config.Token))
	}
	for _, place := range a.config.Filled {
		credentials = append(credentials, policy.Credential{Origin: a.base, InQuery: place.In == policy.InQuery, Name: place.Name})
	}
	return credentials
}

// commonestPlace is where a token goes in a request that is no operation's.
func commonestPlace(operations []*openapi.Operation) (commonest policy.Place) {
	uses := map[policy.Place]int{}
	for _, op := range operations {
		if op.Token != (policy.Place{}) {
			uses[op.Token]++
		}
		if uses[op.Token] > uses[commonest] {
			commonest = op.Token
		}
	}
	return commonest
}

// choose applies the operator's filters and rules, and reports what the filters did.
func (a *API) choose(all []*openapi.Operation, log *slog.Logger) {
	filter := a.config.Filter
	selected, unmatched := filter.Apply(all)
	if len(unmatched.Names) > 0 {
		log.Warn("MCP_TOOLS_INCLUDED names no such tool, which is ignored: " + strings.Join(unmatched.Names, ", "))
	}
	if len(unmatched.Tags) > 0 {
		log.Warn("MCP_TOOLS_TAGS_INCLUDED names no such tag, which is ignored: " + strings.Join(unmatched.Tags, ", "))
	}
	var names []string
	for _, op := range all {
		w := Withheld{Operation: op, Flag: "MCP_TOOLS_INCLUDED or MCP_TOOLS_TAGS_INCLUDED"}
		if len(selected) > 0 && selected[0] == op { // they are in the same order
			selected, w = selected[1:], a.judge(op)
		}
		if w.Operation != nil {
			a.Withheld = append(a.Withheld, w)
		} else {
			a.Operations, names = append(a.Operations, op), append(names, op.Name)
		}
	}
	if len(filter.Names)+len(filter.Tags) > 0 {
		list := func(entries []string, empty string) string { return cmp.Or(strings.Join(entries, ", "), empty) }
		log.Info(fmt.Sprintf("Tool filters active (names: %s; tags: %s): exposing %d of %d tool(s): %s",
			list(filter.Names, "any"), list(filter.Tags, "any"), len(names), len(all), list(names, "none")))
	}
}

// judge returns the zero value unless the rules refuse every request of op.
func (a *API) judge(op *openapi.Operation) Withheld {
	if a.config.Name == "" {
		if a.client.Config().Rules.ReadOnly && !policy.Reads(op.Method) {
			return Withheld{Operation: op, Flag: "--read-only"}
		}
		return Withheld{}
	}
	outline, err := op.Outline()
	if err == nil {
		err = a.client.Permits(op.Method, outline)
	}
	if err != nil {
		return Withheld{Operation: op, Refusal: err}
	}
	return Withheld{}
}

// download returns a remote document, or a file that it refers to.
func (a *API) download(ctx context.Context, u *url.URL) ([]byte, error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	origin := weburl.OriginOf(a.config.SpecURL)
	req := &fetch.Request{
		Method: http.MethodGet, URL: u, Timeout: a.config.Timeout, FollowRedirects: true, Exempt: []weburl.Origin{origin},
		TokenPlace: policy.Bearer, // or it would wait for this document to say
	}
	if a.config.SpecToken != "" {
		req.Credentials = policy.Credentials{{Origin: origin, Name: "Authorization", Value: "Bearer " + a.config.SpecToken}}
	}
	response, err := a.client.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	switch isRefused := isRefusal(response.Status); {
	case isRefused && a.config.Name == "":
		return nil, fmt.Errorf("the server answered %s; check OPENAPI_SPEC_TOKEN", response.StatusLine())
	case isRefused:
		return nil, fmt.Errorf("the server answered %s; auth goes only to a document under base-url, so save any other as a file", response.StatusLine())
	case !response.OK():
		return nil, fmt.Errorf("the server answered %s", response.StatusLine())
	}
	return takeDocument(response)
}

func isRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

func takeDocument(response *fetch.Response) ([]byte, error) {
	if response.Length > openapi.MaxSize {
		return nil, openapi.ErrTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response, openapi.MaxSize+1))
	if len(data) > openapi.MaxSize {
		return nil, openapi.ErrTooLarge
	}
	return data, err
}
