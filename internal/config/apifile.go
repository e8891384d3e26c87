package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// apiName fits in a tool's name, a file's name and a shell's word.
var apiName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$`)

// CheckAPIName says why an API cannot have this name.
func CheckAPIName(name string) error {
	if !apiName.MatchString(name) {
		return errors.New("an API's name is up to 32 letters, digits, - and _")
	}
	return nil
}

func (c *Config) readAPIs(apis node) error {
	err := apis.members(func(name, entry node) error {
		if err := CheckAPIName(name.Value); err != nil {
			return name.blame(err)
		}
		api := APIEntry{APIRules: policy.APIRules{Name: name.Value}}
		if err := api.read(entry); err != nil {
			return err
		}
		if i := slices.IndexFunc(c.APIs, api.hasBaseOf); i >= 0 {
			return name.errorf("its base-url is also that of %s, so no request could tell them apart", c.APIs[i].Name)
		}
		c.APIs = append(c.APIs, api)
		return nil
	})
	var rules policy.Rulebook
	for _, api := range c.APIs {
		rules = append(rules, &api.APIRules)
	}
	for _, nesting := range rules.Nested() {
		c.Warnings = append(c.Warnings, nesting.String())
	}
	return err
}

func (a *APIEntry) hasBaseOf(other APIEntry) bool {
	return a.BaseURL != nil && other.BaseURL != nil && policy.IsSameBase(a.BaseURL, other.BaseURL)
}

func (a *APIEntry) read(n node) error {
	setDocument := func(location string) error {
		if IsURL(location) {
			return readURL(&a.SpecURL, location)
		}
		a.SpecPath = resolvePath(n.file.dir, location)
		return nil
	}
	err := n.fields(fields{
		"base-url": parsed(func(text string) (err error) {
			a.BaseURL, err = ParseBaseURL(text)
			return err
		}),
		"openapi": parsed(setDocument),
		"graphql": parsed(func(text string) error {
			if readSwitch(&a.GraphQL, text) == nil {
				return nil
			}
			a.GraphQL = true
			return setDocument(text)
		}),
		"auth":    a.Auth.read,
		"secrets": intoPairs(&a.Secrets, checkSecretName),
		"probe":   parsed(a.setProbe),
		"allow":   intoRoutes(&a.Allow), "deny": intoRoutes(&a.Deny), "ask": intoRoutes(&a.Ask), "reads": intoRoutes(&a.Reads),
		"deny-params": listOf(parsed(a.addDeniedParameter)),
	})
	switch {
	case err != nil:
		return err
	case a.GraphQL && !n.lacks("openapi"):
		return n.errorf("it has both openapi and graphql; make the GraphQL endpoint an API of its own")
	case a.GraphQL && n.lacks("base-url"):
		return n.errorf("it needs a base-url, which is the GraphQL endpoint")
	case n.lacks("base-url") && (n.lacks("openapi") || a.SpecURL != nil):
		return n.errorf("it needs a base-url, unless openapi names a local file")
	}
	return n.blame(cmp.Or(a.Validate(), a.checkRoutes("deny", a.Deny), a.checkRoutes("ask", a.Ask)))
}

var secretName = lazy.Regexp(`^[\w-]+$`)

func checkSecretName(name string) error {
	if !secretName.MatchString(name) {
		return errors.New("a secret's name is letters, digits, - and _")
	}
	return nil
}

func (a *APIEntry) setProbe(text string) error {
	u, err := url.ParseRequestURI(text)
	if err != nil || !strings.HasPrefix(text, "/") || slices.Contains(strings.Split(u.Path, "/"), "..") {
		return errors.New("it takes a path below the base-url, such as /me")
	}
	a.Probe = text
	return nil
}

func (a *APIEntry) addDeniedParameter(name string) error {
	if strings.ContainsAny(name, " ,=*") {
		return errors.New("it takes a list of whole names, as in [sudo, impersonate]")
	}
	a.DenyParams = append(a.DenyParams, name)
	return nil
}

// ParseBaseURL reads an API's base URL. Its errors do not quote it.
func ParseBaseURL(text string) (base *url.URL, err error) {
	if err := readURL(&base, text); err != nil {
		return nil, err
	}
	if base.User != nil || strings.ContainsAny(text, "?#*{") {
		return nil, errors.New("it takes a scheme, a host and a plain path; a password or a key belongs under auth")
	}
	return base, nil
}

// checkRoutes refuses a rule that repeats the base URL's path, and so would hold nothing back.
func (a *APIEntry) checkRoutes(list string, routes []policy.Route) error {
	if a.BaseURL == nil {
		return nil
	}
	base := strings.TrimSuffix(a.BaseURL.EscapedPath(), "/")
	for _, route := range routes {
		if base != "" && strings.Contains(route.String(), " "+base+"/") {
			return fmt.Errorf("the %s rule %q repeats %s, but rules are relative to the base-url; leave that out, or write /** in its place", list, route, base)
		}
	}
	return nil
}

func intoRoutes(target *[]policy.Route) func(node) error {
	return func(n node) error {
		*target = []policy.Route{} // an empty allow list allows nothing
		return n.items(parsed(func(text string) error {
			route, err := policy.ParseRoute(text)
			*target = append(*target, route)
			return err
		}))
	}
}
