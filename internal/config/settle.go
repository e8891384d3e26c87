package config

import (
	"errors"
	"slices"
	"strings"
)

// BundleReadOnly is the variable of a bundle's tick box, which is false until it is ticked, and so
// must not undo the config file's read-only. It is no setting: a bundle ships with its own binary.
const BundleReadOnly = "FETCHMCP_BUNDLE_READ_ONLY"

// settle fills in the defaults that depend on other settings, and checks the settings against each other.
func (c *Config) settle(env Env) error {
	if strings.EqualFold(env.trimmed(BundleReadOnly), "true") {
		c.Rules.ReadOnly = true
	}
	if c.Proxies.isFromEnv {
		if err := c.Proxies.readEnv(env); err != nil {
			return err
		}
		if c.Proxies.URLs == nil {
			c.Warnings = append(c.Warnings, "--proxy env finds neither HTTPS_PROXY nor HTTP_PROXY, so every request goes directly")
		}
	}
	hasDocument := c.hasDocument()
	switch {
	case c.Groups == nil && hasDocument:
		c.Groups = []string{GroupAPI}
	case c.Groups == nil:
		c.Groups = []string{GroupFetch, GroupRaw, GroupREST}
	}
	switch {
	case c.HTTP.Path == "" && c.HTTP.SSE:
		c.HTTP.Path = "/sse"
	case c.HTTP.Path == "":
		c.HTTP.Path = "/mcp"
	}
	if c.Stdio {
		c.API.ClientKeyHeader = ""
	}

	servesAPI := slices.Contains(c.Groups, GroupAPI)
	hasAnyDocument := hasDocument || slices.ContainsFunc(c.APIs, func(api APIEntry) bool { return api.HasDocument() })
	switch {
	case servesAPI && !hasAnyDocument:
		return errors.New("--tools: api needs a document; set --openapi or OPENAPI_SPEC_URL")
	case c.API.Search && !hasAnyDocument:
		return errors.New("--openapi-mode: search needs a document; set --openapi or OPENAPI_SPEC_URL")
	case c.AuthToken.IsSet() && strings.EqualFold(c.API.ClientKeyHeader, "Authorization"):
		return errors.New("MCP_API_KEY_HEADER: Authorization already carries MCP_AUTH_TOKEN; choose another header")
	case hasDocument && !servesAPI:
		c.Warnings = append(c.Warnings, "The OpenAPI document is not used, because --tools leaves out api")
	}
	return nil
}

func (c *Config) hasDocument() bool { return c.API.SpecURL != nil || c.API.SpecPath != "" }
