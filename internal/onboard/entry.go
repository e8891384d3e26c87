// Package onboard adds an API to a config file: it finds out what the API
// offers, and writes its entry with the rest of the file left as it is.
package onboard

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/lazy"
)

// introspected is the value of graphql for a schema that the endpoint itself gives.
const introspected = "true"

// An Entry is what is known of a new API. Only Name and BaseURL must be set.
type Entry struct {
	Name    string
	BaseURL *url.URL
	// OpenAPI is a document's URL or absolute path. GraphQL is that of a schema, or [introspected].
	OpenAPI, GraphQL string
	// Token is a placeholder for the token. It is sent as the password of User,
	// or in Header, or else where the API's document says.
	Token, User, Header string
	// TokenPath is the file that Token names, once there is one.
	TokenPath string
	Probe     string
	// documentCopy, if not nil, is saved beside the token.
	documentCopy []byte
}

// NewEntry checks what the command line says of an API.
func NewEntry(name, baseURL string, flags config.AddFlags) (*Entry, error) {
	if err := config.CheckAPIName(name); err != nil {
		return nil, err
	}
	base, err := config.ParseBaseURL(baseURL)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the base URL: %w", err)
	case documentName.MatchString(base.Path):
		return nil, errors.New("that URL is a document's: give it with --openapi, and the API's own as the base URL")
	case flags.OpenAPI != "" && flags.GraphQL != "":
		return nil, errors.New("an API has --openapi or --graphql, and not both")
	case flags.User != "" && flags.TokenHeader != "":
		return nil, errors.New("a token goes by --user or by --token-header, and not both")
	}
	e := &Entry{Name: name, BaseURL: base, User: flags.User, Header: flags.TokenHeader, Probe: flags.Probe, GraphQL: flags.GraphQL}
	e.OpenAPI, err = anchor(flags.OpenAPI)
	if err == nil && e.GraphQL != introspected {
		e.GraphQL, err = anchor(e.GraphQL)
	}
	return e, err
}

var documentName = lazy.Regexp(`(?i)(openapi|swagger)[^/]*\.(json|ya?ml)$`)

// anchor makes a path absolute, since the config file would read it from its own folder.
func anchor(location string) (string, error) {
	if location == "" || config.IsURL(location) {
		return location, nil
	}
	return filepath.Abs(location)
}

// A field is a key of an entry, and its value as JSON, which is YAML too.
type field struct{ key, value string }

func (e *Entry) fields() []field {
	fields := []field{{"base-url", jsonx.Quote(e.base())}}
	add := func(key, value string) { fields = append(fields, field{key, value}) }
	switch {
	case e.OpenAPI != "":
		add("openapi", jsonx.Quote(e.OpenAPI))
	case e.GraphQL == introspected:
		add("graphql", introspected)
	case e.GraphQL != "":
		add("graphql", jsonx.Quote(e.GraphQL))
	}
	switch token := jsonx.Quote(e.Token); {
	case e.Token == "":
	case e.User != "":
		add("auth", `{"basic": {"user": `+jsonx.Quote(e.User)+`, "password": `+token+"}}")
	case e.Header != "":
		add("auth", `{"headers": {`+jsonx.Quote(e.Header)+": "+token+"}}")
	default:
		add("auth", `{"token": `+token+"}")
	}
	if e.Probe != "" {
		add("probe", jsonx.Quote(e.Probe))
	}
	add("ask", `["write /**"]`)
	return fields
}

// lines returns e as YAML at a margin, with its keys a step further in.
func (e *Entry) lines(margin, step string) []string {
	lines := []string{margin + e.Name + ":"}
	for _, f := range e.fields() {
		lines = append(lines, margin+step+f.key+": "+f.value)
	}
	return lines
}

// inline returns e as a member of a JSON object.
func (e *Entry) inline() string {
	var members []string
	for _, f := range e.fields() {
		members = append(members, jsonx.Quote(f.key)+": "+f.value)
	}
	return jsonx.Quote(e.Name) + ": {" + strings.Join(members, ", ") + "}"
}

// base leaves out the slash of a bare origin. Any other may matter to a GraphQL endpoint.
func (e *Entry) base() string {
	if e.BaseURL.Path == "/" {
		return strings.TrimSuffix(e.BaseURL.String(), "/")
	}
	return e.BaseURL.String()
}
