package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
)

var errNotApproved = errors.New("the login was not approved in time")

func (p *provider) options() []oauth2.AuthCodeOption {
	var options []oauth2.AuthCodeOption
	for name := range p.params {
		options = append(options, oauth2.SetAuthURLParam(name, p.params.Get(name)))
	}
	return options
}

// codeFlow is the authorization code flow for native programs (RFC 8252).
func (p *provider) codeFlow(ctx context.Context, link Link, invite func(Invitation)) (token, error) {
	at, err := p.endpoints(ctx, link)
	if err != nil {
		return token{}, err
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	back, err := listenForRedirect(ctx, p.params.Get("redirect_uri"), state)
	if err != nil {
		return token{}, err
	}
	defer back.close()
	redirect := oauth2.SetAuthURLParam("redirect_uri", back.url)
	options := append(p.options(), redirect, oauth2.S256ChallengeOption(verifier))
	invite(Invitation{URL: p.config(at, oauth2.AuthStyleInParams).AuthCodeURL(state, options...)})

	var answer url.Values
	select {
	case answer = <-back.answers:
	case <-ctx.Done():
		return token{}, context.Cause(ctx)
	}
	switch from := answer.Get("iss"); {
	case !at.mayBe(from):
		return token{}, fmt.Errorf("the answer came from another issuer, %q", from)
	case answer.Get("code") == "":
		return token{}, fmt.Errorf("the login was refused: %q", strings.TrimSpace(answer.Get("error")+" "+answer.Get("error_description")))
	}
	link.Learn(answer.Get("code"), verifier)
	return p.obtain(func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		return p.config(at, style).Exchange(through(ctx, link), answer.Get("code"), redirect, oauth2.VerifierOption(verifier))
	})
}

// deviceFlow lets a person approve on another machine (RFC 8628).
func (p *provider) deviceFlow(ctx context.Context, link Link, invite func(Invitation)) (token, error) {
	at, err := p.endpoints(ctx, link)
	if err != nil {
		return token{}, err
	}
	pending, err := asClient(p, func(style oauth2.AuthStyle) (*oauth2.DeviceAuthResponse, error) {
		options := p.options()
		if style == oauth2.AuthStyleInParams && p.secret != "" {
			options = append(options, oauth2.SetAuthURLParam("client_secret", p.secret))
		}
		return p.config(at, style).DeviceAuth(through(ctx, p.signing(link, style)), options...)
	})
	if err != nil {
		return token{}, explain(err)
	}
	if pending.DeviceCode == "" || pending.VerificationURI == "" {
		return token{}, errors.New("the server's answer has no device code; in the device flow, authorize-url is the device authorization endpoint")
	}
	link.Learn(pending.DeviceCode)
	invite(Invitation{URL: cmp.Or(pending.VerificationURIComplete, pending.VerificationURI), Code: pending.UserCode})
	return p.obtain(func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		return p.config(at, style).DeviceAccessToken(through(ctx, link), pending)
	})
}

// revoke ends a login at its issuer (RFC 7009).
func (p *provider) revoke(ctx context.Context, link Link, t token) (err error) {
	var at endpoints
	if p.Issuer != nil {
		if at, err = p.discover(ctx, link); err != nil {
			return err
		}
	}
	if at.Revoke == "" {
		return errors.New("no issuer publishes a way to revoke them")
	}
	_, err = asClient(p, func(style oauth2.AuthStyle) (struct{}, error) {
		form := url.Values{"token": {cmp.Or(t.Refresh, t.Access)}, "client_id": {p.ClientID}}
		if style == oauth2.AuthStyleInParams && p.secret != "" {
			form.Set("client_secret", p.secret)
		}
		return struct{}{}, postForm(ctx, p.signing(link, style), at.Revoke, form)
	})
	if err != nil {
		return explain(err)
	}
	return nil
}

func postForm(ctx context.Context, link Link, location string, form url.Values) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, location, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := link.client().Do(req)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return &oauth2.RetrieveError{Response: response}
	}
	return nil
}

// signing adds the client's Basic authentication, if style asks for it, to
// requests for which package oauth2 does not.
func (p *provider) signing(link Link, style oauth2.AuthStyle) Link {
	if send := link.Send; style == oauth2.AuthStyleInHeader {
		link.Send = func(req *http.Request) (*http.Response, error) {
			signed := req.Clone(req.Context())
			signed.SetBasicAuth(url.QueryEscape(p.ClientID), url.QueryEscape(p.secret))
			return send(signed)
		}
	}
	return link
}
