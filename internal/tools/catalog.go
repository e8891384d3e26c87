package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/policy"
)

// A catalog serves any number of operations through three tools.
type catalog struct {
	api        *api
	viewer     *viewer
	operations []*openapi.Operation
	schemas    []string
	index      func() *openapi.Index
	// unknown explains a name that is not served.
	unknown func(name string) error
}

func newCatalog(a *api, v *viewer, operations []*openapi.Operation, schemas []string, unknown func(string) error) *catalog {
	index := sync.OnceValue(func() *openapi.Index { return openapi.NewIndex(operations) })
	return &catalog{api: a, viewer: v, operations: operations, schemas: schemas, index: index, unknown: unknown}
}

type searchArgs struct {
	query string
	limit int
}

type operationArgs struct {
	reading
	name      string
	arguments gjson.Result
}

func (a *operationArgs) nameParam() param {
	return stringParam(&a.name, "name", "The operation's name, from search_operations.").mustBeGiven()
}

func (c *catalog) tools() []Tool {
	writes := slices.ContainsFunc(c.operations, func(op *openapi.Operation) bool { return !policy.Reads(op.Method) })
	return []Tool{
		define(Tool{
			Name: "search_operations", Title: "Search the API", Hints: readsLocal,
			Description: fmt.Sprintf("Find which of the API's %d operations does what you need. Gives names, best first.", len(c.operations)),
		}, handler[searchArgs]{run: c.search, params: func(a *searchArgs) []param {
			return []param{
				stringParam(&a.query, "query", `What you want to do, in a few words, such as "close an issue".`).mustBeGiven(),
				intParam(&a.limit, "limit", 10, 1, 100, "Results to give."),
			}
		}}),
		define(Tool{
			Name: "describe_operation", Title: "Describe an operation", Hints: readsLocal,
			Description: "Get an operation's description and the JSON Schema of its arguments. Do this before calling it.",
		}, handler[operationArgs]{run: c.describe, params: func(a *operationArgs) []param { return []param{a.nameParam()} }}),
		define(Tool{
			Name: "call_operation", Title: "Call an operation", Hints: generalHints(!writes),
			Description: "Call an operation, and get only the part of its response that you need: pick fields with jq. " +
				"A non-2xx status is a normal result. When less than the whole body is shown, the first line has an id for read_response.",
		}, handler[operationArgs]{run: c.call, params: func(a *operationArgs) []param {
			arguments := valueParam(&a.arguments, "arguments", jsonx.Object, "The operation's arguments, as describe_operation lists them.")
			return append([]param{a.nameParam(), arguments}, viewParams(&a.Query)...)
		}}),
	}
}

func (c *catalog) search(_ context.Context, _ *Call, a *searchArgs) (Result, error) {
	found := c.index().Search(a.query)
	if len(found) == 0 {
		return textResult("No operation matches. Try other words, such as the name of the thing that you want to act on."), nil
	}
	var lines []string
	for _, op := range found[:min(len(found), a.limit)] {
		line := fmt.Sprintf("%s: %s %s - %s", op.Name, op.Method, op.Path, headline(op))
		if op.Deprecated {
			line += " (deprecated)"
		}
		lines = append(lines, line)
	}
	if weaker := len(found) - len(lines); weaker > 0 {
		lines = append(lines, fmt.Sprintf("(%d weaker matches are not shown)", weaker))
	}
	return textResult(strings.Join(lines, "\n")), nil
}

// lookUp finds an operation by its name, or else by its operationId.
func (c *catalog) lookUp(name string) (index int, err error) {
	name = strings.TrimSpace(name)
	if index = slices.IndexFunc(c.operations, func(op *openapi.Operation) bool { return op.Name == name }); index >= 0 {
		return index, nil
	}
	if index = slices.IndexFunc(c.operations, func(op *openapi.Operation) bool { return op.ID == name }); index >= 0 && name != "" {
		return index, nil
	}
	return 0, errclass.InvalidParameter.Errorf("%v; find an operation with search_operations", c.unknown(name))
}

func (c *catalog) describe(_ context.Context, _ *Call, a *operationArgs) (Result, error) {
	at, err := c.lookUp(a.name)
	if err != nil {
		return Result{}, err
	}
	op := c.operations[at]
	return textResult(fmt.Sprintf("%s: %s %s\n\n%s\n\nArguments: %s", op.Name, op.Method, op.Path, describe(op), c.schemas[at])), nil
}

func (c *catalog) call(ctx context.Context, call *Call, a *operationArgs) (Result, error) {
	at, err := c.lookUp(a.name)
	if err != nil {
		return Result{}, err
	}
	if err := a.Check(); err != nil {
		return Result{}, errclass.InvalidParameter.Errorf("%v", err)
	}
	response, notes, err := c.api.send(ctx, call, c.operations[at], a.arguments.Raw)
	if err != nil {
		return Result{}, err
	}
	defer response.Close()
	a.notes = notes
	return c.viewer.present(ctx, call, response, a.reading), nil
}
