package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

type searchArgs struct {
	query, api string
	limit      int
}

func searchTool(apis catalog.Catalog) tool.Tool {
	return tool.Define(tool.Tool{
		Name: "search_operations", Title: "Search the APIs", Hints: tool.ReadsLocal,
		Description: "Find the API operation that does what you need. Gives names, best first. With no query, lists the APIs and their tags.",
	}, tool.Handler[searchArgs]{
		Params: func(a *searchArgs) []tool.Param {
			return []tool.Param{
				tool.String(&a.query, "query", `What you want to do, in a few words, such as "close an issue".`),
				tool.String(&a.api, "api", "Search only this API."),
				tool.Int(&a.limit, "limit", 10, 1, 100, "Results to give."),
			}
		},
		Run: func(ctx context.Context, _ *tool.Call, a *searchArgs) (tool.Result, error) { return a.run(ctx, apis) },
	})
}

func (a *searchArgs) run(ctx context.Context, apis catalog.Catalog) (tool.Result, error) {
	ready, missing := a.scope(ctx, apis)
	if len(ready) == 0 && len(missing) == 1 {
		return tool.Result{}, missing[0]
	}
	var lines []string
	if strings.TrimSpace(a.query) == "" {
		lines = summaries(ready)
	} else {
		lines = a.matches(ready)
	}
	for _, err := range missing {
		lines = append(lines, errclass.Of(err).Message)
	}
	return tool.Text(strings.Join(lines, "\n")), nil
}

// scope returns the APIs to search, and why any other is missing from them.
func (a *searchArgs) scope(ctx context.Context, apis catalog.Catalog) (ready []*catalog.API, missing []error) {
	name := strings.TrimSpace(a.api)
	if name == "" {
		return apis.All(ctx)
	}
	api, err := apis.Await(ctx, name)
	if err != nil {
		return nil, []error{err}
	}
	return []*catalog.API{api}, nil
}

func summaries(apis []*catalog.API) []string {
	const size = 8000
	lines := make([]string, len(apis))
	for i, api := range apis {
		lines[i] = api.Summary(size / len(apis))
	}
	return lines
}

func (a *searchArgs) matches(apis []*catalog.API) []string {
	lines, more := catalog.Search(apis, a.query, a.limit)
	switch {
	case len(lines) == 0:
		return []string{"No operation matches. Try other words for the thing that you want to act on, or no query for a list of tags."}
	case more > 0:
		return append(lines, fmt.Sprintf("(%d weaker matches are not shown)", more))
	}
	return lines
}

func operationName(target *string) tool.Param {
	return tool.String(target, "name", "The operation's name, from search_operations.").MustBeGiven()
}

type describeArgs struct{ name, part string }

func describeTool(apis catalog.Catalog) tool.Tool {
	return tool.Define(tool.Tool{
		Name: "describe_operation", Title: "Describe an operation", Hints: tool.ReadsLocal,
		Description: "Get an operation's arguments and the shape of its response, or a GraphQL field or type as SDL. Do this before calling it.",
	}, tool.Handler[describeArgs]{
		Params: func(a *describeArgs) []tool.Param {
			return []tool.Param{operationName(&a.name), tool.String(&a.part, "part", "One folded part, such as arguments.spec or response.items.")}
		},
		Run: func(ctx context.Context, _ *tool.Call, a *describeArgs) (tool.Result, error) { return a.run(ctx, apis) },
	})
}

func (a *describeArgs) run(ctx context.Context, apis catalog.Catalog) (tool.Result, error) {
	op, err := apis.Lookup(ctx, a.name)
	if err != nil {
		return tool.Result{}, err
	}
	text, err := op.Describe(a.part)
	return tool.Text(text), err
}
