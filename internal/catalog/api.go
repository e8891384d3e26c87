package catalog

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/search"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// Config describes one API and its document.
type Config struct {
	// Name is that of one of the client's APIs, whose rules and credential it has.
	// It is empty for the API of --openapi.
	Name string
	// The document is at SpecURL or, if that is nil, at SpecPath.
	SpecURL  *url.URL
	SpecPath string
	// GraphQL says that BaseURL is a GraphQL endpoint. Its document is a schema, as
	// SDL or introspection JSON. With no document, the endpoint is asked for one.
	GraphQL bool
	// BaseURL, if not nil, replaces every server in the document.
	BaseURL *url.URL
	Timeout time.Duration

	// HasToken says that a named API's credential goes where its document says.
	HasToken bool
	// Filled are the other places that its credential takes.
	Filled []policy.Place

	// The rest is for the API of --openapi.
	SpecToken string
	// Token is sent in AuthHeader, after AuthScheme if there is one.
	Token, AuthHeader, AuthScheme string
	// ClientKeyHeader, if not empty, is the header in which an MCP client may send a token of its own.
	ClientKeyHeader string
	Filter          openapi.Filter
	// Search serves it through the search tools, instead of one tool for each operation.
	Search bool
}

// Location says where the document is, with no secret.
func (c *Config) Location() string {
	if remote := c.remote(); remote != nil {
		return weburl.ForLog(remote)
	}
	return c.SpecPath
}

// remote returns the URL that gives the document, or nil if a file does.
func (c *Config) remote() *url.URL {
	if c.GraphQL && c.SpecPath == "" {
		return cmp.Or(c.SpecURL, c.BaseURL)
	}
	return c.SpecURL
}

// An API is the operations of one loaded document.
type API struct {
	// Title is the document's.
	Title string
	// Operations are those of an OpenAPI document that are served.
	Operations []*openapi.Operation
	// Withheld are the others.
	Withheld []Withheld

	config Config
	client *fetch.Client
	base   weburl.Origin
	index  func() *search.Index
	// guide is nil unless the API is GraphQL.
	guide *graphql.Guide
}

// A Withheld is an operation that is not served, because of a flag or else of a rule.
type Withheld struct {
	*openapi.Operation
	Flag    string
	Refusal error
}

// label is what a model calls the API.
func (a *API) label() string { return cmp.Or(a.config.Name, a.shortTitle(), "api") }

func (a *API) shortTitle() string {
	const maxTitle = 80
	return content.Abridge(content.OneLine(a.Title), maxTitle)
}

// nameOf is what a model calls one of the API's operations.
func (a *API) nameOf(op *openapi.Operation) string {
	return strings.TrimPrefix(a.config.Name+"."+op.Name, ".")
}

// Reads reports whether op only reads, by its method or because the operator says so.
func (a *API) Reads(op *openapi.Operation) bool {
	outline, err := op.Outline()
	return err == nil && a.client.Reads(&fetch.Request{Method: op.Method, URL: outline})
}

// served counts the operations, or the root fields.
func (a *API) served() int {
	if a.guide != nil {
		return len(a.guide.Roots(graphql.Query)) + len(a.guide.Roots(graphql.Mutation))
	}
	return len(a.Operations)
}

// find takes an operation's name, or else its operationId, or its method and path.
func (a *API) find(name string) (*Operation, error) {
	if a.guide != nil {
		return a.findMember(name)
	}
	for _, isIt := range []func(*openapi.Operation) bool{
		func(op *openapi.Operation) bool { return op.Name == name },
		func(op *openapi.Operation) bool { return op.IsCalled(name) },
	} {
		if at := slices.IndexFunc(a.Operations, isIt); at >= 0 {
			return a.Operation(a.Operations[at]), nil
		}
		if at := slices.IndexFunc(a.Withheld, func(w Withheld) bool { return isIt(w.Operation) }); at >= 0 {
			w := a.Withheld[at]
			return nil, cmp.Or(w.Refusal, unknown(fmt.Sprintf("operation %q is not served, because of %s", name, w.Flag)))
		}
	}
	return nil, unknown(fmt.Sprintf("unknown operation %q", name))
}

// Summary says in about size bytes what the API has.
func (a *API) Summary(size int) string {
	if a.guide != nil {
		return a.graphQLSummary(size)
	}
	heading := a.label()
	if title := a.shortTitle(); title != "" && title != heading {
		heading += " (" + title + ")"
	}
	return fmt.Sprintf("%s: %d operations. Tags: %s", heading, len(a.Operations), search.Tags(a.Operations, size))
}

// Search returns a line for each of the best operations of apis, and how many more match.
func Search(apis []*API, query string, limit int) (lines []string, more int) {
	indexes := make([]*search.Index, len(apis))
	for i, api := range apis {
		indexes[i] = api.index()
	}
	hits := search.Search(query, indexes...)
	for _, hit := range hits[:min(len(hits), limit)] {
		lines = append(lines, apis[hit.Index].line(hit.Target))
	}
	return lines, len(hits) - len(lines)
}

func (a *API) line(found search.Target) string {
	if found.Field != nil {
		return a.guide.Line(found.Field.Member)
	}
	op := found.Operation
	line := search.Line(a.nameOf(op), op)
	if !policy.Reads(op.Method) && a.Reads(op) {
		line += " (only reads)"
	}
	return line
}
