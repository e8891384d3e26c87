package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Verdict is what the rules say of a request that they do not refuse.
type Verdict struct {
	Reads bool
	// Question is nil unless a person must agree first.
	Question *Question
}

// Judge applies every rule that needs no network to req's first hop, and sends
// nothing. It audits only a refusal. Every error is an [*Error].
func (c *Client) Judge(ctx context.Context, req *Request) (Verdict, error) {
	call := c.newCall(ctx, req)
	defer call.cancel()
	verdict, err := call.judge()
	if err != nil {
		return Verdict{}, call.abandon(err)
	}
	return verdict, nil
}

func (c *call) judge() (Verdict, error) {
	s := firstStep(c.req)
	if err := c.req.check(); err != nil {
		return Verdict{}, err
	}
	if err := c.admit(s); err != nil {
		return Verdict{}, err
	}
	if err := c.client.config.Rules.CheckInAdvance(s.key.Destination); err != nil {
		return Verdict{}, err
	}
	if s.ruling.Asker == nil {
		return Verdict{Reads: s.ruling.Reads()}, nil
	}
	q, err := c.question(s)
	return Verdict{Reads: s.ruling.Reads(), Question: &q}, err
}

// Reads reports whether req only reads, and so may be sent again. It does not wait for [Client.Describe].
func (c *Client) Reads(req *Request) bool {
	ruling, _ := c.apis.rules().Check(firstStep(req).asRuled(req)) // what is refused may still be a read
	return ruling.Reads()
}

// Permits decides whether some request with this method and URL could be sent,
// if only once a person has agreed. A path segment may be * while it is not known.
// It does not wait for [Client.Describe].
func (c *Client) Permits(method string, u *url.URL) error {
	return c.permits(policy.Request{Method: method, URL: u, IsOutline: true})
}

// PermitsField is [Client.Permits] for a root field of the named GraphQL API.
func (c *Client) PermitsField(api, kind, field string) error {
	return c.permits(policy.Request{
		Method: http.MethodPost, URL: c.BaseURL(api),
		Header: http.Header{"Content-Type": {"application/graphql"}}, Body: StringBody(fmt.Sprintf("%s {%s}", kind, field)).Open,
	})
}

func (c *Client) permits(req policy.Request) error {
	_, err := c.rule(req)
	return cmp.Or(c.config.Rules.CheckHost(policy.Destination{Origin: weburl.OriginOf(req.URL)}), err)
}
