package main

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// withTeaShop serves the shop's schema as the API shop, with these further settings.
func withTeaShop(t *testing.T, handler http.HandlerFunc, settings string, args ...string) (*session, *testkit.Origin) {
	schema, err := filepath.Abs("../../testdata/openapi/shop.graphql")
	testkit.Must(t, err)
	return withCatalogue(t, handler, fmt.Sprintf("apis: {shop: {base-url: $A/graphql, graphql: %q, %s}}", schema, settings), args...)
}

// teaPages has two teas, one to a page.
func teaPages(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	page := `{"nodes":[{"name":"Assam"}],"pageInfo":{"hasNextPage":true,"endCursor":"c2"}}`
	if gjson.GetBytes(body, "variables.after").Str == "c2" {
		page = `{"nodes":[{"name":"Sencha"}],"pageInfo":{"hasNextPage":false,"endCursor":"c3"}}`
	}
	testkit.JSON(`{"data":{"teas":`+page+"}}")(w, r)
}

func document(query, more string) string {
	return fmt.Sprintf(`{"name":"shop.graphql","arguments":{"query":%q}%s}`, query, more)
}

func TestADescribedGraphQLCallReadsEveryPage(t *testing.T) {
	s, _ := withTeaShop(t, teaPages, "", "--read-only")
	testkit.Has(t, s.call("search_operations", `{"query":"list teas","limit":1}`), "shop.query.teas:")
	_, example, _ := strings.Cut(s.call("describe_operation", `{"name":"shop.query.teas"}`), "read_operation ")
	example, _, _ = strings.Cut(example, "}\n")
	testkit.Has(t, s.call("read_operation", example+`,"max_pages":5,"jq":"[.data.teas.nodes[].name]"}`), `["Assam","Sencha"]`, "found no more")

	const info = " pageInfo { hasNextPage endCursor }"
	testkit.Has(t, s.call("read_operation", document("{ teas { nodes { name }"+info+" } }", `,"max_pages":5`)), "INCOMPLETE", "no variable for its after")
}

func TestAGraphQLAPIServesWhatItsRulesAllow(t *testing.T) {
	s, origin := withTeaShop(t, teaPages, `allow: ["query teas", "mutation setPrice"]`)
	testkit.Has(t, s.call("search_operations", "{}"), "query fields (1): teas", "mutation fields (1): setPrice")
	testkit.Lacks(t, s.call("search_operations", `{"query":"delete a tea of a customer"}`), "deleteTea", "Customer")
	testkit.Has(t, s.failure("describe_operation", `{"name":"shop.mutation.deleteTea"}`), "DESTINATION_BLOCKED")
	testkit.Has(t, s.failure("call_operation", document("mutation { setPrice: deleteTea(id: 1) }", "")), "DESTINATION_BLOCKED")

	const setPrice = "mutation { setPrice(id: 1, cents: 2) { id } }"
	testkit.Has(t, s.failure("read_operation", document(setPrice, "")), "call_operation")
	testkit.Has(t, s.failure("call_operation", `{"name":"shop.mutation.setPrice","arguments":{"id":1}}`), "shop.graphql", "setPrice(id: $id")
	testkit.Equal(t, len(origin.Seen()), 0)
	s.call("call_operation", document(setPrice, ""))
	testkit.Equal(t, origin.Requests(), []string{"POST /graphql"})
}

func TestAnOperationThatTheOperatorCallsAReadIsServedAsOne(t *testing.T) {
	s, origin := withCatalogue(t, testkit.OK, `apis: {pay: {openapi: billing.yaml, reads: ["POST /invoices"]}}`, "--read-only")
	testkit.Has(t, s.call("search_operations", `{"query":"addInvoice"}`), "POST /invoices (only reads)")
	testkit.Has(t, s.call("describe_operation", `{"name":"pay.addInvoice"}`), "call it with read_operation")
	s.call("read_operation", `{"name":"pay.addInvoice"}`)
	testkit.Equal(t, origin.Requests(), []string{"POST /v2/invoices"})
}
