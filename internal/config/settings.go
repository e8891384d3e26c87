package config

import (
	"slices"

	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// A setting is declared once, here. Its flag, its variable, its key in the file,
// its help and its place in a host's configuration all follow from this.
type setting struct {
	// flag is empty for a secret, which a command line would show to other users.
	flag, variable string
	// value names the flag's value in the help. It is empty for a switch.
	value  string
	preset string
	help   string
	// separator, if not empty, makes the setting a list, whose flag may repeat.
	separator string
	// emptyCounts makes an empty value a choice, rather than the lack of one.
	emptyCounts bool
	// needsItem marks a list that would mean everything if it were empty.
	needsItem bool
	// isPath marks a value that may be relative to the working directory.
	isPath bool
	apply  func(c *Config, value string) error
	// applySecret takes the place of apply for a value whose placeholders must stay unread.
	applySecret func(c *Config, value Template) error
}

func (s *setting) set(c *Config, value Template) error {
	if s.applySecret != nil {
		return s.applySecret(c, value)
	}
	return s.apply(c, value.Text)
}

var sections = []struct {
	title    string
	settings []*setting
}{
	{"General", generalSettings},
	{"Where requests may go", networkSettings},
	{"Serving over HTTP", httpSettings},
	{"OpenAPI", apiSettings},
}

var settings = slices.Concat(generalSettings, networkSettings, httpSettings, apiSettings)

var fileSetting = &setting{
	flag: "config", variable: "FETCHMCP_CONFIG", value: "PATH", isPath: true,
	help:  "A YAML file of APIs, with their credentials and rules. Any other flag may be a key in it.",
	apply: func(c *Config, value string) error { return readFileName(&c.File, value) },
}

var generalSettings = []*setting{
	fileSetting,
	{
		flag: "tools", variable: "FETCHMCP_TOOLS", value: "LIST", separator: ",", needsItem: true,
		help: "Groups to serve: fetch, read, raw, rest, api. By default fetch, raw and rest, or api alone with --openapi.",
		apply: func(c *Config, value string) error {
			group, err := oneOf(value, GroupFetch, GroupRead, GroupRaw, GroupREST, GroupAPI)
			c.Groups = append(c.Groups, group)
			return err
		},
	},
	{
		flag: "files-dir", variable: "FETCHMCP_FILES_DIR", value: "DIR", isPath: true,
		help:  "Let fetch upload from and download to this folder.",
		apply: func(c *Config, value string) error { return readFolder(&c.FilesDir, value) },
	},
	{
		flag: "server-name", variable: "MCP_SERVER_NAME", value: "NAME",
		help:  "The name that the server gives. By default fetchmcp, or the OpenAPI document's title.",
		apply: verbatim(func(c *Config) *string { return &c.ServerName }),
	},
	{
		flag: "log-level", variable: "LOG_LEVEL", value: "LEVEL", preset: "INFO",
		help:  "DEBUG, INFO, WARNING, ERROR or CRITICAL. Logs go to stderr.",
		apply: func(c *Config, value string) error { return readLogLevel(&c.LogLevel, value) },
	},
}

var networkSettings = []*setting{
	{
		flag: "allow-private-network", variable: "FETCHMCP_ALLOW_PRIVATE_NETWORK",
		help:  "Allow every private, loopback and link-local address.",
		apply: toggle(func(c *Config) *bool { return &c.Rules.AllowPrivate }),
	},
	{
		flag: "allow-private-host", variable: "FETCHMCP_ALLOW_PRIVATE_HOST", value: "PATTERN", separator: ",",
		help:  "Allow just these private destinations.",
		apply: pattern(func(c *Config) *policy.Patterns { return &c.Rules.PrivateHosts }),
	},
	{
		flag: "only-host", variable: "FETCHMCP_ONLY_HOST", value: "PATTERN", separator: ",", needsItem: true,
		help:  "Refuse every other destination.",
		apply: pattern(func(c *Config) *policy.Patterns { return &c.Rules.OnlyHosts }),
	},
	{
		flag: "deny-host", variable: "FETCHMCP_DENY_HOST", value: "PATTERN", separator: ",",
		help:  "Refuse these destinations, whatever else is set.",
		apply: pattern(func(c *Config) *policy.Patterns { return &c.Rules.DenyHosts }),
	},
	{
		flag: "read-only", variable: "FETCHMCP_READ_ONLY",
		help:  "Allow only reads: GET, HEAD, OPTIONS, GraphQL queries and what an API lists under reads.",
		apply: toggle(func(c *Config) *bool { return &c.Rules.ReadOnly }),
	},
	{
		flag: "credential", variable: "FETCHMCP_CREDENTIAL", value: "RULE", separator: "\n",
		help:        "'ORIGIN HEADER: VALUE' or 'ORIGIN ?NAME=VALUE'. VALUE may hold {env.NAME} or {file.PATH}.",
		applySecret: (*Config).addCredential,
	},
	{
		flag: "proxy", variable: "FETCHMCP_PROXY", value: "URL",
		help:  "Send everything through this http, https or socks5 proxy. With env, heed HTTPS_PROXY, HTTP_PROXY and NO_PROXY.",
		apply: (*Config).setProxy,
	},
	{
		flag: "ca-file", variable: "FETCHMCP_CA_FILE", value: "PATH", isPath: true, separator: "\n",
		help:  "Also trust the PEM certificates in this file.",
		apply: (*Config).addRoots,
	},
	{
		flag: "audit-log", variable: "FETCHMCP_AUDIT_LOG", value: "PATH", isPath: true,
		help:  "Append a JSON line to this file for each request and each refusal.",
		apply: func(c *Config, value string) error { return readFileName(&c.AuditLog, value) },
	},
}

var httpSettings = []*setting{
	{
		flag: "transport", variable: "MCP_TRANSPORT", value: "NAME", preset: "stdio",
		help: "stdio, streamable-http (or http), or sse.",
		apply: func(c *Config, value string) error {
			transport, err := oneOf(value, "stdio", "streamable-http", "http", "sse")
			c.Stdio, c.HTTP.SSE = transport == "stdio", transport == "sse"
			return err
		},
	},
	{
		flag: "host", variable: "MCP_HOST", value: "ADDRESS", preset: "127.0.0.1",
		help:  "The address to listen on.",
		apply: func(c *Config, value string) error { return readHost(&c.HTTP.Host, value) },
	},
	{
		flag: "port", variable: "MCP_PORT", value: "PORT", preset: "8000",
		help:  "The port to listen on; 0 picks a free one.",
		apply: func(c *Config, value string) error { return readPort(&c.HTTP.Port, value) },
	},
	{
		flag: "path", variable: "FETCHMCP_PATH", value: "PATH",
		help:  "The endpoint's path. By default /mcp, or /sse for sse.",
		apply: func(c *Config, value string) error { return readEndpoint(&c.HTTP.Path, value) },
	},
	{
		flag: "stateless-http", variable: "FETCHMCP_STATELESS_HTTP",
		help:  "Keep no sessions, so that replicas can share clients.",
		apply: toggle(func(c *Config) *bool { return &c.HTTP.Stateless }),
	},
	{
		flag: "allow-remote", variable: "FETCHMCP_ALLOW_REMOTE",
		help:  "Accept any Host and Origin header.",
		apply: toggle(func(c *Config) *bool { return &c.HTTP.AllowRemote }),
	},
	{
		variable:    "MCP_AUTH_TOKEN",
		help:        "The bearer token that every client must send.",
		applySecret: secret(func(c *Config) *Template { return &c.AuthToken }),
	},
}

var documentSetting = &setting{
	flag: "openapi", variable: "OPENAPI_SPEC_URL", value: "PATH|URL", isPath: true,
	help:  "Serve this document's operations as tools.",
	apply: (*Config).setDocument,
}

var apiSettings = []*setting{
	documentSetting,
	{
		flag: "openapi-mode", variable: "FETCHMCP_OPENAPI_MODE", value: "MODE", preset: "tools",
		help: "tools: one tool for each operation. search: three tools for all of them.",
		apply: func(c *Config, value string) error {
			mode, err := oneOf(value, "tools", "search")
			c.API.Search = mode == "search"
			return err
		},
	},
	{
		flag: "api-base-url", variable: "API_BASE_URL", value: "URL",
		help:  "The API's root, instead of the document's servers.",
		apply: func(c *Config, value string) error { return readURL(&c.API.BaseURL, value) },
	},
	{
		flag: "api-auth-header", variable: "API_AUTH_HEADER", value: "NAME", preset: "Authorization",
		help:  "The header that carries API_TOKEN.",
		apply: func(c *Config, value string) error { return readHeaderName(&c.API.AuthHeader, value) },
	},
	{
		flag: "api-auth-scheme", variable: "API_AUTH_SCHEME", value: "WORD", preset: "Bearer", emptyCounts: true,
		help:  "What stands before the token; empty for nothing.",
		apply: verbatim(func(c *Config) *string { return &c.API.AuthScheme }),
	},
	{
		flag: "api-key-header", variable: "MCP_API_KEY_HEADER", value: "NAME", preset: "X-API-Key", emptyCounts: true,
		help: "The header in which an HTTP client may send its own token; empty for none.",
		apply: func(c *Config, value string) error {
			if value == "" {
				return nil
			}
			return readHeaderName(&c.API.ClientKeyHeader, value)
		},
	},
	{
		flag: "tools-included", variable: "MCP_TOOLS_INCLUDED", value: "LIST", separator: ",", emptyCounts: true,
		help:  "Serve only the operations with these names.",
		apply: item(func(c *Config) *[]string { return &c.API.Names }),
	},
	{
		flag: "tools-tags-included", variable: "MCP_TOOLS_TAGS_INCLUDED", value: "LIST", separator: ",", emptyCounts: true,
		help:  "Serve only the operations with these tags.",
		apply: item(func(c *Config) *[]string { return &c.API.Tags }),
	},
	{
		flag: "http-timeout", variable: "HTTP_TIMEOUT", value: "SECONDS", preset: "30",
		help:  "The time for loading the document, and for each operation.",
		apply: func(c *Config, value string) error { return readSeconds(&c.API.Timeout, value) },
	},
	{
		variable:    "API_TOKEN",
		help:        "Sent to the API with every operation.",
		applySecret: secret(func(c *Config) *Template { return &c.API.Token }),
	},
	{
		variable:    "OPENAPI_SPEC_TOKEN",
		help:        "Sent as a bearer token when loading a remote document.",
		applySecret: secret(func(c *Config) *Template { return &c.API.SpecToken }),
	},
}
