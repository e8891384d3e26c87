package catalog

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const shopSchemaPath = "../../testdata/openapi/shop.graphql"

func endpointOf(t *testing.T, path string, handler http.HandlerFunc) (*url.URL, *testkit.Origin) {
	origin := testkit.NewOrigin(t, handler)
	endpoint, err := url.Parse(origin.URL + path)
	testkit.Must(t, err)
	return endpoint, origin
}

func problem(status int, message string) http.HandlerFunc {
	return testkit.Reply(status, "application/json", `{"errors":[{"message":"`+message+`"}]}`)
}

func TestIntrospection(t *testing.T) {
	answer, err := os.ReadFile("../../testdata/openapi/shop.introspection.json")
	testkit.Must(t, err)
	schema := testkit.JSON(string(answer))
	for name, c := range map[string]struct {
		handler  http.HandlerFunc
		requests int
		failure  string
	}{
		"on":            {schema, 1, ""},
		"an old server": {testkit.InTurn(problem(400, "Unknown argument includeDeprecated"), schema), 2, ""},
		"off":           {problem(200, "introspection is disabled"), 1, "introspection is disabled); if introspection is off, save the schema as a file"},
		"refused":       {problem(401, "who?"), 1, "check the API's auth"},
		"a web page":    {testkit.Reply(200, "text/html", "<p>"), 1, "gave no schema (200 OK)"},
	} {
		t.Run(name, func(t *testing.T) {
			endpoint, origin := endpointOf(t, "/graphql", c.handler)
			outcome := started(t, []Config{{Name: "shop", GraphQL: true, BaseURL: endpoint}}).Loaded(t.Context())["shop"]
			if c.failure == "" {
				testkit.Must(t, outcome.Err)
				testkit.Equal(t, outcome.Operations, 8)
			} else {
				testkit.Fails(t, outcome.Err, c.failure)
			}
			testkit.Equal(t, len(origin.Seen()), c.requests)
		})
	}
}

func request(t *testing.T, c Catalog, name, arguments string) (body string, notes []string, _ error) {
	op, err := c.Lookup(t.Context(), name)
	if err != nil {
		return "", nil, err
	}
	req, notes, err := op.Request(Input{Arguments: gjson.Parse(arguments), IsHostKey: func(key string) bool { return key == "_host" }})
	if err != nil || req.Body.Size == 0 {
		return "", notes, err
	}
	sent, err := io.ReadAll(req.Body.Open())
	return string(sent), notes, err
}

func TestGraphQLRequests(t *testing.T) {
	c := started(t, []Config{{Name: "shop", GraphQL: true, SpecPath: shopSchemaPath, BaseURL: &url.URL{Scheme: "https", Host: "shop.test", Path: "/graphql"}}})
	const query = `"query":"query A($id: ID!) { node(id: $id) { id } }"`
	body, notes, err := request(t, c, "shop.graphql", `{"operationName":"A","variables":"{\"id\": 9007199254740993}",`+query+`,"_host":1}`)
	testkit.Must(t, err)
	testkit.Equal(t, body, "{"+query+`,"variables":{"id":9007199254740993},"operationName":"A"}`)
	testkit.Equal(t, notes, nil)

	_, notes, err = request(t, c, "graphql", "{"+query+`,"variables":{"id":1,"kind":2},"first":3,"operationName":null}`)
	testkit.Must(t, err)
	testkit.Has(t, strings.Join(notes, " "), "and not first", "no variable kind")

	const mutation = `"query":"mutation { deleteTea(id: 1) }"`
	for _, refused := range []struct{ name, arguments, want string }{
		{"shop.graphql", "{" + mutation + `,"dry_run":true}`, "was not sent"},
		{"shop.graphql", "{" + mutation + `,"variables":{"dryRun":true}}`, "was not sent"},
		{"shop.graphql", `{"mutation":"{ a }"}`, "query is missing"},
		{"shop.graphql", "{" + query + `,"variables":[1]}`, "variables must be an object"},
		{"shop.query.teas", `{"first":1}`, `read_operation {"name":"shop.graphql","arguments":{"query":"query($after`},
		{"shop.query.tea", "{}", "the nearest is teas"},
		{"shop.subscription.priceChanged", "{}", "INVALID_PARAMETER: a subscription"},
	} {
		_, _, err := request(t, c, refused.name, refused.arguments)
		testkit.Fails(t, err, refused.want)
	}

	op, err := c.Lookup(t.Context(), "shop.graphql")
	testkit.Must(t, err)
	turned, _ := op.Turn(gjson.Parse(`{"query":"q","variables":"{\"a\":1}"}`), gjson.Parse(`{"variables":{"after":"c"}}`))
	testkit.Equal(t, turned, `{"query":"q","variables":{"a":1,"after":"c"}}`)
}

func TestIsGraphQL(t *testing.T) {
	typename := testkit.JSON(`{"data":{"__typename":"Query"}}`)
	for name, c := range map[string]struct {
		path     string
		handler  http.HandlerFunc
		want     bool
		requests int
	}{
		"it answers a GET":      {"/api", typename, true, 1},
		"it answers a POST":     {"/graphql", testkit.InTurn(problem(405, "no"), typename), true, 2},
		"it has a playground":   {"/api", testkit.InTurn(testkit.Reply(200, "text/html", "<title>GraphiQL"), typename), true, 2},
		"it wants a credential": {"/graphql", problem(401, "who?"), true, 2},
		"a page about GraphQL":  {"/graphql", testkit.Reply(200, "text/html", "<p>"), false, 2},
		"a REST collection":     {"/orders", problem(400, "unknown query parameter"), false, 1},
	} {
		t.Run(name, func(t *testing.T) {
			endpoint, origin := endpointOf(t, c.path, c.handler)
			client := fetch.NewClient(fetch.Config{})
			defer client.Close()
			testkit.Equal(t, IsGraphQL(t.Context(), client, endpoint, time.Minute), c.want)
			testkit.Equal(t, len(origin.Seen()), c.requests)
		})
	}
}
