package config

import (
	"net/url"
	"reflect"
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// An APIEntry is one entry under apis in the config file. Its BaseURL is nil only if
// it has a SpecPath, and is then the document's server.
type APIEntry struct {
	policy.APIRules
	// Its OpenAPI document or GraphQL schema, if the file names one, is at SpecURL or at SpecPath.
	SpecURL  *url.URL
	SpecPath string
	Auth     Auth
	// Secrets are what a form's password field may be filled with.
	Secrets []Pair
	// Probe, if not empty, is the path below BaseURL on which to try the credential. It may have a query.
	Probe string
}

// HasDocument reports whether a has an OpenAPI document or a GraphQL schema.
func (a *APIEntry) HasDocument() bool { return a.SpecURL != nil || a.SpecPath != "" || a.GraphQL }

// Auth says how requests to an API prove who sends them. At most one of Token,
// Basic, Command, OAuth and AWS is set. The zero value sends nothing.
type Auth struct {
	Token Template
	Basic *Basic
	// Command is a program and its arguments. It runs in their Dir.
	Command        []Template
	OAuth          *OAuth
	AWS            *AWS
	Headers, Query []Pair
	ClientCert     *ClientCert
}

// IsZero reports whether a sends nothing.
func (a *Auth) IsZero() bool { return reflect.ValueOf(*a).IsZero() }

// A Pair is a name and its value.
type Pair struct {
	Name  string
	Value Template
}

// Basic is a user and a password, which may be unset.
type Basic struct{ User, Password Template }

// A ClientCert is for mutual TLS. Each part is PEM, or the path of a PEM file.
type ClientCert struct{ Cert, Key Template }

// AWS is what Signature Version 4 needs. SessionToken may be unset.
type AWS struct {
	Region, Service                            string
	AccessKeyID, SecretAccessKey, SessionToken Template
}

// The flows of OAuth.
const (
	FlowClientCredentials = "client-credentials"
	FlowCode              = "code"
	FlowDevice            = "device"
)

// OAuth says where tokens come from.
type OAuth struct {
	Flow string
	// Issuer, if not nil, publishes the URLs that are nil here. In the device
	// flow, AuthorizeURL is the device authorization endpoint.
	Issuer, TokenURL, AuthorizeURL *url.URL
	ClientID                       string
	ClientSecret                   Template
	Scopes                         []string
	// Params go with the flow's first request.
	Params []Pair
}

// NeedsLogin reports whether a person must grant the tokens. O may be nil.
func (o *OAuth) NeedsLogin() bool { return o != nil && o.Flow != FlowClientCredentials }

// HasLogin reports whether any API keeps its tokens in the user's config folder.
func (c *Config) HasLogin() bool {
	return slices.ContainsFunc(c.APIs, func(api APIEntry) bool { return api.Auth.OAuth.NeedsLogin() })
}
