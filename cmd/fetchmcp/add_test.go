package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const accountDocument = `{"openapi":"3.0.0","servers":[{"url":%q}],"paths":{"/me":{"get":{}},"/teas":{"post":{}}}}`

// serveShops has REST APIs whose documents are at the root, are private, or name
// another server, and a GraphQL endpoint.
func serveShops(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	isKnown := r.Header.Get("Authorization") == "Bearer s3cret-tea" || r.Header.Get("X-Key") == "s3cret-tea" || user+":"+password == "ada:s3cret-tea"
	switch path := r.URL.Path; {
	case path == "/swagger.v1.json":
		fmt.Fprintf(w, accountDocument, "/api/v1")
	case path == "/moved/openapi.yaml":
		fmt.Fprintf(w, accountDocument, "https://elsewhere.test/v9")
	case path == "/open":
		testkit.OK(w, r)
	case !isKnown:
		w.WriteHeader(http.StatusUnauthorized)
	case path == "/private/v3/api-docs":
		fmt.Fprintf(w, accountDocument, "/private")
	case path == "/wide/openapi.json":
		fmt.Fprintf(w, accountDocument, "/wide/v2")
	case path == "/gate":
		testkit.Reply(http.StatusOK, "application/json", `{"data":{"__typename":"Query"}}`)(w, r)
	case strings.HasSuffix(path, "/me") || strings.HasSuffix(path, "/teas"):
		_, _ = io.WriteString(w, "done: "+r.Method)
	default:
		http.NotFound(w, r)
	}
}

func TestAccountsOnTheCommandLine(t *testing.T) {
	origin := testkit.NewOrigin(t, serveShops)
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script/accounts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ORIGIN", origin.URL)
			env.Setenv("CLOSED", "http://127.0.0.1:"+testkit.FreePort(t))
			for _, home := range []string{"HOME", "AppData"} {
				env.Setenv(home, env.WorkDir+string(os.PathSeparator)+"home")
			}
			return nil
		},
	})
}
