package openapi

import (
	"net/url"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const pagedByQuery = `{get: {parameters: [{name: "page[n]", in: query}, {name: q, in: query}]}}`

func orNone(arguments string, ok bool) string {
	if !ok {
		return "none"
	}
	return arguments
}

func TestPatchedArguments(t *testing.T) {
	byQuery := only(t, v3, "/{id}", pagedByQuery)
	byField := withBody(t, typeJSON, "{schema: {properties: {page: {}, size: {}}}}")
	whole := withBody(t, typeJSON, "{schema: {additionalProperties: true}}")
	for _, c := range []struct {
		op                     *Operation
		arguments, patch, want string
	}{
		{byQuery, `{"id":7,"page[n]":1,"q":"a"}`, `{"page[n]":2}`, `{"id":7,"q":"a","page_n":2}`},
		{byQuery, `{"id":7}`, `{"id":8}`, "none"},
		{byField, `{"page":{"size":2},"size":1}`, `{"page":{"after":9007199254740993}}`, `{"size":1,"page":{"size":2,"after":9007199254740993}}`},
		{byField, "{}", `{"after":1}`, "none"},
		{whole, `{"body":"{\"q\":1}"}`, `{"after":2}`, `{"body":{"q":1,"after":2}}`},
		{whole, `{"q":1}`, `{"after":2}`, `{"body":{"q":1,"after":2}}`},
	} {
		testkit.Equal(t, orNone(c.op.Patched(gjson.Parse(c.arguments), gjson.Parse(c.patch))), c.want)
	}
}

func TestLinkedArguments(t *testing.T) {
	op, from := only(t, v3, "/{id}", pagedByQuery), &url.URL{Path: "/7", RawQuery: "q=a"}
	for link, want := range map[string]string{
		"/7?q=a&page[n]=3": `{"id":7,"q":"a","page_n":"3"}`, "/7?token=x": "none", "/7?q=a": "none", "/8?page[n]=3": "none",
	} {
		to, err := url.Parse(link)
		testkit.Must(t, err)
		testkit.Equal(t, orNone(op.Linked(gjson.Parse(`{"id":7,"q":"a"}`), from, to)), want)
	}
}
