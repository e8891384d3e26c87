package openapi

import (
	"net/url"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheArgumentsOfALaterPage(t *testing.T) {
	op := only(t, v3, "/{id}", `{post: {parameters: [{name: "page[n]", in: query}, {name: q, in: query}],
		requestBody: {content: {application/json: {schema: {properties: {cursor: {}, size: {}}}}}}}}`)
	first := Page{url.Values{"q": {"a"}, "page[n]": {"1"}}, `{"size":2}`}
	for _, c := range []struct {
		next Page
		want string
	}{
		{Page{url.Values{"q": {"a"}, "page[n]": {"3"}}, first.Body}, `{"id":7,"q":"a","size":2,"page_n":"3"}`},
		{Page{first.Query, `{"size":2,"cursor":9007199254740993}`}, `{"id":7,"q":"a","page[n]":1,"size":2,"cursor":9007199254740993}`},
		{Page{url.Values{"token": {"x"}}, first.Body}, ""},
		{Page{first.Query, `{"after":1}`}, ""},
		{first, ""},
	} {
		got, ok := op.Turn(gjson.Parse(`{"id":7,"q":"a","page[n]":1,"size":2}`), first, c.next)
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%v gives %s, %t; want %s", c.next, got, ok, c.want)
		}
	}
}
