package tools

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// manyTools is the most that some hosts accept.
const manyTools = 128

// addAPI loads the OpenAPI document and adds its tools.
func (s *Set) addAPI(ctx context.Context, config Config, v *viewer) error {
	a := &api{config: config.API, client: config.Client}
	location := config.API.SpecPath
	if config.API.SpecURL != nil {
		location = weburl.ForLog(config.API.SpecURL)
	}
	operations, err := s.loadOperations(ctx, a, config.Log)
	if err != nil {
		return fmt.Errorf("the OpenAPI document %s cannot be used: %w", location, err)
	}
	if len(operations) == 0 {
		config.Log.Warn("The OpenAPI document has no operations, so it gives no tools", "document", location)
	}
	operations = s.selectOperations(operations, config)
	schemas, err := openapi.InputSchemas(operations)
	if err != nil {
		return fmt.Errorf("the OpenAPI document %s cannot be used: %w", location, err)
	}
	listing := slog.LevelInfo
	if config.API.Search {
		listing = slog.LevelDebug
		s.Tools = append(s.Tools, newCatalog(a, v, operations, schemas, s.Unknown).tools()...)
	}
	for i, op := range operations {
		config.Log.Log(ctx, listing, "Generated tool", "name", op.Name, "tags", strings.Join(op.Tags, ","), "description", headline(op))
		if !config.API.Search {
			s.Tools = append(s.Tools, a.tool(op, schemas[i]))
		}
	}
	config.Log.Info("Loaded the OpenAPI document", "document", location, "operations", len(operations))
	if len(s.Tools) > manyTools {
		config.Log.Warn(fmt.Sprintf("%d tools are more than many hosts accept (%d): use --openapi-mode search, "+
			"or narrow them with MCP_TOOLS_INCLUDED or MCP_TOOLS_TAGS_INCLUDED", len(s.Tools), manyTools))
	}
	return nil
}

// loadOperations opens the document, and settles a's base URL.
func (s *Set) loadOperations(ctx context.Context, a *api, log *slog.Logger) ([]*openapi.Operation, error) {
	document, err := openapi.Open(openapi.Source{
		Path: a.config.SpecPath, URL: a.config.SpecURL,
		Fetch: func(u *url.URL) ([]byte, error) { return a.download(ctx, u) },
	})
	if err != nil {
		return nil, err
	}
	if s.Title = document.Title; !document.HasPaths() {
		return nil, nil
	}
	options := openapi.Options{
		BaseURL: a.config.BaseURL, PinBaseURL: a.config.BaseURL != nil, Credentials: slices.Clone(a.client.Config().Credentials),
	}
	if options.BaseURL == nil {
		if options.BaseURL, err = document.BaseURL(); err != nil {
			return nil, fmt.Errorf("%w; set API_BASE_URL to the API's root", err)
		}
	}
	a.base = weburl.OriginOf(options.BaseURL)
	if a.config.Token != "" {
		options.Credentials = append(options.Credentials, a.credential(a.config.Token))
	}
	if a.config.ClientKeyHeader != "" {
		options.OptionalHeader = a.config.AuthHeader
	}
	if !a.config.Search {
		for _, tool := range s.Tools {
			options.Reserved = append(options.Reserved, tool.Name)
		}
	}
	operations, skipped, err := document.Operations(options)
	for _, reason := range skipped {
		log.Warn("Skipped a broken operation: " + reason.Error())
	}
	return operations, err
}

// selectOperations applies the operator's filters and --read-only, and reports what they did.
func (s *Set) selectOperations(all []*openapi.Operation, config Config) []*openapi.Operation {
	filter := config.API.Filter
	selected, unmatched := filter.Apply(all)
	if len(unmatched.Names) > 0 {
		config.Log.Warn("MCP_TOOLS_INCLUDED names no such tool, which is ignored: " + strings.Join(unmatched.Names, ", "))
	}
	if len(unmatched.Tags) > 0 {
		config.Log.Warn("MCP_TOOLS_TAGS_INCLUDED names no such tag, which is ignored: " + strings.Join(unmatched.Tags, ", "))
	}
	for _, op := range all {
		s.withheld[op.Name] = "MCP_TOOLS_INCLUDED or MCP_TOOLS_TAGS_INCLUDED"
	}
	var served []*openapi.Operation
	var names []string
	for _, op := range selected {
		if config.Client.Config().Rules.ReadOnly && !policy.Reads(op.Method) {
			s.withheld[op.Name] = "--read-only"
			continue
		}
		delete(s.withheld, op.Name)
		served, names = append(served, op), append(names, op.Name)
	}
	if len(filter.Names)+len(filter.Tags) > 0 {
		list := func(entries []string, empty string) string { return cmp.Or(strings.Join(entries, ", "), empty) }
		config.Log.Info(fmt.Sprintf("Tool filters active (names: %s; tags: %s): exposing %d of %d tool(s): %s",
			list(filter.Names, "any"), list(filter.Tags, "any"), len(served), len(all), list(names, "none")))
	}
	return served
}
