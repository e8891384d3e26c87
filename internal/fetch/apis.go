package fetch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// An APIAccess is a base URL under which every hop has the same rules and credential,
// and may be private.
type APIAccess struct {
	policy.APIRules
	// Account is nil if the API has no credential.
	Account *auth.Account
	// Secrets are values, by name, that a form may post under the base URL.
	Secrets map[string]string
	// HasDocument promises a call of [Client.Describe]. Without a BaseURL it must be set.
	HasDocument bool
}

// A Description is what an API's document says of it. Either part may be zero.
type Description struct {
	// BaseURL counts only for an API that has none, and only if the document is a local file.
	BaseURL *url.URL
	// TokenPlace is where the token goes when a request does not say.
	TokenPlace policy.Place
}

// An apiTable is the APIs, with what their documents have said so far.
type apiTable struct {
	byName map[string]*apiEntry

	mu sync.Mutex
	// current is replaced whole, and never changed.
	current policy.Rulebook
}

type apiEntry struct {
	*APIAccess
	index int
	// described is closed once the document has loaded or failed, or from the start if there is none.
	described chan struct{}
	place     policy.Place // the table's lock guards it
}

func newAPITable(apis []APIAccess) *apiTable {
	t := &apiTable{byName: map[string]*apiEntry{}}
	for i := range apis {
		entry := &apiEntry{APIAccess: &apis[i], index: i, described: make(chan struct{})}
		if !entry.HasDocument {
			close(entry.described)
		}
		t.byName[entry.Name], t.current = entry, append(t.current, &entry.APIRules)
	}
	return t
}

func (t *apiTable) rules() policy.Rulebook {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current
}

// over returns the API that u certainly lies under, or nil.
func (t *apiTable) over(u *url.URL) *apiEntry {
	if api := t.rules().Over(u); api != nil {
		return t.byName[api.Name]
	}
	return nil
}

func (t *apiTable) place(entry *apiEntry) policy.Place {
	t.mu.Lock()
	defer t.mu.Unlock()
	return entry.place
}

func (e *apiEntry) isDescribed() bool {
	select {
	case <-e.described:
		return true
	default:
		return false
	}
}

func (e *apiEntry) awaitDescription(ctx context.Context) error {
	select {
	case <-e.described:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Describe tells c what the named API's document says, or a zero description if
// it failed to load. It may be called again. The error is a base URL that another API has.
//
// Until the first call, every request waits if the API has no base URL yet, since
// any might lie under it; so load local documents at once, and never behind a
// remote one. Requests that need the API's token wait too, unless they have a
// TokenPlace; so give one to the request for the document itself.
func (c *Client) Describe(name string, d Description) error {
	t := c.apis
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.byName[name]
	if !entry.isDescribed() {
		defer close(entry.described)
	}
	entry.place = cmp.Or(d.TokenPlace, entry.place)
	if t.current[entry.index].BaseURL != nil || d.BaseURL == nil {
		return nil
	}
	for _, other := range t.current {
		if other.BaseURL != nil && policy.IsSameBase(other.BaseURL, d.BaseURL) {
			return fmt.Errorf("its server is the base URL of %s; give one of them another base-url", other.Name)
		}
	}
	located := entry.APIRules
	located.BaseURL = &url.URL{Scheme: d.BaseURL.Scheme, Host: d.BaseURL.Host, Path: d.BaseURL.Path, RawPath: d.BaseURL.RawPath}
	t.current = slices.Clone(t.current)
	t.current[entry.index] = &located
	return nil
}

// BaseURL returns the named API's, or nil while its document has not given one.
func (c *Client) BaseURL(name string) *url.URL {
	return c.apis.rules()[c.apis.byName[name].index].BaseURL
}

// Nested returns the APIs that escape another's rules, by the base URLs that are known so far.
func (c *Client) Nested() []policy.Nesting { return c.apis.rules().Nested() }

// Secret returns the named secret of the API that u certainly lies under. The
// request that carries it must set [Request.HoldsSecret].
func (c *Client) Secret(name string, u *url.URL) (string, error) {
	api := c.apis.over(u)
	if api == nil {
		return "", errclass.Blocked.Errorf("a secret is sent only under the base URL of its API, and %s is under none", c.Redactor().String(weburl.ForLog(u)))
	}
	if secret, ok := api.Secrets[name]; ok {
		return secret, nil
	}
	return "", errclass.InvalidParameter.Errorf("the API %s has no secret named %s; its secrets are %q", api.Name, name, slices.Sorted(maps.Keys(api.Secrets)))
}
