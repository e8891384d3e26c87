package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// endpoints are a provider's URLs, as an issuer publishes them. Any may be empty.
type endpoints struct {
	Issuer    string `json:"issuer"`
	Token     string `json:"token_endpoint"`
	Authorize string `json:"authorization_endpoint"`
	Device    string `json:"device_authorization_endpoint"`
	Revoke    string `json:"revocation_endpoint"`
	// AuthMethods are the ways in which the token endpoint takes a client's secret.
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
}

func (at endpoints) offers(flow string) bool {
	start := map[string]string{config.FlowClientCredentials: at.Token, config.FlowCode: at.Authorize, config.FlowDevice: at.Device}
	return at.Token != "" && start[flow] != ""
}

// endpoints returns the URLs that the operator wrote, and the issuer's for the rest.
func (p *provider) endpoints(ctx context.Context, link Link) (at endpoints, err error) {
	isComplete := p.TokenURL != nil && (p.AuthorizeURL != nil || !p.NeedsLogin())
	if !isComplete {
		if at, err = p.discover(ctx, link); err != nil {
			return at, fmt.Errorf("the settings of the issuer %s cannot be read: %w", weburl.ForLog(p.Issuer), err)
		}
	}
	if p.TokenURL != nil {
		at.Token = p.TokenURL.String()
	}
	if p.AuthorizeURL != nil {
		at.Authorize, at.Device = p.AuthorizeURL.String(), p.AuthorizeURL.String()
	}
	if !at.offers(p.Flow) {
		return at, fmt.Errorf("the issuer %s does not offer the %s flow", weburl.ForLog(p.Issuer), p.Flow)
	}
	return at, nil
}

// discover asks in OpenID's place, and then in OAuth's (RFC 8414).
func (p *provider) discover(ctx context.Context, link Link) (endpoints, error) {
	if known := p.published.Load(); known != nil {
		return *known, nil
	}
	origin, path := weburl.OriginOf(p.Issuer).String(), strings.TrimSuffix(p.Issuer.EscapedPath(), "/")
	at, err := download(ctx, link, origin+path+"/.well-known/openid-configuration")
	if errors.Is(err, errNotPublished) {
		at, err = download(ctx, link, origin+"/.well-known/oauth-authorization-server"+path)
	}
	if err == nil {
		err = at.check(p.Issuer)
	}
	if err == nil {
		p.published.Store(&at)
	}
	return at, err
}

var errNotPublished = errors.New("it publishes none; check issuer, or give token-url instead")

func download(ctx context.Context, link Link, location string) (at endpoints, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return at, err
	}
	response, err := link.Send(req)
	if err != nil {
		return at, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(&at) != nil {
		return at, fmt.Errorf("it answered %s, so %w", response.Status, errNotPublished)
	}
	return at, nil
}

// check keeps an issuer from passing for another, and from sending secrets in the clear.
func (at endpoints) check(issuer *url.URL) error {
	if named, err := weburl.Parse(at.Issuer); err == nil && weburl.OriginOf(named) != weburl.OriginOf(issuer) {
		return fmt.Errorf("they are those of %s; write that as the issuer", weburl.ForLog(named))
	}
	for _, location := range []string{at.Token, at.Authorize, at.Device, at.Revoke} {
		u, err := weburl.Parse(location)
		isAsSafe := err == nil && (u.Scheme == "https" || issuer.Scheme != "https")
		if location != "" && !isAsSafe {
			return fmt.Errorf("%q is not an https URL", location)
		}
	}
	return nil
}

// mayBe reports whether the issuer that an answer names could be this one. Braces stand for any tenant.
func (at endpoints) mayBe(named string) bool {
	isKnown := at.Issuer != "" && !strings.Contains(at.Issuer, "{")
	return named == "" || !isKnown || named == at.Issuer
}

func (p *provider) issuesTokensAt(ctx context.Context, link Link, u *url.URL) (bool, error) {
	if p.TokenURL != nil {
		return policy.MayLeadTo(u, p.TokenURL), nil
	}
	if weburl.OriginOf(u) != weburl.OriginOf(p.Issuer) {
		return false, nil
	}
	at, err := p.endpoints(ctx, link)
	if err != nil {
		return false, err
	}
	tokenURL, err := weburl.Parse(at.Token)
	return err == nil && policy.MayLeadTo(u, tokenURL), err
}
