package policy

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// APIRules are a base URL, and the rules for the requests under it.
type APIRules struct {
	Name string
	// BaseURL is nil while it is not known, and nothing lies under it then.
	BaseURL *url.URL
	// Allow, unless nil, refuses all that neither it nor Ask matches. Deny wins over both.
	Allow, Deny []Route
	// Ask matches what is sent only if a person agrees, whatever Allow says.
	Ask []Route
	// Reads matches requests that only read, although their method does not say so.
	Reads []Route
	// DenyParams names the parameters and headers that no request may have.
	DenyParams []string
	// GraphQL says that BaseURL is a GraphQL endpoint.
	GraphQL bool
}

// Validate refuses a rule that could never match where it stands.
func (a *APIRules) Validate() error {
	for _, route := range a.Reads {
		if route.isForField() || route.isForKind() {
			return fmt.Errorf("the rule %q has no meaning in reads; write a method and a path, as in \"POST /search\"", route)
		}
	}
	for _, route := range slices.Concat(a.Allow, a.Deny, a.Ask) {
		if route.isForField() && !a.GraphQL {
			return fmt.Errorf("the rule %q is for a GraphQL API; add graphql: true, or write a method and a path", route)
		}
	}
	for _, name := range a.DenyParams {
		if len(nameParts(name)) == 0 {
			return fmt.Errorf("%q in deny-params is not a parameter's name", name)
		}
	}
	return nil
}

// HasOtherReads reports whether a, which may be nil, has reads whose method does not say so.
func (a *APIRules) HasOtherReads() bool { return a != nil && (a.GraphQL || len(a.Reads) > 0) }

func (a *APIRules) hasRoutes() bool { return a.Allow != nil || len(a.Deny) > 0 || len(a.Ask) > 0 }

func (a *APIRules) hasRules() bool { return a.hasRoutes() || len(a.DenyParams) > 0 }

// A Rulebook divides requests among APIs: the longest base URL wins.
type Rulebook []*APIRules

func (apis Rulebook) on(origin weburl.Origin) Rulebook {
	return slices.DeleteFunc(slices.Clone(apis), func(a *APIRules) bool { return a.BaseURL == nil || weburl.OriginOf(a.BaseURL) != origin })
}

func isEqual(a, b string) bool       { return a == b }
func isEqualFolded(a, b string) bool { return fold(a) == fold(b) }

// over returns the API with the longest base URL over p, or nil, and the rest of p.
func (apis Rulebook) over(p path, same func(a, b string) bool) (longest *APIRules, below path) {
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

// A location is a path below the base URL of an API, or of none.
type location struct {
	api   *APIRules
	below path
}

// A placement is where servers may take a URL to lead.
type placement struct {
	// neighbours are the APIs on the URL's origin.
	neighbours Rulebook
	// locations has each reading once, the plain one first.
	locations []location
	isTangled bool
}

func (apis Rulebook) place(u *url.URL) placement {
	p := placement{neighbours: apis.on(weburl.OriginOf(u))}
	if len(p.neighbours) == 0 {
		p.locations = []location{{}}
		return p
	}
	var readings []path
	readings, p.isTangled = readingsOf(u.EscapedPath())
	for _, reading := range readings {
		for _, same := range []func(a, b string) bool{isEqual, isEqualFolded} {
			api, below := p.neighbours.over(reading, same)
			if !slices.ContainsFunc(p.locations, func(l location) bool { return l.api == api && slices.Equal(l.below, below) }) {
				p.locations = append(p.locations, location{api, below})
			}
		}
	}
	return p
}

func (p placement) mayBeUnder(api *APIRules) bool {
	return slices.ContainsFunc(p.locations, func(l location) bool { return l.api == api })
}

func (p placement) isUnanimous() bool {
	return !slices.ContainsFunc(p.locations, func(l location) bool { return l.api != p.locations[0].api })
}

// certain returns the API that the URL lies under for every server, or nil.
func (p placement) certain() *APIRules {
	hasWholeOrigin := len(p.neighbours) == 1 && p.neighbours[0].BaseURL.Path == "/"
	if !p.isUnanimous() || p.isTangled && !hasWholeOrigin {
		return nil
	}
	return p.locations[0].api
}

// Over returns the API that u lies under however a server reads its path, or nil.
func (apis Rulebook) Over(u *url.URL) *APIRules { return apis.place(u).certain() }

// A Nesting is an API whose base URL lies under another's, so that its requests escape that one's rules.
type Nesting struct{ Inner, Outer *APIRules }

func (n Nesting) String() string {
	return fmt.Sprintf("The base URL of the API %s lies under that of %s, whose rules do not apply to it; repeat in %[1]s those that should",
		n.Inner.Name, n.Outer.Name)
}

// Nested returns each API that escapes another's rules.
func (apis Rulebook) Nested() []Nesting {
	var nestings []Nesting
	for _, inner := range apis {
		for _, outer := range apis {
			mayEscape := inner != outer && inner.BaseURL != nil && outer.hasRules()
			if mayEscape && (Rulebook{outer}).place(inner.BaseURL).mayBeUnder(outer) {
				nestings = append(nestings, Nesting{inner, outer})
			}
		}
	}
	return nestings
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
