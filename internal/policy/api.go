package policy

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// An API is a base URL, and the rules for the requests under it.
type API struct {
	Name string
	// BaseURL is nil while it is not known, and nothing lies under it then.
	BaseURL *url.URL
	// Allow, unless nil, refuses all that it does not match. Deny wins over it.
	Allow, Deny []Route
	// Ask matches what is sent only if a person agrees, whatever Allow says. Deny wins over it.
	Ask []Route
	// Reads matches requests that only read, although their method does not say so.
	Reads []Route
	// DenyParams names the parameters and headers that no request may have.
	DenyParams []string
	// GraphQL says that BaseURL is a GraphQL endpoint.
	GraphQL bool
}

// APIs divide requests among them: the longest base URL wins.
type APIs []*API

// A Match is the API that a request lies under. The zero value is none.
type Match struct {
	*API
	// IsCertain is false if some servers would take the path for one outside the API.
	IsCertain bool
}

// Check finds req's API and applies its rules. Servers differ in how they read a
// path, so req must pass in every reading. A refusal comes with the API that refused.
func (apis APIs) Check(req Request) (Match, error) {
	origin := weburl.OriginOf(req.URL)
	apis = slices.DeleteFunc(slices.Clone(apis), func(a *API) bool { return a.BaseURL == nil || weburl.OriginOf(a.BaseURL) != origin })
	if len(apis) == 0 {
		return Match{}, nil
	}
	readings, isTangled := readingsOf(req.URL.EscapedPath())
	methods := sync.OnceValue(req.methods) // it may read the whole body
	var found APIs
	for i, reading := range readings {
		for _, same := range []func(a, b string) bool{isEqual, isEqualFolded} {
			api, below := apis.over(reading, same)
			if api != nil && api.hasRules() {
				if err := api.checkRoutes(req, methods(), below, i > 0); err != nil {
					return Match{API: api}, err
				}
			}
			found = append(found, api)
		}
	}
	match := Match{API: cmp.Or(found...)}
	isUnanimous := len(slices.Compact(slices.Clone(found))) == 1
	hasWholeOrigin := len(apis) == 1 && apis[0].BaseURL.Path == "/"
	match.IsCertain = match.API != nil && isUnanimous && (!isTangled || hasWholeOrigin)

	for _, api := range apis {
		if err := api.checkClarity(req, isTangled, !isUnanimous && slices.Contains(found, api)); err != nil {
			return Match{API: api}, err
		}
	}
	return match, nil
}

func isEqual(a, b string) bool       { return a == b }
func isEqualFolded(a, b string) bool { return fold(a) == fold(b) }

// over returns the API with the longest base URL over p, or nil, and the rest of p.
func (apis APIs) over(p path, same func(a, b string) bool) (longest *API, below path) {
	for _, api := range apis {
		bases, _ := readingsOf(api.BaseURL.EscapedPath())
		for _, base := range bases {
			isOver := len(base) <= len(p) && slices.EqualFunc(base, p[:len(base)], same)
			if isOver && (longest == nil || len(p)-len(base) < len(below)) {
				longest, below = api, p[len(base):]
			}
		}
	}
	return longest, below
}

func (a *API) hasRules() bool { return a.Allow != nil || len(a.Deny) > 0 }

func (a *API) checkRoutes(req Request, methods []string, below path, isReread bool) error {
	refuse := func(method, reason string) error {
		asked := method + " /" + strings.Join(below, "/")
		if isReread || method != req.Method {
			asked += ", which a server may take this request for,"
		}
		return errclass.Blocked.Errorf("%s is refused by the API %s: %s", asked, a.Name, reason)
	}
	for _, method := range methods {
		if i := slices.IndexFunc(a.Deny, func(r Route) bool { return r.denies(method, below) }); i >= 0 {
			return refuse(method, fmt.Sprintf("it matches the deny rule %q", a.Deny[i]))
		}
	}
	for _, method := range methods {
		if a.Allow != nil && !slices.ContainsFunc(a.Allow, func(r Route) bool { return r.allows(method, below, req.IsOutline) }) {
			return refuse(method, fmt.Sprintf("it matches none of the allow rules %q", a.Allow))
		}
	}
	return nil
}

// checkClarity refuses a request to a's origin whose path the rules cannot be sure of.
func (a *API) checkClarity(req Request, isTangled, mayLeave bool) error {
	if !a.hasRules() {
		return nil
	}
	if isTangled || mayLeave && a.Allow != nil {
		return errclass.Blocked.Errorf("the path is refused by the API %s: servers differ on where it leads, "+
			"so the rules cannot judge it; write it plainly, under %s", a.Name, a.BaseURL)
	}
	for name := range req.Header {
		if isAmong(pathHeaders, name) {
			return errclass.Blocked.Errorf("the header %s is refused by the API %s: it could replace the path that the rules judge", name, a.Name)
		}
	}
	return nil
}

// MayLeadTo reports whether a server could take u for target, queries aside.
func MayLeadTo(u, target *url.URL) bool {
	if weburl.OriginOf(u) != weburl.OriginOf(target) {
		return false
	}
	readings, isTangled := readingsOf(u.EscapedPath())
	wanted, _ := readingsOf(target.EscapedPath())
	return isTangled || slices.ContainsFunc(readings, func(p path) bool { return slices.EqualFunc(p, wanted[0], isEqualFolded) })
}

// IsSameBase reports whether two base URLs have the same requests under them.
func IsSameBase(a, b *url.URL) bool {
	return weburl.OriginOf(a) == weburl.OriginOf(b) && strings.EqualFold(strings.TrimSuffix(a.Path, "/"), strings.TrimSuffix(b.Path, "/"))
}
