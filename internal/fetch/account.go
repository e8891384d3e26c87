package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// isSteered reports whether the caller could be leading s to another server than
// its URL names: by address, by Host header, or by turning off verification.
// Such a hop carries no secret.
func (c *call) isSteered(s *step) bool { return s.asRuled(c.req).IsDiverted || c.req.SkipVerify }

// chooseCredentials sets what s carries. A later field replaces an earlier one in the same place.
func (c *call) chooseCredentials(s *step) (err error) {
	if c.forAccount != nil {
		return nil
	}
	origin := weburl.OriginOf(s.url)
	general, own := c.client.config.Credentials.For(origin), c.req.Credentials.For(origin)
	if c.isSteered(s) {
		if s.account() != nil || general != nil {
			c.note("The operator's credential was withheld, as it always is with dns_override, a Host header or unverified TLS.")
		}
		return nil
	}
	s.grant, err = c.grant(s)
	s.grant.Fields = slices.Concat(general, s.grant.Fields, own)
	for _, field := range s.grant.Fields {
		if field.In == policy.InQuery {
			c.sentInQuery = append(c.sentInQuery, field)
		}
	}
	return err
}

// grant returns the credential of s's API, if it has one.
func (c *call) grant(s *step) (grant auth.Grant, err error) {
	account := s.account()
	if account == nil {
		return grant, nil
	}
	place, err := c.tokenPlace(s.api)
	if err != nil {
		return grant, err
	}
	link := c.client.Link(s.api.Name, c.req.Tool)
	err = c.await("the credential of the API "+s.api.Name, func(ctx context.Context) error {
		isTokenEndpoint, err := account.IsTokenEndpoint(ctx, link, s.url)
		if isTokenEndpoint {
			return errclass.Blocked.Errorf("this is where the API %s gets its tokens, and no tool may call it", s.api.Name)
		}
		if err == nil {
			grant, err = account.Grant(ctx, link, place)
		}
		return err
	})
	return grant, err
}

// tokenPlace honours the request's only for the API that it was addressed to.
func (c *call) tokenPlace(api *apiEntry) (policy.Place, error) {
	if api == c.addressed && c.req.TokenPlace != (policy.Place{}) || !api.Account.TakesPlace() {
		return c.req.TokenPlace, nil
	}
	err := c.await("the document of the API "+api.Name, api.awaitDescription)
	return cmp.Or(c.client.apis.place(api), policy.Bearer), err
}

// renew replaces a token that wire refused. It reports whether to send s again,
// and otherwise leaves a note on what the caller can do.
func (c *call) renew(s *step, wire *http.Response) (isRepeated bool) {
	switch {
	case wire.StatusCode != http.StatusUnauthorized || s.account() == nil || !s.hasGrant():
		return false
	case !s.grant.IsRenewable():
		c.note(fmt.Sprintf("The API %s refused the operator's credential, which only the operator can replace.", s.api.Name))
		return false
	case c.hasRenewed:
		c.note(fmt.Sprintf("The API %s refused its token, and then a renewed one.", s.api.Name))
		return false
	}
	c.hasRenewed = true
	// The answer has arrived, and must still be readable if the renewal is slow.
	longest := tokenRequestTimeout
	if deadline, ok := c.ctx.Deadline(); ok {
		longest = time.Until(deadline) * 3 / 4
	}
	ctx, cancel := context.WithTimeout(c.ctx, longest)
	defer cancel()
	err := s.account().Renew(ctx, c.client.Link(s.api.Name, c.req.Tool), s.grant)
	switch {
	case err != nil && ctx.Err() != nil:
		c.note(fmt.Sprintf("The API %s refused its token, and a new one has not arrived yet. The request may be sent again.", s.api.Name))
	case err != nil:
		c.note("The token was refused, and cannot be renewed. " + c.classify(err).Message)
	case !s.ruling.Reads():
		c.note(fmt.Sprintf("The API %s refused its token, which has been renewed. A write is never repeated unasked: it may be sent again now.", s.api.Name))
	default:
		return true
	}
	return false
}
