package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const checkCommand = "check"

// A probe is the one read with which check tries an API.
type probe struct {
	setup  *setup
	client *fetch.Client
	api    fetch.APIAccess
	// path is empty unless the operator named one.
	path string
}

// tryCredential succeeds only if the API has shown that it accepts the credential.
func (p probe) tryCredential(ctx context.Context) (finding string, err error) {
	if p.client.BaseURL(p.api.Name) == nil {
		return "", errors.New("it goes nowhere while there is no base URL")
	}
	if _, err := p.api.Account.Grant(ctx, p.client.Link(p.api.Name, checkCommand), policy.Bearer); err != nil {
		return "", err
	}
	finding, err = p.send(ctx, p.client)
	if err != nil || p.path != "" {
		return finding, err
	}
	// Nobody has said that this request needs a credential.
	stranger := p.setup.strangerTo(policy.APIRules{Name: p.api.Name, BaseURL: p.client.BaseURL(p.api.Name), GraphQL: p.api.GraphQL})
	defer stranger.Close()
	if _, err := p.send(ctx, stranger); err == nil {
		return "", p.unproven(finding + ", but does so without the credential too")
	}
	return finding, nil
}

// strangerTo returns a client that reaches api with no credential. The caller must close it.
func (c *setup) strangerTo(api policy.APIRules) *fetch.Client {
	bare := c.engine
	bare.Credentials, bare.APIs = nil, []fetch.APIAccess{{APIRules: api}}
	return fetch.NewClient(bare)
}

// unproven adds the way to a proof, if there is one.
func (p probe) unproven(finding string) error {
	if !p.api.GraphQL {
		finding += "; set probe to a path that needs the credential, such as /me"
	}
	return unprovenError{errors.New(finding)}
}

func (p probe) isQuery() bool { return p.api.GraphQL && p.path == "" }

func (p probe) request() (*fetch.Request, error) {
	req := &fetch.Request{Method: http.MethodGet, URL: p.client.BaseURL(p.api.Name), Timeout: p.setup.API.Timeout, Tool: checkCommand}
	var err error
	switch {
	case req.URL == nil:
		err = errors.New("there is no base URL")
	case p.isQuery():
		req.Method, req.Body = http.MethodPost, fetch.StringBody(`{"query":"{__typename}"}`)
		req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	case p.path != "":
		req.URL, err = weburl.Parse(strings.TrimSuffix(req.URL.String(), "/") + p.path)
	}
	return req, err
}

// send returns an [unprovenError] if the answer is neither a success nor a refusal.
func (p probe) send(ctx context.Context, client *fetch.Client) (finding string, err error) {
	req, err := p.request()
	if err != nil {
		return "", err
	}
	asked := req.Method + " " + weburl.ForLog(req.URL)
	if err := p.setup.Rules.CheckHost(policy.Destination{Origin: weburl.OriginOf(req.URL)}); err != nil {
		return "", err // no other path would do better
	}
	verdict, err := client.Judge(ctx, req)
	switch {
	case err != nil:
		return "", p.unproven(fmt.Sprintf("not tried: %v", err))
	case verdict.Question != nil:
		return "", p.unproven("not tried: an ask rule matches " + asked)
	}
	response, err := client.Do(ctx, req)
	if err != nil {
		return "", err
	}
	defer response.Close()
	finding = asked + " answered " + response.StatusLine()
	isChosen := p.path != "" || p.isQuery() // a base URL may be closed to everyone
	switch {
	case response.Status == http.StatusUnauthorized, response.Status == http.StatusForbidden && isChosen:
		return "", errors.New(strings.Join(append([]string{finding + "."}, response.Notes...), " "))
	case p.isQuery():
		return finding, checkQueryAnswer(finding, response)
	case !response.OK():
		return "", p.unproven(finding + ", which does not show whether the credential is accepted")
	}
	return finding, nil
}

// checkQueryAnswer reads the body, since a GraphQL server may refuse with 200.
func checkQueryAnswer(finding string, response *fetch.Response) error {
	const maxAnswer = 64 << 10
	answer, err := io.ReadAll(io.LimitReader(response, maxAnswer))
	if err != nil || gjson.GetBytes(answer, "data.__typename").Exists() {
		return err
	}
	if problem := gjson.GetBytes(answer, "errors.0.message"); problem.Exists() {
		return fmt.Errorf("%s, with the error %s", finding, problem.Raw)
	}
	return fmt.Errorf("%s, and not as a GraphQL endpoint would", finding)
}
