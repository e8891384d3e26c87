package policy

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// carrying returns a document in every form that servers take.
func carrying(t testkit.T, document, operation string) []Request {
	object := jsonx.Encode(map[string]any{"query": document, "operationName": operation, "variables": map[string]int{"id": 1}})
	pairs := url.Values{"query": {document}, "operationName": {operation}}.Encode()
	requests := []Request{
		typed(t, asJSON+"; charset=UTF-8", "POST /graphql "+object),
		typed(t, asJSON, `POST /graphql/ [{"query":"{__typename}"},`+object+"]"),
		typed(t, "text/plain", "POST /graphql "+object),
		typed(t, asForm, "POST /graphql "+object),
		typed(t, asJSON, "GET /graphql "+object),
		request(t, "GET /graphql?"+pairs),
		request(t, "POST /graphql?"+pairs),
		typed(t, asForm, "POST /graphql "+pairs),
		typed(t, asMultipart, "POST /graphql "+parts("name=operations", object, "name=map", "{}", "name=0; filename=a", "x")),
		typed(t, asMultipart, "POST /graphql "+parts("name=query", document, "name=operationName", operation)),
	}
	if operation == "" {
		requests = append(requests, typed(t, "application/graphql", "POST /graphql "+document))
	}
	return requests
}

func endpoint(t testkit.T, api APIRules) *APIRules {
	api.BaseURL, api.GraphQL = onShop(t, "/graphql"), true
	return &api
}

func TestRootFieldsAreJudgedInEveryForm(t *testing.T) {
	api := endpoint(t, APIRules{
		Allow: routes(t, "query *", "mutation set*"), Deny: routes(t, "query secrets"), Ask: routes(t, "mutation refund"),
	})
	const both = "query A { teas } mutation B { deleteTea }"
	for _, c := range []struct{ document, operation, want string }{
		{"{ teas { secrets } }", "", "read"},
		{"mutation { __typename setPrice }", "", "write"},
		{"mutation { setPrice refund }", "", "asked"},
		{"mutation { setPrice: deleteTea }", "", "mutation deleteTea is refused"},
		{"{ ...F } fragment F on Query { ... { teas: secrets } }", "", `deny rule "query secrets"`},
		{"mutation { __wipe }", "", "mutation __wipe is refused"},
		{both, "A", "read"},
		{both, "B", "mutation deleteTea is refused"},
		{both, "", "cannot judge"},
		{"{ teas", "", "does not parse"},
		{"subscription { teas }", "", "subscription"},
	} {
		for i, req := range carrying(t, c.document, c.operation) {
			if got := outcome(api, req); !strings.Contains(got, c.want) {
				t.Errorf("%s in form %d: got %q, want %q", c.document, i, got, c.want)
			}
		}
	}
}

func TestWhatCannotBeJudgedIsRefusedUnderRulesAndIsAWriteWithout(t *testing.T) {
	const query = `"query":"query A{a} mutation B{b}"`
	var many string
	for i := range maxRootFields + 1 {
		many += fmt.Sprint(" f", i)
	}
	for i, req := range []Request{
		typed(t, "application/graphql", "POST /graphql {"+many+"}"),
		typed(t, asJSON, `POST /graphql {"query":"{a}","query":"mutation{b}"}`),
		typed(t, asJSON, `POST /graphql {"query":"{a}","QUERY":"mutation{b}"}`),
		typed(t, asJSON, `POST /graphql {`+query+`,"operationName":"A","operationName":"B"}`),
		typed(t, asJSON, `POST /graphql {`+query+`,"operationName":"A","operation_name":"B"}`),
		typed(t, asJSON, `POST /graphql?operationName=A {`+query+`}`),
		typed(t, asJSON, `POST /graphql?query=mutation{b} {"query":"{a}"}`),
		typed(t, asJSON, `POST /graphql {"query":"{a}"} {"query":"mutation{b}"}`),
		typed(t, asJSON, `POST /graphql {"query":"{a}",}`),
		typed(t, asJSON, `POST /graphql {"query":{"kind":"Document"}}`),
		typed(t, asJSON, `POST /graphql {"query":"{a}","_json":[{"query":"mutation{b}"}]}`),
		typed(t, asJSON, `POST /graphql {"query":"{a}","extensions":{"persistedQuery":{"sha256Hash":"0"}}}`),
		typed(t, asJSON, `POST /graphql {"documentId":"7"}`),
		typed(t, asJSON, `POST /graphql [{"query":"{a}"},{}]`),
		typed(t, asJSON, `POST /graphql [{"query":"{a}"},[{"query":"mutation{b}"}]]`),
		typed(t, asJSON, `POST /graphql [`+strings.Repeat(`{"query":"{a}"},`, maxBatch)+`{"query":"{a}"}]`),
		typed(t, asJSON, `POST /graphql {"query":"{a}"}`, "Content-Encoding", "gzip"),
		typed(t, asJSON+";charset=utf-7", `POST /graphql {"query":"{a}"}`),
		typed(t, asForm, `POST /graphql {"query":"{a}","x":"&query=mutation{b}&"}`),
		typed(t, asForm, "POST /graphql query={a}#;query=mutation{b}"),
		typed(t, asMultipart, "POST /graphql "+parts("name=operations", `{"query":"{a}"}`, "name=query", "mutation{b}")),
		typed(t, "application/cbor", "POST /graphql?query={a} x"),
		request(t, "POST /graphql mutation{b}#&query={a}"),
		request(t, "POST /graphql"),
		request(t, "GET /graphql?query={a}&query=mutation{b}"),
		request(t, "GET /graphql?query[]=mutation{b}"),
		request(t, "GET /graphql?query={a}&extensions[persistedQuery][sha256Hash]=0"),
		request(t, "GET /graphql?doc_id=7"),
		request(t, "GET /graphql?q=7"),
		request(t, "GET /graphql/x?id=7"),
	} {
		with, without := outcome(endpoint(t, APIRules{Deny: routes(t, "mutation b")}), req), outcome(endpoint(t, APIRules{}), req)
		if !strings.Contains(with, "cannot judge") || without != "write" {
			t.Errorf("request %d: got %q under rules, and %q without", i, with, without)
		}
	}
}

func TestRulesOnMethodsBesideRulesOnFields(t *testing.T) {
	post := func(target, document string) Request {
		return typed(t, "application/graphql", "POST "+target+" "+document)
	}
	const unlisted = "none of the allow rules"
	outcomes{
		{request(t, "GET /graphql?query={a}"), "read"},
		{request(t, "GET /graphql?query=mutation{b}"), unlisted},
		{post("/graphql", "{a}"), unlisted},
		{post("/graphql", "{__schema{types{name}}}"), "read"},
		{post("/graphql", "{__typename a}"), unlisted},
	}.check(t, endpoint(t, APIRules{Allow: routes(t, "GET /**")}))
	outcomes{
		{post("/graphql", "{a}"), "read"},
		{post("/graphql", "mutation{b}"), unlisted},
		{post("/graphql?_method=DELETE", "{a}"), unlisted},
		{post("/graphql/x", "{a}"), "write"},
		{post("/graphql/x", "mutation{b}"), unlisted},
		{typed(t, asJSON, `POST /graphql?operationName=B {"query":"query A{a} mutation B{b}","operationName":"A"}`), unlisted},
		{typed(t, "image/png", "POST /graphql/upload x"), "write"},
		{request(t, "GET /graphql/schema.graphql"), unlisted},
	}.check(t, endpoint(t, APIRules{Allow: routes(t, "POST /**", "query *")}))
	outcomes{
		{post("/graphql", "{a}"), "read"},
		{request(t, "GET /graphql"), "read"},
		{request(t, "GET /graphql?query=mutation{b}"), "asked"},
		{post("/graphql", "{__schema{types{name}}}"), "deny rule"},
	}.check(t, endpoint(t, APIRules{Ask: routes(t, "write /**"), Deny: routes(t, "query __schema"), Reads: routes(t, "POST /**")}))
}

// Whatever the body, a denied field must not pass if the standard decoder finds it in the usual place.
func FuzzGraphQL(f *testing.F) {
	f.Add(`{"query":"mutation{b}"}`, "application/json", "")
	f.Add(`query={a}`, asForm, "operationName=A")
	f.Add(parts("name=operations", `[{"query":"{a}"}]`), asMultipart, "")
	f.Fuzz(func(t *testing.T, body, contentType, query string) {
		req := typed(t, contentType, "POST /graphql "+body)
		req.URL.RawQuery = query
		var usual struct{ Query string }
		_ = json.Unmarshal([]byte(body), &usual)
		if got := outcome(endpoint(t, APIRules{Deny: routes(t, "mutation b")}), req); usual.Query == "mutation{b}" {
			testkit.Has(t, got, "DESTINATION_BLOCKED")
		}
	})
}
