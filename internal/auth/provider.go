package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/fetchmcp/fetchmcp/internal/config"
)

// A provider is an OAuth server, and this program as its client.
type provider struct {
	*config.OAuth
	secret string
	params url.Values

	published atomic.Pointer[endpoints]
	// wantsForm records that it takes the secret in the form, and not as Basic authentication.
	wantsForm atomic.Bool
}

func (p *provider) config(at endpoints, style oauth2.AuthStyle) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.secret, Scopes: p.Scopes,
		Endpoint: oauth2.Endpoint{TokenURL: at.Token, AuthURL: at.Authorize, DeviceAuthURL: at.Device, AuthStyle: style},
	}
}

// onlyStyle returns how the client's secret must be sent, or false if that is not known yet.
func (p *provider) onlyStyle() (oauth2.AuthStyle, bool) {
	var methods []string
	if at := p.published.Load(); at != nil {
		methods = at.AuthMethods
	}
	takesBasic, takesForm := slices.Contains(methods, "client_secret_basic"), slices.Contains(methods, "client_secret_post")
	switch {
	case p.secret == "", p.wantsForm.Load(), takesForm && !takesBasic:
		return oauth2.AuthStyleInParams, true
	case takesBasic && !takesForm:
		return oauth2.AuthStyleInHeader, true
	}
	return oauth2.AuthStyleAutoDetect, false
}

// asClient sends a request with the client's secret. Unless the way is known, it tries Basic
// authentication and then, if the client was not recognised, the form. Package oauth2 would try
// both after any failure, and so could spend a refresh token twice.
func asClient[T any](p *provider, send func(oauth2.AuthStyle) (T, error)) (T, error) {
	if style, isKnown := p.onlyStyle(); isKnown {
		return send(style)
	}
	answer, err := send(oauth2.AuthStyleInHeader)
	if !mayNotKnowClient(err) {
		return answer, err
	}
	answer, formErr := send(oauth2.AuthStyleInParams)
	if mayNotKnowClient(formErr) {
		return answer, err
	}
	p.wantsForm.Store(formErr == nil)
	return answer, formErr
}

func mayNotKnowClient(err error) bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return false
	}
	if status := refusal.Response.StatusCode; status/100 == 3 || status/100 == 5 || status == http.StatusTooManyRequests {
		return false
	}
	aboutTheGrant := []string{"invalid_grant", "invalid_scope", "invalid_target", "unsupported_grant_type", "expired_token"}
	isUsersChoice := refusal.ErrorCode == "access_denied" && refusal.Response.StatusCode != http.StatusUnauthorized
	return !slices.Contains(aboutTheGrant, refusal.ErrorCode) && !isUsersChoice
}

// obtain returns the token that send gets.
func (p *provider) obtain(send func(oauth2.AuthStyle) (*oauth2.Token, error)) (token, error) {
	got, err := asClient(p, send)
	if err != nil {
		return token{}, explain(err)
	}
	if !httpguts.ValidHeaderFieldValue(got.AccessToken) {
		return token{}, errors.New("the token server's token holds a control character")
	}
	return token{Access: got.AccessToken, Refresh: got.RefreshToken, Issued: time.Now().UTC(), Expires: got.Expiry.UTC()}, nil
}

func (p *provider) clientCredentials(ctx context.Context, link Link) (token, error) {
	at, err := p.endpoints(ctx, link)
	if err != nil {
		return token{}, err
	}
	return p.obtain(func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		flow := clientcredentials.Config{
			ClientID: p.ClientID, ClientSecret: p.secret, TokenURL: at.Token, Scopes: p.Scopes, EndpointParams: p.params, AuthStyle: style,
		}
		return flow.Token(through(ctx, link))
	})
}

func (p *provider) refresh(ctx context.Context, link Link, old token) (token, error) {
	at, err := p.endpoints(ctx, link)
	if err != nil {
		return token{}, err
	}
	return p.obtain(func(style oauth2.AuthStyle) (*oauth2.Token, error) {
		return p.config(at, style).TokenSource(through(ctx, link), &oauth2.Token{RefreshToken: old.Refresh}).Token()
	})
}

// A refusalError is the token server's answer, without its body, which may hold a token.
type refusalError struct{ status, code, description string }

func (r *refusalError) Error() string {
	return strings.TrimRight(fmt.Sprintf("the token server answered %s: %s: %s", r.status, r.code, r.description), ": ")
}

// isAboutTheGrant reports whether asking again would be refused again, where a new login may not be.
func (r *refusalError) isAboutTheGrant() bool {
	return !strings.HasPrefix(r.status, "5") && r.code != ""
}

func explain(err error) error {
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return &refusalError{answer.Response.Status, answer.ErrorCode, answer.ErrorDescription}
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the request to the token server failed: %w", failure.Err)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) { // only the device flow waits between requests
		return errNotApproved
	}
	return fmt.Errorf("the token server's answer is not usable: %s", strings.TrimPrefix(err.Error(), "oauth2: "))
}
