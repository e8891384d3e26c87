package tools

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// manyTools is the most that some hosts accept.
const manyTools = 128

// addCatalog adds the tools that serve any number of operations. Writes says whether one of those may write.
func addCatalog(set *tool.Set, setup Config, k *kit, apis catalog.Catalog, writes bool) {
	set.Tools = append(set.Tools, searchTool(apis), describeTool(apis), readOperationTool(k, apis))
	hints := tool.GeneralHints(!writes || setup.Client.Config().Rules.ReadOnly)
	add(set, servesCalls(setup), "--tools", callOperationTool(k, apis, hints))
}

// addAPI loads the document of --openapi and adds its tools.
func addAPI(ctx context.Context, set *tool.Set, setup Config, k *kit) error {
	var reserved []string
	if !setup.API.Search {
		for _, other := range set.Tools {
			reserved = append(reserved, other.Name)
		}
	}
	api, err := catalog.Load(ctx, setup.API, setup.Client, reserved, setup.Log)
	if err != nil {
		return err
	}
	set.Title = api.Title
	for _, w := range api.Withheld {
		set.Withhold(w.Name, w.Flag)
	}
	if setup.API.Search {
		logOperations(ctx, setup.Log, slog.LevelDebug, api)
		writes := slices.ContainsFunc(api.Operations, func(op *openapi.Operation) bool { return !api.Reads(op) })
		addCatalog(set, setup, k, setup.Catalog.With(api), writes || len(setup.Catalog.Names()) > 0)
		return nil
	}
	schemas, err := openapi.InputSchemas(api.Operations)
	if err != nil {
		return setup.API.Unusable(err)
	}
	logOperations(ctx, setup.Log, slog.LevelInfo, api)
	for i, op := range api.Operations {
		set.Tools = append(set.Tools, operationTool(k, api, op, schemas[i]))
	}
	if len(set.Tools) > manyTools {
		setup.Log.Warn(fmt.Sprintf("%d tools are more than many hosts accept (%d): use --openapi-mode search, "+
			"or narrow them with MCP_TOOLS_INCLUDED or MCP_TOOLS_TAGS_INCLUDED", len(set.Tools), manyTools))
	}
	return nil
}

func logOperations(ctx context.Context, log *slog.Logger, level slog.Level, api *catalog.API) {
	for _, op := range api.Operations {
		log.Log(ctx, level, "Generated tool", "name", op.Name, "tags", strings.Join(op.Tags, ","), "description", op.Headline())
	}
}

// apiInstructions name the APIs, since some hosts show a model nothing else at first.
// The title of --openapi's is empty while its document loads.
func apiInstructions(setup Config, title string) []string {
	const maxTitle = 80
	var lines []string
	searched := setup.Catalog.Names()
	if slices.Contains(setup.Groups, config.GroupAPI) && setup.API.Location() != "" {
		title = cmp.Or(content.Abridge(content.OneLine(title), maxTitle), "the API")
		if setup.API.Search {
			searched = slices.Insert(searched, 0, title)
		} else {
			lines = append(lines, "There is a tool for each operation of "+title+".")
		}
	}
	if len(searched) == 0 {
		return lines
	}
	line := "To use " + strings.Join(searched, ", ") + ": find an operation with search_operations, " +
		"learn it with describe_operation, then run it with read_operation"
	if servesCalls(setup) && !setup.Client.Config().Rules.ReadOnly {
		line += " or, if it writes, call_operation"
	}
	return append(lines, line+".")
}

// servesCalls is false for an operator who asked for only the tools that read.
func servesCalls(setup Config) bool { return !slices.Equal(setup.Groups, []string{config.GroupRead}) }
