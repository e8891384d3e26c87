package policy

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Credential is a header or query value that goes to exactly one origin.
type Credential struct {
	Origin weburl.Origin
	// InQuery makes Name a query parameter instead of a header.
	InQuery bool
	Name    string
	Value   string
	// Secrets are the parts of Value that must never be shown.
	Secrets []string
}

// Credentials are applied in order: a later one replaces an earlier one of the same name.
type Credentials []Credential

// Attach adds to req the credentials of its destination, replacing what the
// caller put under their names. It adds none when the caller could be steering
// the request to another server: by address, by Host header, or by turning off
// verification.
func (cs Credentials) Attach(req *http.Request, d Destination, verifyTLS bool) {
	if d.Override.IsValid() || req.Host != "" || !verifyTLS {
		return
	}
	for _, c := range cs {
		switch {
		case c.Origin != d.Origin:
		case c.InQuery:
			req.URL = weburl.AppendQuery(withoutParameter(req.URL, c.Name), weburl.Escape(c.Name)+"="+weburl.Escape(c.Value))
		default:
			req.Header.Set(c.Name, c.Value)
		}
	}
}

// Secrets returns every value that must be redacted.
func (cs Credentials) Secrets() []string {
	var secrets []string
	for _, c := range cs {
		secrets = append(secrets, c.Secrets...)
	}
	return secrets
}

// Origins returns each origin that has a credential, once.
func (cs Credentials) Origins() []string {
	origins := make([]string, len(cs))
	for i, c := range cs {
		origins[i] = c.Origin.String()
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

func withoutParameter(u *url.URL, name string) *url.URL {
	pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		key, _ = url.QueryUnescape(key)
		return key == name
	})
	without := *u
	without.RawQuery = strings.Join(pairs, "&")
	return &without
}
