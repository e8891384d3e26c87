package fetch

import (
	"bytes"
	"io"
	"net/http"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

const (
	tokenRequestTimeout = 30 * time.Second
	maxTokenAnswer      = 1 << 20
)

// Link lends c to the account of the named API, on behalf of a tool or a command.
func (c *Client) Link(name, tool string) auth.Link {
	return auth.Link{
		BaseURL: c.BaseURL(name),
		Learn:   c.secrets.Learn,
		Send:    func(req *http.Request) (*http.Response, error) { return c.sendFor(c.apis.byName[name], tool, req) },
	}
}

// sendFor makes an account's own request. The host rules and the audit log apply
// to it; the rules on methods and paths, which are for tools, do not.
func (c *Client) sendFor(api *apiEntry, tool string, original *http.Request) (*http.Response, error) {
	var form []byte
	u, err := weburl.Parse(original.URL.String())
	if err == nil && original.Body != nil {
		defer original.Body.Close()
		form, err = io.ReadAll(original.Body)
	}
	if err != nil {
		return nil, err
	}
	req := &Request{
		Method: original.Method, URL: u, Header: original.Header.Clone(), Body: StringBody(string(form)),
		Timeout: tokenRequestTimeout, FollowRedirects: original.Method == http.MethodGet, Tool: tool,
	}
	setDefault(req.Header, "Accept", "application/json")
	for _, named := range api.Account.NamedURLs() {
		req.Exempt = append(req.Exempt, weburl.OriginOf(named))
	}
	call := c.newCall(original.Context(), req)
	call.forAccount = api
	response, err := call.do()
	if err != nil {
		return nil, err
	}
	defer response.Close()
	response.Unmask() // a token server may repeat a refresh token, which must be stored as it is
	answer, err := io.ReadAll(io.LimitReader(response, maxTokenAnswer))
	if err != nil {
		return nil, err
	}
	return &http.Response{
		Status: response.StatusLine(), StatusCode: response.Status, Header: response.Header,
		Body: io.NopCloser(bytes.NewReader(answer)), Request: original,
	}, nil
}
