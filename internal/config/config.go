// Package config turns flags, environment variables and the config file into plain,
// validated data. It says where each secret is, and leaves the reading to package auth.
package config

import (
	"crypto/x509"
	"log/slog"
	"net/url"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// The groups of tools.
const (
	GroupFetch = "fetch"
	GroupRead  = "read"
	GroupRaw   = "raw"
	GroupREST  = "rest"
	GroupAPI   = "api"
)

// Config is everything that the operator chose.
type Config struct {
	// Stdio serves on standard input and output, and otherwise HTTP applies.
	Stdio bool
	HTTP  HTTP
	// AuthToken, if set, is the bearer token that every HTTP client must send.
	AuthToken Template
	// ServerName is empty unless the operator chose one.
	ServerName string
	LogLevel   slog.Level
	Groups     []string
	FilesDir   string
	// File is the config file's path, if there is one, and FileVariables are those that it names.
	File          string
	FileVariables []string
	AuditLog      string

	Rules       policy.Rules
	Credentials []Credential
	Proxies     Proxies
	// ExtraRoots are trusted besides the system's roots.
	ExtraRoots []*x509.Certificate

	// APIs are the config file's, in its order.
	APIs []APIEntry
	API  OpenAPI
	// Warnings are about settings that work, but perhaps not as was meant.
	Warnings []string
}

// HTTP says where and how to serve over HTTP.
type HTTP struct {
	Host string
	// Port is zero for any free port.
	Port int
	Path string
	// SSE serves the older HTTP+SSE transport instead of streamable HTTP.
	SSE bool
	// Stateless keeps no sessions, so that replicas can share clients.
	Stateless bool
	// AllowRemote turns off the checks of Host and Origin.
	AllowRemote bool
}

// OpenAPI is the document that --openapi names, and how to serve it.
type OpenAPI struct {
	// The document is at SpecURL or, if that is nil, at SpecPath.
	SpecURL   *url.URL
	SpecPath  string
	SpecToken Template
	// BaseURL, if not nil, replaces every server in the document.
	BaseURL *url.URL
	// Token is sent in AuthHeader, after AuthScheme if there is one.
	Token                  Template
	AuthHeader, AuthScheme string
	// ClientKeyHeader, if not empty, is the header in which an MCP client may send a token of its own.
	ClientKeyHeader string
	// Names and Tags, unless both are empty, select the operations to serve.
	Names, Tags []string
	Timeout     time.Duration
	// Search serves three tools over all operations, instead of one tool for each.
	Search bool
}
