package policy

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// The parts of a request that can carry a credential, as OpenAPI names them.
const (
	InHeader = "header"
	InQuery  = "query"
	InCookie = "cookie"
)

// A Place is where in a request a credential goes.
type Place struct {
	// In is [InHeader], [InQuery] or [InCookie].
	In   string
	Name string
	// Scheme, if not empty, is the word that goes before a token, such as Bearer.
	Scheme string
}

// Bearer is where a token goes when nothing says otherwise.
var Bearer = Place{In: InHeader, Name: "Authorization", Scheme: "Bearer"}

// A Field is a credential's whole value, in its place.
type Field struct {
	Place
	Value string
}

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

// For returns what goes to origin.
func (cs Credentials) For(origin weburl.Origin) []Field {
	var fields []Field
	for _, c := range cs {
		switch {
		case c.Origin != origin:
		case c.InQuery:
			fields = append(fields, Field{Place{In: InQuery, Name: c.Name}, c.Value})
		default:
			fields = append(fields, Field{Place{In: InHeader, Name: c.Name}, c.Value})
		}
	}
	return fields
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

var secretName = lazy.Regexp(`(?i)(token|secret|password|passwd|key|signature|credential|assertion|^sig|^code|^auth|^jwt)$`)

// NamesASecret guesses from a parameter's name that its value is one.
func NamesASecret(name string) bool { return secretName.MatchString(name) }
