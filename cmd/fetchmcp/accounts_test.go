package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// A screen collects a command's output, and visits each page that it is asked to open.
type screen struct{ testkit.Log }

var invitation = regexp.MustCompile(`(?m)^  (http\S+)$`)

func (t *screen) Write(p []byte) (int, error) {
	if page := invitation.FindSubmatch(p); page != nil {
		if response, err := http.Get(string(page[1])); err == nil {
			_ = response.Body.Close()
		}
	}
	return t.Log.Write(p)
}

// command returns the exit status, and then all that was printed.
func command(t *testing.T, args ...string) string {
	var output screen
	status := run(t.Context(), args, process{testkit.Env("KEY=hunter2"), nil, &output, &output})
	return fmt.Sprintf("exit %d\n%s", status, output.String())
}

func configFlag(t *testing.T, format string, args ...any) string {
	return "--config=" + testkit.WriteFile(t, "c.yaml", fmt.Sprintf(format, args...))
}

func TestLoginAndLogoutReachARunningServer(t *testing.T) {
	testkit.OwnConfigFolder(t)
	provider := testkit.NewProvider(t)
	file := configFlag(t, `apis:
  shop:
    base-url: %s/api
    auth: {oauth: {flow: code, issuer: %[1]q, client-id: agent, client-secret: %q}}
  other: {base-url: "https://other.test", auth: {token: "{env.ONLY_IN_THE_HOST}"}}`, provider.URL, testkit.ClientSecret)
	s, call := start(t, testkit.OK, file, "ONLY_IN_THE_HOST=a-token"), `{"url":"`+provider.URL+`/api"}`
	testkit.Has(t, s.InitializeResult().Instructions, "The API shop is at "+provider.URL+"/api, already authenticated")
	testkit.Has(t, s.failure("read_url", call), "AUTH_ERROR", "fetchmcp login shop --config ")

	testkit.Has(t, command(t, "login", "shop", file), "exit 0", "Logged in to shop")
	testkit.Has(t, s.call("read_url", call), "200 OK", "Bearer [redacted]")
	for _, tool := range []string{"post", "http_request", "fetch_url_raw", "fetch"} {
		provider.Expire()
		testkit.Has(t, testkit.Text(s.result(tool, `{"method":"POST",`+call[1:])), "401", "it may be sent again")
	}
	testkit.Has(t, command(t, "logout", "shop", file), "exit 0", "deleted and revoked")
	testkit.Has(t, s.failure("read_url", call), "fetchmcp login shop")

	testkit.Has(t, command(t, "login", "other", file), "exit 2", "other needs no login")
	testkit.Has(t, command(t, "login", file), "exit 2", "one API: shop")
	testkit.Has(t, command(t, "logout", "shop"), "exit 2", "--config")
}

const keyedDocument = `{"openapi":"3.0.0","servers":[{"url":%q}],"paths":{"/teas":{"get":{}}},"security":[{"key":[]}],
	"components":{"securitySchemes":{"key":{"type":"apiKey","in":"header","name":"X-Key"}}}}`

func TestADocumentGivesTheBaseURLAndTheTokensPlace(t *testing.T) {
	api := testkit.NewOrigin(t, testkit.OK)
	document := testkit.WriteFile(t, "shop.json", fmt.Sprintf(keyedDocument, api.URL+"/v1"))
	for _, groups := range []string{"fetch", "rest"} {
		s := start(t, testkit.OK, "--tools="+groups, configFlag(t, "apis: {shop: {openapi: %q, auth: {token: hunter2}, allow: [GET /teas]}}", document))
		tool := map[string]string{"fetch": "fetch", "rest": "get"}[groups]
		testkit.Has(t, s.failure(tool, `{"url":"`+api.URL+`/v1/admin"}`), "DESTINATION_BLOCKED", "API shop")
		s.call(tool, `{"url":"`+api.URL+`/v1/teas"}`)
		testkit.Equal(t, api.Last(t).Header.Get("X-Key"), "hunter2")
	}
}

func TestCheckReportsEachAPI(t *testing.T) {
	testkit.OwnConfigFolder(t)
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/good/openapi.json" && r.Header.Get("Authorization") != "":
			fmt.Fprintf(w, keyedDocument, "/good")
		case r.Header.Get("X-Key") != "hunter2":
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	const good = `apis:
  good: {base-url: "%s/good", openapi: "%[1]s/good/openapi.json", auth: {token: "{env.KEY}"}}
  narrow: {base-url: "%[1]s/narrow", auth: {token: "{env.KEY}"}, allow: [GET /teas]}
`
	testkit.Has(t, command(t, "check", configFlag(t, good, origin.URL)),
		"exit 0", "ok    good document: 1 operation", "/good answered 200 OK", "note  narrow credential: not tried")

	report := command(t, "check", configFlag(t, good+`  stale: {base-url: "%[1]s/stale", auth: {token: "{env.KEY}"}}
  unset: {base-url: "%[1]s/unset", auth: {token: "{env.UNSET}"}}
  lost: {openapi: lost.json}
  mail: {base-url: "%[1]s/mail", auth: {oauth: {flow: device, issuer: "%[1]s", client-id: a}}}`, origin.URL))
	testkit.Has(t, report, "exit 1", "ok    good credential", "FAIL  stale credential: GET", "401 Unauthorized. The API stale refused",
		"FAIL  unset credential: ", "line 5", "UNSET is not set", "FAIL  lost document: ", "fetchmcp login mail")
	testkit.Lacks(t, report, "hunter2")
}

func TestCheckCallsACredentialOKOnlyOnProof(t *testing.T) {
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(path.Base(r.URL.Path)); err == nil {
			w.WriteHeader(status)
		}
	})
	for keys, want := range map[string]string{
		`base-url: "$O/v1", probe: "/200?x=1"`:         "exit 0 ok /v1/200 answered",
		`base-url: "$O/v1/", probe: /401`:              "exit 1 FAIL /v1/401 answered",
		`base-url: "$O", probe: /403`:                  "exit 1 FAIL 403",
		`base-url: "$O", probe: /404`:                  "exit 0 note does not show",
		`base-url: "$O", probe: /200, ask: ["* /**"]`:  "exit 0 note not tried",
		`base-url: "$O", probe: /200, deny: ["* /**"]`: "exit 0 note not tried",
		`base-url: "$O/200"`:                           "exit 0 note without the credential too",
		`base-url: "$O/403"`:                           "exit 0 note set probe",
	} {
		report := command(t, "check", configFlag(t, "apis: {a: {auth: {token: hunter2}, %s}}", strings.ReplaceAll(keys, "$O", origin.URL)))
		words := strings.SplitN(want, " ", 4)
		testkit.Has(t, report, "exit "+words[1], fmt.Sprintf("%-4s  a credential: ", words[2]), words[3])
	}
}

func TestAnAPIUnderAnothersRulesIsWarnedOf(t *testing.T) {
	const outer = `outer: {base-url: "https://a.test", deny: ["DELETE /**"]}`
	written := configFlag(t, `apis: {%s, inner: {base-url: "https://a.test/v1"}}`, outer)
	document := testkit.WriteFile(t, "shop.json", fmt.Sprintf(keyedDocument, "https://a.test/v1"))
	for _, file := range []string{written, configFlag(t, `apis: {%s, inner: {openapi: %q}}`, outer, document)} {
		notes := regexp.MustCompile(`(?m)^note  .*inner.*outer`).FindAllString(command(t, "check", file), -1)
		testkit.Equal(t, len(notes), 1)
	}
	testkit.Has(t, start(t, testkit.OK, written).log.String(), "level=WARN", "inner", "outer")
}

func TestTheEnvironmentsProxyLeavesDirectHostsGuarded(t *testing.T) {
	s := start(t, testkit.OK, "--proxy=env", "http_proxy=$O")
	testkit.Has(t, s.call("read_url", `{"url":"http://tea.test/a"}`), "200 OK")
	testkit.Equal(t, s.origin.Last(t).Host, "tea.test")
	testkit.Has(t, s.failure("read_url", `{"url":"$O/a"}`), "private")
}

func TestAHostsEntryPassesOnTheVariablesOfTheFile(t *testing.T) {
	file := configFlag(t, `apis: {a: {base-url: "https://{env.SHOP_HOST}", auth: {token: "{env.KEY}"}}}`)
	entry := command(t, "config", "codex", file)
	testkit.Has(t, entry, "exit 0", `"--config"`, `"KEY"`, `"SHOP_HOST"`)
	testkit.Lacks(t, entry, "hunter2")
	testkit.Has(t, command(t, file), "exit 2", "line 1: apis.a.base-url: the variable SHOP_HOST is not set")
}

func TestTheServersOwnFilesDoNotBelongInTheFilesFolder(t *testing.T) {
	file := testkit.WriteFile(t, "c.yaml", "files-dir: .\naudit-log: audit.jsonl")
	var log testkit.Log
	testkit.Equal(t, run(t.Context(), []string{"--config", file}, process{testkit.Env(), strings.NewReader(""), io.Discard, &log}), 0)
	testkit.Equal(t, strings.Count(log.String(), "which the model can then upload or replace"), 2)
	_, err := os.Stat(filepath.Join(filepath.Dir(file), "audit.jsonl"))
	testkit.Must(t, err)
	testkit.Has(t, command(t, "--audit-log", filepath.Join(file, "no-folder")), "exit 2", "--audit-log: ")
}
