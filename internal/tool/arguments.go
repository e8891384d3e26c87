package tool

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A Handler is a tool's behaviour over its argument struct A.
type Handler[A any] struct {
	// Params binds the arguments to the fields of a new A, and sets their defaults.
	Params func(*A) []Param
	Run    func(context.Context, *Call, *A) (Result, error)
	// Stray is given each key that is no param's and no host's, with all the params.
	// Nil ignores them.
	Stray func(args *A, key string, params []Param) error
	// Failed turns an error into a result. Nil means [Error].
	Failed func(error) Result
}

// Define completes tool with h's schema and behaviour.
func Define[A any](tool Tool, h Handler[A]) Tool {
	if h.Failed == nil {
		h.Failed = Error
	}
	tool.Schema = schemaOf(h.Params(new(A)))
	tool.Run = func(ctx context.Context, call *Call) Result {
		args := new(A)
		if err := h.read(call.Arguments, args); err != nil {
			return h.Failed(err)
		}
		result, err := h.Run(ctx, call, args)
		if err != nil {
			return h.Failed(err)
		}
		return result
	}
	return tool
}

// ArgumentObject reads a call's arguments, which hosts also leave out or send as one string.
func ArgumentObject(text string) (gjson.Result, error) {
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

// hostKeys are added to a call by the host, not by the model.
var hostKeys = []string{"wait_for_previous", "toolAction", "toolSummary", "toolCallId", "tool_call_id", "sessionId", "chatInput"}

// IsHostKey reports whether a key that is no argument's should be ignored in silence.
func IsHostKey(key string) bool { return strings.HasPrefix(key, "_") || slices.Contains(hostKeys, key) }

// read sets args from a call's arguments.
func (h Handler[A]) read(arguments string, args *A) error {
	params := h.Params(args)
	object, err := ArgumentObject(arguments)
	if err != nil {
		return err
	}
	given := make([]bool, len(params))
	for key, value := range object.All() {
		at := slices.IndexFunc(params, func(p Param) bool { return p.Name == key.Str })
		isLiteral := at >= 0 && params[at].Literal && value.Type == gjson.String
		switch {
		case jsonx.IsBlank(value) && !isLiteral:
		case at >= 0:
			given[at], err = true, params[at].read(value)
		case h.Stray != nil && !IsHostKey(key.Str):
			err = h.Stray(args, key.Str, params)
		}
		if err != nil {
			return err
		}
	}
	for i, p := range params {
		if p.Required && !given[i] {
			return errclass.InvalidParameter.Errorf("%s is required", p.Name)
		}
	}
	return nil
}

func (p Param) read(value gjson.Result) error {
	if p.Kind != "" {
		converted, ok := jsonx.As(value, p.Kind)
		if !ok {
			return errclass.InvalidParameter.Errorf("%s must be %s, not %s", p.Name, jsonx.WithArticle(p.Kind), jsonx.Describe(value))
		}
		value = converted
	}
	err := p.Set(value)
	if err == nil || errclass.Of(err).Type != errclass.Other {
		return err
	}
	return errclass.InvalidParameter.Errorf("%s %v", p.Name, err)
}
