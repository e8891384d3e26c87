package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/audit"
	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/host"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
)

// A setup is the operator's settings with their secrets read, in the form that each layer takes.
type setup struct {
	*config.Config
	log    *slog.Logger
	engine fetch.Config
	// authToken is the value of AuthToken.
	authToken string
	catalog   catalog.Config
	// documents are the config file's APIs that have one.
	documents []catalog.Config
	// unread says, by an API's name, why its secrets could not be read.
	unread map[string]error
}

// load judges the settings and reads their secrets. Every error is a [usageError].
func (p process) load(line *config.CommandLine) (*setup, error) {
	settings, err := line.Load(p.env)
	if err != nil {
		return nil, usageError{err}
	}
	return p.setUpAll(settings)
}

// setUpAll is setUp for a command that cannot do without any API's secrets.
func (p process) setUpAll(settings *config.Config) (*setup, error) {
	c, err := p.setUp(settings)
	if err != nil {
		return nil, err
	}
	for _, api := range c.APIs {
		err = errors.Join(err, c.unread[api.Name])
	}
	if err != nil {
		return nil, usageError{err}
	}
	return c, nil
}

// keepOnlyAPI drops all else that has secrets, since those may be set only where a host starts the server.
func keepOnlyAPI(settings *config.Config, name string) {
	settings.Credentials, settings.API = nil, config.OpenAPI{Timeout: settings.API.Timeout}
	settings.APIs = slices.DeleteFunc(settings.APIs, func(api config.APIEntry) bool { return api.Name != name })
}

// setUp reads the secrets, and leaves each API's failure in unread.
func (p process) setUp(settings *config.Config) (*setup, error) {
	c := &setup{
		Config: settings, unread: map[string]error{},
		log:    slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{Level: settings.LogLevel})),
		engine: fetch.Config{Rules: settings.Rules, ProxyFor: settings.Proxies.For, ExtraRoots: settings.ExtraRoots, UserAgent: "fetchmcp/" + version()},
	}
	keyring := auth.NewKeyring(p.env)
	keyring.HidePasswords(c.API.SpecURL, c.API.BaseURL)
	keyring.HidePasswords(c.Proxies.URLs...)
	var credentialsErr, tokenErr, catalogErr error
	c.engine.Credentials, credentialsErr = keyring.Credentials(c.Credentials)
	c.authToken, tokenErr = keyring.Read(c.AuthToken)
	c.catalog, catalogErr = catalogConfig(c.API, keyring)
	if err := errors.Join(credentialsErr, tokenErr, catalogErr, c.addAPIs(keyring), c.openAuditLog()); err != nil {
		return nil, usageError{err}
	}
	c.engine.Secrets = keyring.Secrets()

	if keyring.HasShortSecret() {
		c.Warnings = append(c.Warnings, fmt.Sprintf("A secret is shorter than %d characters, so it is not redacted from responses", redact.MinLength))
	}
	c.Warnings = append(c.Warnings, exposedFiles(settings)...)
	for _, warning := range c.Warnings {
		c.log.Warn(warning)
	}
	return c, nil
}

func (c *setup) addAPIs(keyring *auth.Keyring) error {
	file, err := filepath.Abs(c.File)
	for _, api := range c.APIs {
		keyring.HidePasswords(api.SpecURL)
		added := fetch.APIAccess{APIRules: api.APIRules, HasDocument: api.HasDocument()}
		var accountErr, secretsErr error
		added.Account, accountErr = keyring.Account(&api, "--config "+host.ShellQuote(file))
		added.Secrets, secretsErr = keyring.FormSecrets(api.Secrets)
		c.unread[api.Name] = errors.Join(accountErr, secretsErr)
		c.engine.APIs = append(c.engine.APIs, added)
		if api.HasDocument() {
			c.documents = append(c.documents, documentConfig(api, c.API.Timeout))
		}
	}
	return err
}

// lateWarnings are those that need a base URL from a document, so ask once the documents have loaded.
func (c *setup) lateWarnings(client *fetch.Client) (warnings []string) {
	for _, nesting := range client.Nested() {
		if !slices.Contains(c.Warnings, nesting.String()) {
			warnings = append(warnings, nesting.String())
		}
	}
	return warnings
}

func (c *setup) openAuditLog() (err error) {
	if c.AuditLog == "" {
		return nil
	}
	if c.engine.Audit, err = audit.Open(c.AuditLog); err != nil {
		return fmt.Errorf("--audit-log: %w", err)
	}
	return nil
}

// exposedFiles warns of the server's own files that a model could upload or replace.
func exposedFiles(c *config.Config) (warnings []string) {
	own := []string{c.File, c.AuditLog}
	if folder, err := auth.TokenFolder(); err == nil && (c.HasLogin() || exists(folder)) {
		own = append(own, folder)
	}
	for _, path := range own {
		if path != "" && c.FilesDir != "" && isWithin(c.FilesDir, path) {
			warnings = append(warnings, fmt.Sprintf("--files-dir holds %s, which the model can then upload or replace; give it a folder of its own", path))
		}
	}
	return warnings
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isWithin(folder, path string) bool {
	folder, _ = filepath.Abs(folder) // without a working directory, Rel fails
	path, _ = filepath.Abs(path)
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func documentConfig(api config.APIEntry, timeout time.Duration) catalog.Config {
	d := catalog.Config{
		Name: api.Name, SpecURL: api.SpecURL, SpecPath: api.SpecPath, BaseURL: api.BaseURL, Timeout: timeout, GraphQL: api.GraphQL,
		HasToken: api.Auth.Token.IsSet() || api.Auth.Command != nil,
	}
	if api.Auth.Basic != nil || api.Auth.OAuth != nil || api.Auth.AWS != nil {
		d.Filled = append(d.Filled, policy.Bearer)
	}
	for _, header := range api.Auth.Headers {
		d.Filled = append(d.Filled, policy.Place{In: policy.InHeader, Name: header.Name})
	}
	for _, parameter := range api.Auth.Query {
		d.Filled = append(d.Filled, policy.Place{In: policy.InQuery, Name: parameter.Name})
	}
	return d
}

func catalogConfig(c config.OpenAPI, keyring *auth.Keyring) (catalog.Config, error) {
	token, tokenErr := keyring.Read(c.Token)
	specToken, specTokenErr := keyring.Read(c.SpecToken)
	return catalog.Config{
		SpecURL: c.SpecURL, SpecPath: c.SpecPath, SpecToken: specToken, BaseURL: c.BaseURL,
		Token: token, AuthHeader: c.AuthHeader, AuthScheme: c.AuthScheme, ClientKeyHeader: c.ClientKeyHeader,
		Filter: openapi.Filter{Names: c.Names, Tags: c.Tags}, Timeout: c.Timeout, Search: c.Search,
	}, errors.Join(tokenErr, specTokenErr)
}
