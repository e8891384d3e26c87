package auth

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// An Account is how requests to one API prove who sends them. It is safe for
// concurrent use. Its errors name the API, and must be redacted before they are shown.
type Account struct {
	// Certificate is nil unless the API takes mutual TLS.
	Certificate *tls.Certificate

	name   string
	fields []policy.Field
	sign   func(req *http.Request, body func() io.Reader) error
	// A token is fixed, or comes from a renewer.
	fixed   string
	renewer *renewer
	// provider is nil unless the tokens are OAuth's.
	provider *provider
	// login is nil unless a person grants them.
	login *login
}

// A Grant is the credential for one request.
type Grant struct {
	Fields []policy.Field
	// Sign is nil unless the account signs. It must be the last change to a request:
	// it sets headers, and replaces the URL with a copy that may be escaped anew.
	// Body opens the request's content, which Sign reads once. It is nil if there is none.
	Sign  func(req *http.Request, body func() io.Reader) error
	token token
}

// IsRenewable reports whether [Account.Renew] can replace g.
func (g Grant) IsRenewable() bool { return g.token.Access != "" }

// TakesPlace reports whether a has a token whose place is for the API to choose.
func (a *Account) TakesPlace() bool { return a.fixed != "" || a.renewer != nil && a.provider == nil }

// Grant returns what a request carries now. A token goes in place, unless that is zero.
func (a *Account) Grant(ctx context.Context, link Link, place policy.Place) (Grant, error) {
	grant := Grant{Fields: a.fields, Sign: a.sign}
	if a.renewer != nil {
		var err error
		if grant.token, err = a.renewer.current(ctx, link); err != nil {
			return Grant{}, a.failure(err)
		}
	}
	if !a.TakesPlace() || place == (policy.Place{}) {
		place = policy.Bearer
	}
	if value := cmp.Or(grant.token.Access, a.fixed); value != "" {
		grant.Fields = append(slices.Clip(a.fields), policy.Field{Place: place, Value: withScheme(place.Scheme, value, link)})
	}
	return grant, nil
}

// withScheme leaves a token with a space as it is: it has its scheme already.
func withScheme(scheme, token string, link Link) string {
	if user, password, isPair := strings.Cut(token, ":"); isPair && scheme == "Basic" {
		token = encodeBasic(user, password)
		link.Learn(token)
	}
	if scheme == "" || strings.Contains(token, " ") {
		return token
	}
	return scheme + " " + token
}

// Renew replaces a grant that the API refused, unless another call has done so.
func (a *Account) Renew(ctx context.Context, link Link, refused Grant) error {
	if _, err := a.renewer.replace(ctx, link, refused.token); err != nil {
		return a.failure(err)
	}
	return nil
}

// IsTokenEndpoint reports whether a request to u could reach the place where a gets its tokens.
func (a *Account) IsTokenEndpoint(ctx context.Context, link Link, u *url.URL) (bool, error) {
	if a.provider == nil {
		return false, nil
	}
	is, err := a.provider.issuesTokensAt(ctx, link, u)
	if err != nil {
		return false, a.failure(err)
	}
	return is, nil
}

// NamedURLs returns the token server's URLs that the operator wrote.
func (a *Account) NamedURLs() []*url.URL {
	if a.provider == nil {
		return nil
	}
	p := a.provider
	return slices.DeleteFunc([]*url.URL{p.Issuer, p.TokenURL, p.AuthorizeURL}, func(u *url.URL) bool { return u == nil })
}

// Close ends a renewal that is under way.
func (a *Account) Close() {
	if a.renewer != nil {
		a.renewer.close(a.login != nil)
	}
}

func (a *Account) failure(cause error) error {
	return errclass.Auth.Errorf("The API %s has no usable credential: %v", a.name, cause)
}
