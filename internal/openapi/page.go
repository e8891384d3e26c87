package openapi

import (
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// A Page is what differs between the requests for two pages of one answer.
type Page struct {
	Query url.Values
	Body  string
}

// Turn returns the arguments that ask for next, given those that asked for first.
// It reports false if op has no arguments for what differs.
func (op *Operation) Turn(arguments gjson.Result, first, next Page) (_ string, ok bool) {
	changed := map[*argument]string{}
	for name, values := range next.Query {
		if slices.Equal(values, first.Query[name]) {
			continue
		}
		at := slices.IndexFunc(op.arguments, func(a *argument) bool { return a.name == name && a.parameter != nil && a.parameter.in == inQuery })
		if at < 0 || len(values) != 1 {
			return "", false
		}
		changed[op.arguments[at]] = jsonx.Quote(values[0])
	}
	if next.Body != first.Body && !op.turnBody(changed, gjson.Parse(first.Body).Map(), gjson.Parse(next.Body)) {
		return "", false
	}
	var turned jsonx.Members
	for key, value := range arguments.All() {
		if changed[op.argument(key.Str)] == "" {
			turned.Add(key.Str, jsonx.Compact(value.Raw))
		}
	}
	for _, a := range op.arguments {
		if value := changed[a]; value != "" {
			turned.Add(a.key, value)
		}
	}
	return turned.Object(), len(changed) > 0
}

func (op *Operation) turnBody(changed map[*argument]string, first map[string]gjson.Result, next gjson.Result) (ok bool) {
	if whole := op.wholeBody(); whole != nil {
		changed[whole] = next.Raw
		return next.IsObject()
	}
	for key, value := range next.All() {
		if first[key.Str].Raw == value.Raw {
			continue
		}
		a := op.argument(key.Str)
		if a == nil || a.parameter != nil {
			return false
		}
		changed[a] = value.Raw
	}
	return next.IsObject()
}

// Source and Options are the old names.
type (
	Source  = Locator
	Options = Serving
)
