package tools

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
)

// The groups of tools.
const (
	GroupFetch = "fetch"
	GroupRaw   = "raw"
	GroupREST  = "rest"
	GroupAPI   = "api"
)

// Config says which tools to serve, and with what.
type Config struct {
	Groups []string
	Client *fetch.Client
	// Files, if not nil, is where fetch uploads from and downloads to.
	Files *files.Folder
	API   APIConfig
	Log   *slog.Logger
}

// A Set is the tools of one server.
type Set struct {
	// Title is the name of the API that the tools come from, if they do.
	Title string
	// Instructions tell the model how to use the tools.
	Instructions string
	Tools        []Tool

	withheld map[string]string // the flag that keeps each tool from being served
}

// NewSet builds the tools that config asks for, loading its OpenAPI document if it names one.
func NewSet(ctx context.Context, config Config) (*Set, error) {
	set := &Set{withheld: map[string]string{}}
	readOnly, held := config.Client.Config().Rules.ReadOnly, newViewer()
	serves := func(group string) bool { return slices.Contains(config.Groups, group) }
	searches := serves(GroupAPI) && config.API.Search

	set.add(serves(GroupFetch), "--tools", fetchTool(config.Client, held, config.Files, readOnly))
	set.add(serves(GroupFetch) || searches, "--tools", held.readResponseTool())
	set.add(serves(GroupRaw), "--tools", rawTool(config.Client, readOnly))
	for _, tool := range restTools(config.Client, readOnly) {
		if serves(GroupREST) {
			set.add(!readOnly || tool.Hints.ReadOnly, "--read-only", tool)
		} else {
			set.add(false, "--tools", tool)
		}
	}
	if serves(GroupAPI) {
		if err := set.addAPI(ctx, config, held); err != nil {
			return nil, err
		}
	}
	set.Instructions = instructions(config, serves(GroupFetch), searches)
	return set, nil
}

func (s *Set) add(served bool, flag string, tool Tool) {
	if served {
		s.Tools = append(s.Tools, tool)
	} else {
		s.withheld[tool.Name] = flag
	}
}

// Unknown returns the error for a name that is not one of the set's tools.
func (s *Set) Unknown(name string) error {
	if flag, ok := s.withheld[name]; ok {
		return fmt.Errorf("tool %q is not served, because of %s", name, flag)
	}
	return fmt.Errorf("unknown tool %q", name)
}

func instructions(config Config, fetches, searches bool) string {
	var lines []string
	if fetches {
		lines = append(lines, "Use fetch to read pages and APIs: ask for just the part you need with section, find or jq, "+
			"and go on with read_response rather than fetching again.")
	}
	if searches {
		lines = append(lines, "To use the API, find an operation with search_operations, read its arguments with "+
			"describe_operation, then run it with call_operation.")
	}
	engine := config.Client.Config()
	if origins := engine.Credentials.Origins(); len(origins) > 0 {
		lines = append(lines, "Requests to these origins are already authenticated, so send no credentials to them: "+
			strings.Join(origins, ", ")+". Secrets in responses read [redacted].")
	}
	if engine.Rules.ReadOnly {
		lines = append(lines, "This server is read-only: only GET, HEAD and OPTIONS are allowed.")
	}
	return strings.Join(lines, "\n")
}
