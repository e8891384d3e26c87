// Package tools defines the tools that fetchmcp serves. Each family owns its
// arguments, its defaults and the shape of its result, and all of them send
// through an [exchange.Exchange].
package tools

import (
	"context"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/convert"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/form"
	"github.com/fetchmcp/fetchmcp/internal/jq"
	"github.com/fetchmcp/fetchmcp/internal/memory"
	"github.com/fetchmcp/fetchmcp/internal/present"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/worker"
)

// The groups of tools.
const (
	GroupFetch = "fetch"
	GroupRead  = "read"
	GroupRaw   = "raw"
	GroupREST  = "rest"
	GroupAPI   = "api"
)

// Config says which tools to serve, and with what.
type Config struct {
	Groups []string
	Client *fetch.Client
	// Workers must serve [Jobs].
	Workers *worker.Pool
	// Files, if not nil, is where fetch uploads from and downloads to.
	Files *files.Folder
	// Catalog has the config file's APIs, and API is that of --openapi.
	Catalog catalog.Catalog
	API     catalog.Config
	Log     *slog.Logger
}

// Jobs returns what a worker process must serve for the tools.
func Jobs() []worker.Handler {
	return []worker.Handler{convert.Job.Handler(), jq.Job.Handler(), form.Job.Handler()}
}

// handshakePatience is how long the document of --openapi may hold up start-up. Hosts wait 10 s or more.
const handshakePatience = 3 * time.Second

// NewSet builds the tools that config asks for, loading its OpenAPI document if it names one.
func NewSet(ctx context.Context, config Config) (*tool.Set, error) {
	set := &tool.Set{}
	readOnly := config.Client.Config().Rules.ReadOnly
	serves := func(group string) bool { return slices.Contains(config.Groups, group) }
	hasAPI, hasCatalog := serves(GroupAPI) && config.API.Location() != "", len(config.Catalog.Names()) > 0
	searchesAPI := hasAPI && config.API.Search
	reads := serves(GroupFetch) || serves(GroupRead)

	exchanges := &exchange.Service{Client: config.Client, Workers: config.Workers, Memory: memory.NewBudget(memory.DefaultSize)}
	k := &kit{exchanges: exchanges, presenter: present.New(), folder: config.Files}
	add(set, reads, "--tools", k.readTool())
	add(set, serves(GroupFetch), "--tools", k.fetchTool(readOnly))
	add(set, reads || searchesAPI || hasCatalog, "--tools", k.readResponseTool())
	add(set, serves(GroupRaw), "--tools", k.rawTool(readOnly))
	for _, verb := range k.restTools(readOnly) {
		if serves(GroupREST) {
			add(set, !readOnly || verb.Hints.ReadOnly, "--read-only", verb)
		} else {
			add(set, false, "--tools", verb)
		}
	}
	if hasCatalog && !searchesAPI {
		addCatalog(set, config, k, config.Catalog, true)
	}
	if hasAPI {
		if err := set.Extend(handshakePatience, func(whole *tool.Set) error { return addAPI(ctx, whole, config, k) }); err != nil {
			return nil, err
		}
	}
	set.Instructions = instructions(config, set)
	return set, nil
}

func add(set *tool.Set, served bool, flag string, added tool.Tool) {
	if served {
		set.Tools = append(set.Tools, added)
	} else {
		set.Withhold(added.Name, flag)
	}
}

func instructions(config Config, set *tool.Set) string {
	var lines []string
	if set.Find("read_url") != nil {
		lines = append(lines, "Use read_url to read any page, PDF, file or API: ask for just the part you need with section, find or jq, "+
			"and go on with read_response rather than fetching again. One call can repeat for many items (each), read all pages (max_pages) or wait (until).")
	}
	if set.Find("fetch") != nil && !config.Client.Config().Rules.ReadOnly {
		lines = append(lines, "Use fetch only to write: other methods, bodies, edits, uploads, forms and logins.")
	}
	lines = append(lines, apiInstructions(config, set.Title)...)
	engine := config.Client.Config()
	if origins := engine.Credentials.Origins(); len(origins) > 0 {
		lines = append(lines, "Requests to these origins are already authenticated, so send no credentials to them: "+
			strings.Join(origins, ", ")+". Secrets in responses read [redacted].")
	}
	for _, api := range engine.APIs {
		lines = append(lines, introduce(api, config.Client.BaseURL(api.Name)))
	}
	if engine.Rules.ReadOnly {
		lines = append(lines, "This server is read-only: only requests that read are allowed, such as GET, HEAD and OPTIONS.")
	}
	return strings.Join(lines, "\n")
}

// introduce names an API of the config file. Base is nil while its document is loading.
func introduce(api fetch.API, base *url.URL) string {
	line := "The API " + api.Name + " is at the server that its OpenAPI document names"
	if base != nil {
		line = "The API " + api.Name + " is at " + strings.TrimSuffix(base.String(), "/")
	}
	if api.GraphQL {
		line += " (GraphQL)"
	}
	if api.Account != nil {
		line += ", already authenticated: send it no credentials"
	}
	if api.Allow != nil || len(api.Deny) > 0 {
		line += "; the operator limits its methods and paths"
	}
	if len(api.Ask) > 0 {
		line += "; the person is asked before some requests"
	}
	if len(api.Secrets) > 0 {
		line += "; in fill, its password fields take {secret." + strings.Join(slices.Sorted(maps.Keys(api.Secrets)), "} or {secret.") + "}"
	}
	return line + "."
}
