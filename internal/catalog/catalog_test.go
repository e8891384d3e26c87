package catalog

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const shopPath = "../../testdata/openapi/shop.yaml"

// started gives each API but the first a base URL of its own, and all of them the allow rules.
func started(t *testing.T, configs []Config, allow ...string) Catalog {
	var routes []policy.Route
	for _, text := range allow {
		route, err := policy.ParseRoute(text)
		testkit.Must(t, err)
		routes = append(routes, route)
	}
	var apis []fetch.APIAccess
	for i := range configs {
		c := &configs[i]
		c.Timeout = time.Minute
		if i > 0 {
			c.BaseURL = &url.URL{Scheme: "https", Host: c.Name + ".test", Path: "/"}
		}
		apis = append(apis, fetch.APIAccess{APIRules: policy.APIRules{Name: c.Name, BaseURL: c.BaseURL, Allow: routes, GraphQL: c.GraphQL}, HasDocument: true})
	}
	client := fetch.NewClient(fetch.Config{APIs: apis})
	t.Cleanup(client.Close)
	return Start(t.Context(), configs, client, slog.New(slog.DiscardHandler))
}

func TestLookup(t *testing.T) {
	c := started(t, []Config{{Name: "a", SpecPath: shopPath}, {Name: "b", SpecPath: shopPath}}, "GET /**", "PATCH /teas/assam")
	for name, want := range map[string]string{
		"a.teaslist": "a.teaslist", " b.teas/list ": "b.teaslist", "b.GET /teas": "b.teaslist",
		"a.renameTea": "a.renameTea", // one of its requests is allowed
	} {
		op, err := c.Lookup(t.Context(), name)
		testkit.Must(t, err)
		testkit.Equal(t, op.Name, want)
	}
	for name, want := range map[string]string{
		"teaslist": "an API's name and a dot (a, b)",
		"a.nope":   `unknown operation "nope"`,
		"a.addTea": "matches none of the allow rules",
	} {
		_, err := c.Lookup(t.Context(), name)
		testkit.Fails(t, err, want)
	}
}

func TestEachMissingAPIIsExplained(t *testing.T) {
	stalled, err := url.Parse(testkit.NewOrigin(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }).URL)
	testkit.Must(t, err)
	c := started(t, []Config{{Name: "a", SpecPath: shopPath}, {Name: "gone", SpecPath: "gone.yaml"}, {Name: "slow", SpecURL: stalled}})
	_, err = c.Await(t.Context(), "A")
	testkit.Must(t, err)
	_, err = c.Await(t.Context(), "gone")
	testkit.Fails(t, err, "gone.yaml cannot be used")

	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	ready, missing := c.All(impatient)
	testkit.Equal(t, len(ready), 1)
	testkit.Fails(t, errors.Join(missing...), "The API gone is not served", "The API slow is still loading")
}

func TestAStrayKeyStopsAWriteThatWouldUseADefault(t *testing.T) {
	document := testkit.WriteFile(t, "a.yaml", `{openapi: 3.0.0, servers: [{url: "https://a.test"}], paths: {/cache: {
		parameters: [{name: stage, in: query, required: true, schema: {default: live}}], get: {}, delete: {}}}}`)
	c := started(t, []Config{{Name: "a", SpecPath: document}})
	_, _, err := request(t, c, "DELETE /cache", `{"stgae":"test"}`)
	testkit.Fails(t, err, "no argument stgae", "default of stage")
	_, notes, err := request(t, c, "GET /cache", `{"stgae":"test"}`)
	testkit.Must(t, err)
	testkit.Equal(t, notes, []string{"Not sent, because this operation has no such argument: stgae"})
}
