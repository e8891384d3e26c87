package tools

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/batch"
	"github.com/fetchmcp/fetchmcp/internal/catalog"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/graphql"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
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
	jobArgs
	name      string
	arguments gjson.Result
	// timeout is zero unless the call gives one.
	timeout time.Duration
}

func readOperationTool(k *kit, apis catalog.Catalog) tool.Tool {
	return invoker{k, apis, true}.define(tool.Tool{
		Name: "read_operation", Title: "Read with an operation", Hints: tool.ReadsOnly,
		Description: "Call an operation that only reads, or a GraphQL query, and get only the part you need: pick fields with jq. A non-2xx status is a normal result.",
	})
}

func callOperationTool(k *kit, apis catalog.Catalog, hints tool.Hints) tool.Tool {
	return invoker{k, apis, false}.define(tool.Tool{
		Name: "call_operation", Title: "Call an operation", Hints: hints,
		Description: "Call any operation. To just read, use read_operation, which gives the same result.",
	})
}

func (in invoker) define(t tool.Tool) tool.Tool {
	return tool.Define(t, tool.Handler[invokeArgs]{Run: in.invoke, Stray: (*invokeArgs).takeStray, Params: func(a *invokeArgs) []tool.Param {
		arguments := tool.Value(&a.arguments, "arguments", jsonx.Object, "The operation's arguments, as describe_operation lists them.")
		a.onlyReads = in.onlyReads
		timeout := timeoutParam(&a.timeout)
		a.timeout, timeout.Preset = 0, "" // the API's own
		return slices.Concat([]tool.Param{operationName(&a.name), arguments}, a.jobParams("arguments"), []tool.Param{timeout})
	}})
}

func (in invoker) invoke(ctx context.Context, call *tool.Call, a *invokeArgs) (tool.Result, error) {
	op, err := in.apis.Lookup(ctx, a.name)
	if err != nil {
		return tool.Result{}, err
	}
	if in.onlyReads && op.Writes() {
		return tool.Result{}, errclass.InvalidParameter.Errorf("%s is a %s, and this tool only reads: use call_operation", op.Name, op.Method)
	}
	if err := a.checkJob(op.Method); err != nil {
		return tool.Result{}, invalid(err)
	}
	terms := exchange.Terms{Timeout: cmp.Or(a.timeout, op.Timeout()), OnlyReads: in.onlyReads, Twin: "call_operation", Doubt: a.doubt, Ignored: a.notes}
	x, end := in.begin(ctx, call, terms)
	defer end()
	j := &job{jobArgs: &a.jobArgs, kit: in.kit, exchange: x, files: &files.Source{Folder: in.folder}}
	defer j.files.Close()
	reply, err := a.run(j, call, op)
	if err != nil {
		return a.Failure(x, err), nil
	}
	return j.show(reply), nil
}

func (a *invokeArgs) run(j *job, call *tool.Call, op *catalog.Operation) (*exchange.Reply, error) {
	arguments, err := tool.ArgumentObject(a.arguments.Raw)
	if err != nil {
		return nil, err
	}
	build := func(arguments gjson.Result) (*fetch.Request, error) {
		req, notes, err := op.Request(catalog.Input{
			Arguments: arguments, Files: j.files, ClientHeader: call.Header, IsHostKey: tool.IsHostKey, BodyElsewhere: a.bodyIsFrom() || a.edit != "",
		})
		j.exchange.Note(notes...)
		return req, err
	}
	if a.each != "" {
		pattern := patternOf(op, arguments)
		return j.many(pattern, func(filled batch.Pattern) (*fetch.Request, error) {
			req, err := build(argumentsOf(filled))
			if err != nil || j.exchange.Reads(req) {
				return req, err
			}
			return req, checkNoneDropped(req, pattern, filled, build)
		})
	}
	req, err := build(arguments)
	if err != nil {
		return nil, err
	}
	if a.bodyIsFrom() {
		if err := j.attachSource(req); err != nil {
			return nil, err
		}
	}
	a.paging.GoOn = goOnByArguments(call, op, arguments, req)
	reply, err := j.one(req)
	if err != nil {
		return nil, op.Explain(req, err)
	}
	return reply, nil
}

// checkNoneDropped refuses a write that lacks an argument because its item is empty there.
// An operation leaves such an argument out, and it may be all that narrows the write.
func checkNoneDropped(write *fetch.Request, pattern, filled batch.Pattern, build func(gjson.Result) (*fetch.Request, error)) error {
	given, values := pattern.JSON.Map(), filled.JSON.Map()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		isEmpty := jsonx.IsBlank(values[name]) || values[name].Raw == "[]" || values[name].Raw == "{}"
		if !isEmpty || !batch.HasPlaceholder(given[name].Raw) {
			continue
		}
		var others jsonx.Members
		for key, value := range argumentsOf(filled).All() {
			if key.Str != name {
				others.Add(key.Str, value.Raw)
			}
		}
		without, err := build(gjson.Parse(others.Object()))
		if err == nil && carriesNoMore(write, without) {
			return errclass.InvalidParameter.Errorf("%s is %s, so the write would go without it; leave such items out with select", name, values[name].Raw)
		}
	}
	return nil
}

// carriesNoMore reports whether a request that was built with one more argument than other has nothing for it.
func carriesNoMore(req, other *fetch.Request) bool {
	hasSameHeaders := len(req.Header) == len(other.Header) && req.Header.Get("Cookie") == other.Header.Get("Cookie")
	return hasSameHeaders && req.URL.String() == other.URL.String() && req.Body.Size == other.Body.Size
}

// patternOf returns an operation's arguments as a batch fills them. In a GraphQL document an item is a literal.
func patternOf(op *catalog.Operation, arguments gjson.Result) batch.Pattern {
	document := arguments.Get("query").Str
	if !op.IsGraphQL() || document == "" {
		return batch.Pattern{JSON: arguments}
	}
	spell := func(before string, value gjson.Result) (string, error) {
		text, isValue, err := graphql.Spell(before, value)
		if err == nil && !isValue {
			return "", batch.ErrIsText
		}
		return text, err
	}
	return batch.Pattern{JSON: withQuery(arguments, ""), Code: document, SpellCode: spell}
}

// argumentsOf undoes [patternOf].
func argumentsOf(p batch.Pattern) gjson.Result {
	if p.Code == "" {
		return p.JSON
	}
	return withQuery(p.JSON, p.Code)
}

func withQuery(arguments gjson.Result, document string) gjson.Result {
	return gjson.Parse(jsonx.Overlay(arguments, gjson.Parse(`{"query":`+jsonx.Quote(document)+"}")))
}
