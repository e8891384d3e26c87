package tools

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A handler is a tool's behaviour over its argument struct A.
type handler[A any] struct {
	// params binds the arguments to the fields of a new A, and sets their defaults.
	params func(*A) []param
	run    func(context.Context, *Call, *A) (Result, error)
	// failed turns an error into a result. Nil means [ErrorResult].
	failed func(error) Result
}

// define completes tool with h's schema and behaviour.
func define[A any](tool Tool, h handler[A]) Tool {
	if h.failed == nil {
		h.failed = ErrorResult
	}
	tool.Schema = schemaOf(h.params(new(A)))
	tool.Run = func(ctx context.Context, call *Call) Result {
		args := new(A)
		if err := readArguments(call.Arguments, h.params(args)); err != nil {
			return h.failed(err)
		}
		result, err := h.run(ctx, call, args)
		if err != nil {
			return h.failed(err)
		}
		return result
	}
	return tool
}

// argumentObject reads a call's arguments, which hosts also leave out or send as one string.
func argumentObject(text string) (gjson.Result, error) {
	given := gjson.Parse(text)
	if jsonx.IsBlank(given) {
		return gjson.Parse("{}"), nil
	}
	object, ok := jsonx.As(given, jsonx.Object)
	if !ok {
		return object, errclass.InvalidParameter.Errorf("the arguments must be a JSON object, not %s", jsonx.Describe(given))
	}
	return object, nil
}

// readArguments sets each param from arguments. Keys that no tool has are
// ignored, since hosts add their own.
func readArguments(arguments string, params []param) error {
	object, err := argumentObject(arguments)
	if err != nil {
		return err
	}
	given := make([]bool, len(params))
	for key, value := range object.All() {
		at := slices.IndexFunc(params, func(p param) bool { return p.name == key.Str })
		switch {
		case value.Type == gjson.Null || jsonx.IsBlank(value) && (at < 0 || !params[at].literal):
		case at >= 0:
			given[at], err = true, params[at].read(value)
		default:
			err = refuseSibling(key.Str, params)
		}
		if err != nil {
			return err
		}
	}
	for i, p := range params {
		if p.required && !given[i] {
			return errclass.InvalidParameter.Errorf("%s is required", p.name)
		}
	}
	return nil
}

func (p param) read(value gjson.Result) error {
	if p.kind != "" {
		converted, ok := jsonx.As(value, p.kind)
		if !ok {
			return errclass.InvalidParameter.Errorf("%s must be %s, not %s", p.name, jsonx.WithArticle(p.kind), jsonx.Describe(value))
		}
		value = converted
	}
	err := p.set(value)
	if err == nil || errclass.Of(err).Type != errclass.Other {
		return err
	}
	return errclass.InvalidParameter.Errorf("%s %v", p.name, err)
}

// A sibling is an argument of some tools that a model may carry over to another.
// Ignoring it would send a request other than the one that was meant.
type sibling struct {
	owner string
	// instead lists the arguments that do its job, best first.
	instead []string
}

var siblings = map[string]sibling{
	"url":                {owner: "fetch"},
	"headers":            {owner: "fetch"},
	"body":               {"fetch", []string{"arguments"}},
	"json":               {"fetch", []string{"body", "arguments"}},
	"form":               {"fetch", []string{"body", "arguments"}},
	"query":              {"fetch", []string{"arguments", "url"}},
	"follow_redirect":    {"fetch_url_raw", []string{"follow_redirects"}},
	"follow_redirects":   {"http_request", []string{"follow_redirect"}},
	"max_bytes":          {"fetch", []string{"max_response_bytes"}},
	"max_response_bytes": {"http_request", []string{"max_bytes"}},
	"response_encoding":  {owner: "http_request"},
	"dns_override":       {owner: "fetch_url_raw"},
	"verify_tls":         {owner: "fetch_url_raw"},
	"include_tls":        {owner: "fetch_url_raw"},
	"tls_only":           {owner: "fetch_url_raw"},
	"view":               {owner: "fetch"},
	"section":            {owner: "fetch"},
	"find":               {owner: "fetch"},
	"jq":                 {owner: "fetch"},
	"offset":             {owner: "fetch"},
	"trace":              {owner: "fetch"},
	"max_events":         {owner: "fetch"},
	"files":              {owner: "fetch, when the operator sets --files-dir"},
	"save_to":            {owner: "fetch, when the operator sets --files-dir"},
}

func refuseSibling(key string, params []param) error {
	s, ok := siblings[key]
	if !ok {
		return nil
	}
	for _, name := range s.instead {
		if slices.ContainsFunc(params, func(p param) bool { return p.name == name }) {
			return errclass.InvalidParameter.Errorf("%s is not an argument of this tool: use %s", key, name)
		}
	}
	return errclass.InvalidParameter.Errorf("%s is not an argument of this tool: it belongs to %s", key, s.owner)
}
