package openapi

import (
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
)

// Patched returns arguments with a patch merged in, whose keys are fields of op's
// body or, if it has none, query parameters. It reports false if op has no argument for one.
func (op *Operation) Patched(arguments, patch gjson.Result) (_ string, ok bool) {
	given := (&builder{op: op, body: op.body}).match(arguments)
	if whole := op.wholeBody(); whole != nil {
		body, _ := jsonx.As(given[whole], jsonx.Object)
		return op.replaced(arguments, map[*argument]string{whole: jsonx.Overlay(body, patch)}), true
	}
	place := inQuery
	if op.body != nil {
		place = inBody
	}
	changed := map[*argument]string{}
	for key, value := range patch.All() {
		a := op.argumentIn(place, key.Str)
		if a == nil {
			return "", false
		}
		changed[a] = jsonx.Overlay(given[a], value)
	}
	return op.replaced(arguments, changed), true
}

// Linked returns the arguments that ask for the URL to, given those that asked for
// from. It reports false if op has no arguments for what differs.
func (op *Operation) Linked(arguments gjson.Result, from, to *url.URL) (_ string, ok bool) {
	changed, before := map[*argument]string{}, from.Query()
	for name, values := range to.Query() {
		if slices.Equal(values, before[name]) {
			continue
		}
		a := op.argumentIn(inQuery, name)
		if a == nil || len(values) != 1 {
			return "", false
		}
		changed[a] = jsonx.Quote(values[0])
	}
	return op.replaced(arguments, changed), len(changed) > 0 && to.Path == from.Path
}

// argumentIn finds an argument by its place in the request and the API's name for it.
func (op *Operation) argumentIn(place, name string) *argument {
	for _, a := range op.arguments {
		in := inBody
		if a.parameter != nil {
			in = a.parameter.in
		}
		if a.name == name && in == place {
			return a
		}
	}
	return nil
}

// replaced returns arguments with new JSON values for some of them.
func (op *Operation) replaced(arguments gjson.Result, changed map[*argument]string) string {
	var members jsonx.Members
	for key, value := range arguments.All() {
		a := op.argument(key.Str)
		isInNewBody := a == nil && changed[op.wholeBody()] != ""
		if changed[a] == "" && !isInNewBody {
			members.Add(key.Str, jsonx.Compact(value.Raw))
		}
	}
	for _, a := range op.arguments {
		if value := changed[a]; value != "" {
			members.Add(a.key, value)
		}
	}
	return members.Object()
}
