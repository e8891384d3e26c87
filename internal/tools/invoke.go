package tools

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/openapi"
	"github.com/fetchmcp/fetchmcp/internal/pager"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// An invoker calls a catalogue's operations by name.
type invoker struct {
	*kit
	apis catalog.Catalog
	// onlyReads refuses every operation that writes.
	onlyReads bool
}

type invokeArgs struct {
	pagedArgs
	name      string
	arguments gjson.Result
}

func readOperationTool(k *kit, apis catalog.Catalog) tool.Tool {
	return invoker{k, apis, true}.define(tool.Tool{
		Name: "read_operation", Title: "Read with an operation", Hints: tool.ReadsOnly,
		Description: "Call a GET operation, and get only the part you need: pick fields with jq. A non-2xx status is a normal result.",
	})
}

func callOperationTool(k *kit, apis catalog.Catalog, hints tool.Hints) tool.Tool {
	return invoker{k, apis, false}.define(tool.Tool{
		Name: "call_operation", Title: "Call an operation", Hints: hints,
		Description: "Call any operation. For a GET, use read_operation, which gives the same result.",
	})
}

func (in invoker) define(t tool.Tool) tool.Tool {
	return tool.Define(t, tool.Handler[invokeArgs]{Run: in.invoke, Stray: (*invokeArgs).takeStray, Params: func(a *invokeArgs) []tool.Param {
		arguments := tool.Value(&a.arguments, "arguments", jsonx.Object, "The operation's arguments, as describe_operation lists them.")
		return append([]tool.Param{operationName(&a.name), arguments}, a.pagedParams()...)
	}})
}

func (in invoker) invoke(ctx context.Context, call *tool.Call, a *invokeArgs) (tool.Result, error) {
	api, op, err := in.apis.Find(ctx, a.name)
	if err != nil {
		return tool.Result{}, err
	}
	if in.onlyReads && !policy.Reads(op.Method) {
		return tool.Result{}, errclass.InvalidParameter.Errorf("%s is a %s, and this tool only reads: use call_operation", api.NameOf(op), op.Method)
	}
	if err := a.check(op.Method); err != nil {
		return tool.Result{}, invalid(err)
	}
	x, end := in.begin(ctx, call, exchange.Terms{Timeout: api.Timeout(), OnlyReads: in.onlyReads, Twin: "call_operation", Doubt: a.doubt})
	defer end()
	source := &files.Source{Folder: in.folder}
	defer source.Close()
	req, notes, err := api.Request(call, op, a.arguments.Raw, source)
	if err != nil {
		return a.Failure(x, err), nil
	}
	x.Note(slices.Concat(a.notes, notes)...)
	a.paging.Resume = func(unread *fetch.Request) string { return resumeOperation(call, op, a.arguments, req, unread) }
	reply, err := pager.Read(x, req, a.paging, a.reading(0))
	if err != nil {
		return a.Failure(x, api.Explain(req, err)), nil
	}
	return in.presenter.Show(x, reply, a.Wish), nil
}

// resumeOperation spells call again, for the page that unread would get.
func resumeOperation(call *tool.Call, op *openapi.Operation, arguments gjson.Result, first, unread *fetch.Request) string {
	page := func(req *fetch.Request) openapi.Page {
		return openapi.Page{Query: req.URL.Query(), Body: pager.BodyOf(req)}
	}
	turned, ok := op.Turn(arguments, page(first), page(unread))
	if !ok {
		return "call again with a higher max_pages, since no argument of the operation leads to " + unread.URL.Redacted()
	}
	given, _ := tool.ArgumentObject(call.Arguments) // they have been read once
	var members jsonx.Members
	for key, value := range given.All() {
		if name := key.Str; name != "arguments" && name != "offset" && !tool.IsHostKey(name) && !jsonx.IsBlank(value) {
			members.Add(name, jsonx.Compact(value.Raw))
		}
	}
	members.Add("arguments", turned)
	return call.Tool + " " + members.Object()
}
