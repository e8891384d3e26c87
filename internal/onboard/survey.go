package onboard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// documentPlaces are where the common frameworks publish an OpenAPI document.
var documentPlaces = []string{
	"openapi.json", "openapi.yaml", "openapi.yml", "swagger.json", "swagger.yaml", "swagger.v1.json", "swagger/v1/swagger.json",
	"v3/api-docs", "v2/api-docs", "api-docs", "openapi", "api/openapi.json", "api/schema/", "docs/openapi.json", ".well-known/openapi.json",
}

// ownAccountPaths are where APIs commonly say who is calling.
var ownAccountPaths = []string{"/me", "/user", "/users/me", "/whoami", "/account"}

// A Survey finds out what an API offers.
type Survey struct {
	// Client has the API with its credential, and Stranger has it without. Neither has its rules.
	Client, Stranger *fetch.Client
	Timeout          time.Duration
}

// Complete fills in what e lacks, and returns sentences on what it found. It
// fails only if e names a document that cannot be used, or if ctx ends.
func (s Survey) Complete(ctx context.Context, e *Entry) (findings []string, err error) {
	if e.GraphQL != "" {
		return nil, nil
	}
	if e.OpenAPI != "" {
		document, err := s.open(ctx, e.OpenAPI)
		if err != nil {
			return nil, fmt.Errorf("--openapi: the document cannot be used: %w", err)
		}
		return s.adopt(ctx, e, document)
	}
	location, document, err := s.search(ctx, e.BaseURL)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case document != nil:
		e.OpenAPI = location
		findings, err = s.adopt(ctx, e, document)
		return append([]string{"Found an OpenAPI document at " + location + "."}, findings...), err
	case err != nil:
		return []string{fmt.Sprintf("The search for an OpenAPI document stopped: %v", err)}, nil
	case catalog.IsGraphQL(ctx, s.Client, e.BaseURL, s.Timeout):
		e.GraphQL = introspected
		return []string{"This is a GraphQL endpoint."}, nil
	}
	return []string{"No OpenAPI document is in the usual places, so the model will write the URLs itself. --openapi names one."}, nil
}

// search looks under base. It then looks at the root of its origin, for a
// document that describes base. It stops with an error if the server does not answer.
func (s Survey) search(ctx context.Context, base *url.URL) (location string, _ *openapi.Document, _ error) {
	folders := slices.Compact([]string{strings.TrimSuffix(base.String(), "/"), weburl.OriginOf(base).String()})
	for i, folder := range folders {
		for _, place := range documentPlaces {
			location = folder + "/" + place
			document, err := s.open(ctx, location)
			if failure, ok := errors.AsType[noAnswerError](err); ok {
				return "", nil, failure
			}
			if err != nil || !document.HasPaths() {
				continue
			}
			server, err := document.BaseURL()
			describesBase := err == nil && isWithin(server, base)
			if i == 0 || describesBase {
				return location, document, nil
			}
		}
	}
	return "", nil, nil
}

// A noAnswerError would meet any request to the server.
type noAnswerError struct{ error }

func (s Survey) open(ctx context.Context, location string) (*openapi.Document, error) {
	if !config.IsURL(location) {
		return openapi.Open(openapi.Locator{Path: location})
	}
	u, err := weburl.Parse(location)
	if err != nil {
		return nil, err
	}
	return openapi.Open(openapi.Locator{URL: u, Fetch: func(u *url.URL) ([]byte, error) { return s.download(ctx, s.Client, u) }})
}

func (s Survey) download(ctx context.Context, client *fetch.Client, u *url.URL) ([]byte, error) {
	response, err := client.Do(ctx, &fetch.Request{
		Method: http.MethodGet, URL: u, Timeout: s.Timeout, FollowRedirects: true, Exempt: []weburl.Origin{weburl.OriginOf(u)}, Tool: "add",
	})
	if failure, ok := errors.AsType[*fetch.Error](err); ok && len(failure.Hops) <= 1 {
		return nil, noAnswerError{errors.New(errclass.Of(err).Message)}
	}
	if err != nil {
		return nil, err
	}
	defer response.Close()
	if !response.OK() {
		return nil, fmt.Errorf("the server answered %s", response.StatusLine())
	}
	return io.ReadAll(io.LimitReader(response, openapi.MaxSize+1))
}

// adopt follows a document, and copies one that the server could not read later:
// it needs the token, which will go only under the narrowed base URL.
func (s Survey) adopt(ctx context.Context, e *Entry, document *openapi.Document) (findings []string, err error) {
	given := e.BaseURL
	findings = e.follow(document)
	u, err := weburl.Parse(e.OpenAPI)
	losesToken := err == nil && isWithin(u, given) && !isWithin(u, e.BaseURL)
	if e.Token == "" || !losesToken {
		return findings, nil
	}
	if _, err := s.download(ctx, s.Stranger, u); err == nil {
		return findings, nil
	}
	e.documentCopy, err = s.download(ctx, s.Client, u)
	return append(findings, "The document needs the token but lies outside the base URL, so the entry names a copy of it."), err
}

// follow takes from a document the base URL of its operations, and a probe. The
// base URL only ever narrows, so no document can draw the token to another place.
func (e *Entry) follow(document *openapi.Document) (findings []string) {
	switch server, err := document.BaseURL(); {
	case err != nil || policy.IsSameBase(server, e.BaseURL):
	case isWithin(server, e.BaseURL):
		e.BaseURL = &url.URL{Scheme: e.BaseURL.Scheme, Host: e.BaseURL.Host, Path: server.Path, RawPath: server.RawPath}
		findings = append(findings, fmt.Sprintf("Its operations lie under %s, so that is the base URL.", e.base()))
	default:
		findings = append(findings, fmt.Sprintf("The document names the server %s, but its operations will be sent under %s.", weburl.ForLog(server), e.base()))
	}
	if e.Probe != "" || e.Token == "" {
		return findings
	}
	operations, _, _ := document.Operations(openapi.Serving{BaseURL: e.BaseURL, PinBaseURL: true}) // the check reports a failure
	for _, path := range ownAccountPaths {
		if slices.ContainsFunc(operations, func(op *openapi.Operation) bool { return op.Method == http.MethodGet && op.Path == path }) {
			e.Probe = path
			break
		}
	}
	return findings
}

// isWithin reports whether u is base, or certainly lies under it.
func isWithin(u, base *url.URL) bool {
	match, err := policy.Rulebook{{BaseURL: base}}.Check(policy.Request{Method: http.MethodGet, URL: u})
	return err == nil && match.IsCertain
}
