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
	"github.com/fetchmcp/fetchmcp/internal/config"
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

// NewSet builds the tools that setup asks for, loading its OpenAPI document if it names one.
func NewSet(ctx context.Context, setup Config) (*tool.Set, error) {
	set := &tool.Set{}
	readOnly := setup.Client.Config().Rules.ReadOnly
	serves := func(group string) bool { return slices.Contains(setup.Groups, group) }
	hasAPI, hasCatalog := serves(config.GroupAPI) && setup.API.Location() != "", len(setup.Catalog.Names()) > 0
	searchesAPI := hasAPI && setup.API.Search
	reads := serves(config.GroupFetch) || serves(config.GroupRead)

	exchanges := &exchange.Service{Client: setup.Client, Workers: setup.Workers, Memory: memory.NewBudget(memory.DefaultSize)}
	k := &kit{exchanges: exchanges, presenter: present.New(), folder: setup.Files}
	add(set, reads, "--tools", k.readTool())
	add(set, serves(config.GroupFetch), "--tools", k.fetchTool(readOnly))
	add(set, reads || searchesAPI || hasCatalog, "--tools", k.readResponseTool())
	add(set, serves(config.GroupRaw), "--tools", k.rawTool(readOnly))
	for _, verb := range k.restTools(readOnly) {
		if serves(config.GroupREST) {
			add(set, !readOnly || verb.Hints.ReadOnly, "--read-only", verb)
		} else {
			add(set, false, "--tools", verb)
		}
	}
	if hasCatalog && !searchesAPI {
		addCatalog(set, setup, k, setup.Catalog, true)
	}
	if hasAPI {
		if err := set.Extend(handshakePatience, func(whole *tool.Set) error { return addAPI(ctx, whole, setup, k) }); err != nil {
			return nil, err
		}
	}
	set.Instructions = instructions(setup, set)
	return set, nil
}

func add(set *tool.Set, served bool, flag string, added tool.Tool) {
	if served {
		set.Tools = append(set.Tools, added)
	} else {
		set.Withhold(added.Name, flag)
	}
}

func instructions(setup Config, set *tool.Set) string {
	var lines []string
	if set.Find("read_url") != nil {
		lines = append(lines, "Use read_url to read any page, PDF, file or API: ask for just the part you need with section, find or jq, "+
			"and go on with read_response rather than fetching again. One call can repeat for many items (each), read all pages (max_pages) or wait (until).")
	}
	if set.Find("fetch") != nil && !setup.Client.Config().Rules.ReadOnly {
		lines = append(lines, "Use fetch only to write: other methods, bodies, edits, uploads, forms and logins.")
	}
	lines = append(lines, apiInstructions(setup, set.Title)...)
	engine := setup.Client.Config()
	if origins := engine.Credentials.Origins(); len(origins) > 0 {
		lines = append(lines, "Requests to these origins are already authenticated, so send no credentials to them: "+
			strings.Join(origins, ", ")+". Secrets in responses read [redacted].")
	}
	for _, api := range engine.APIs {
		lines = append(lines, introduce(api, setup.Client.BaseURL(api.Name)))
	}
	if engine.Rules.ReadOnly {
		lines = append(lines, "This server is read-only: only requests that read are allowed, such as GET, HEAD and OPTIONS.")
	}
	return strings.Join(lines, "\n")
}

// introduce names an API of the config file. Base is nil while its document is loading.
func introduce(api fetch.APIAccess, base *url.URL) string {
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
