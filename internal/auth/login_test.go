package auth

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func oauth(issuer, more string) string {
	return fmt.Sprintf("{oauth: {issuer: %q, client-id: agent, client-secret: %q, %s}}", issuer, testkit.ClientSecret, more)
}

func visit(t *testing.T, location string) int {
	response, err := http.Get(location)
	testkit.Must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func loggedIn(t *testing.T) (*testkit.Provider, *Account, store) {
	testkit.OwnConfigFolder(t)
	provider := testkit.NewProvider(t)
	account := open(t, oauth(provider.URL, "flow: code"))
	_, err := account.Login(t.Context(), direct, func(i Invitation) { visit(t, i.URL) })
	testkit.Must(t, err)
	s, _, err := account.login.store(direct)
	testkit.Must(t, err)
	return provider, account, s
}

func failure(t *testing.T, account *Account, link Link) error {
	_, err := account.Grant(t.Context(), link, policy.Place{})
	return err
}

// The file's name is part of the format.
func TestATokenFileOfTheFirstFormatAlwaysOpens(t *testing.T) {
	testkit.OwnConfigFolder(t)
	folder, err := TokenFolder()
	testkit.Must(t, err)
	testkit.Must(t, os.CopyFS(folder, os.DirFS("testdata")))
	account := open(t, oauth("https://id.test", "flow: code, scopes: [read]"))
	g := grant(t, account)
	testkit.Equal(t, []string{spell(g), g.token.Refresh}, []string{"header Authorization=Bearer first-access", "first-refresh"})

	// Nothing of it is lost when it is written again.
	s, _, err := account.login.store(direct)
	testkit.Must(t, err)
	first, err := os.ReadFile(s.path)
	testkit.Must(t, err)
	r, err := s.read()
	testkit.Must(t, err)
	testkit.Must(t, s.write(r))
	again, err := os.ReadFile(s.path)
	testkit.Must(t, err)
	testkit.Equal(t, string(again), strings.ReplaceAll(string(first), "\r\n", "\n"))
}

func TestALoginIsPrivateAndTiedToItsAPI(t *testing.T) {
	provider, account, s := loggedIn(t)
	testkit.Equal(t, spell(grant(t, account)), "header Authorization=Bearer access-1")
	info, err := os.Stat(s.path)
	testkit.Must(t, err)
	if runtime.GOOS != "windows" {
		testkit.Equal(t, info.Mode().Perm(), 0o600)
	}
	const how = "fetchmcp login shop --config c.yaml"
	moved := direct
	moved.BaseURL = &url.URL{Scheme: "https", Host: "shop.test", Path: "/v2"}
	testkit.Fails(t, failure(t, account, moved), "nobody has logged in", how)
	testkit.Fails(t, failure(t, open(t, oauth(provider.URL+"/other", "flow: code")), direct), "nobody has logged in", how)
	testkit.Fails(t, failure(t, open(t, oauth(provider.URL, "flow: code, scopes: [more]")), direct), "scopes have grown", how)

	for text, want := range map[string]string{`{"version":1,"acc`: "is damaged", `{"version":2,"access_token":{}}`: "newer fetchmcp"} {
		testkit.Must(t, os.WriteFile(s.path, []byte(text), 0o600))
		testkit.Fails(t, failure(t, account, direct), want, how)
	}
}

// Each account stands for a process: they share only the files.
func TestARotatingRefreshTokenSurvivesManyServersAndACrash(t *testing.T) {
	provider, first, s := loggedIn(t)
	for round := range 3 {
		testkit.Must(t, os.WriteFile(s.draft(), []byte(`{"vers`), 0o600))
		refused := grant(t, first)
		var servers sync.WaitGroup
		for range 8 {
			account := open(t, oauth(provider.URL, "flow: code"))
			servers.Go(func() {
				if err := account.Renew(t.Context(), direct, refused); err != nil {
					t.Error(err)
				}
			})
		}
		servers.Wait()
		testkit.Equal(t, grant(t, first).token.Access, fmt.Sprint("access-", round+2))
	}
}

func TestARenewalThatCrashedJustBeforeItsLastStepIsRecovered(t *testing.T) {
	_, account, s := loggedIn(t)
	refused := grant(t, account)
	spent, err := os.ReadFile(s.path)
	testkit.Must(t, err)
	testkit.Must(t, account.Renew(t.Context(), direct, refused))
	testkit.Must(t, os.Rename(s.path, s.draft()))
	testkit.Must(t, os.WriteFile(s.path, spent, 0o600))

	testkit.Must(t, account.Renew(t.Context(), direct, refused))
	testkit.Equal(t, grant(t, account).token.Refresh, "refresh-2")
}

func TestARefreshTokenIsNotSpentIfItsSuccessorCannotBeKept(t *testing.T) {
	provider, account, s := loggedIn(t)
	testkit.Must(t, os.MkdirAll(s.draft()+"/in-the-way", 0o700))
	testkit.Fails(t, account.Renew(t.Context(), direct, grant(t, account)), "cannot be stored")
	testkit.Equal(t, provider.Issued(), 1)
}

func TestLogoutDeletesAndRevokes(t *testing.T) {
	_, account, s := loggedIn(t)
	copied, err := os.ReadFile(s.path)
	testkit.Must(t, err)
	testkit.Must(t, account.Logout(t.Context(), direct))
	testkit.Fails(t, failure(t, account, direct), "nobody has logged in")
	if err := account.Logout(t.Context(), direct); !errors.Is(err, ErrNotLoggedIn) {
		t.Errorf("a second logout gave %v", err)
	}
	testkit.Must(t, os.WriteFile(s.path, copied, 0o600))
	testkit.Fails(t, account.Renew(t.Context(), direct, grant(t, account)), "invalid_grant", "fetchmcp login shop")
}

func TestTheCodeFlowHeedsOnlyItsOwnAnswer(t *testing.T) {
	testkit.OwnConfigFolder(t)
	provider, back := testkit.NewProvider(t), "http://localhost:"+testkit.FreePort(t)+"/back"
	account := open(t, oauth(provider.URL, "flow: code, params: {prompt: consent, redirect_uri: '"+back+"'}"))
	for answer, want := range map[string]string{"error=access_denied": "access_denied", "code=the-code&iss=https://other.test": "another issuer"} {
		_, err := account.Login(t.Context(), direct, func(i Invitation) {
			page, err := url.Parse(i.URL)
			testkit.Must(t, err)
			asked := page.Query()
			testkit.Equal(t, []string{asked.Get("redirect_uri"), asked.Get("prompt"), asked.Get("code_challenge_method")}, []string{back, "consent", "S256"})
			testkit.Equal(t, visit(t, back+"?code=forged&state=guess"), http.StatusBadRequest)
			visit(t, back+"?"+answer+"&state="+asked.Get("state"))
		})
		testkit.Fails(t, err, want)
	}
	_, err := open(t, oauth(provider.URL, "flow: code, params: {redirect_uri: 'http://shop.test/back'}")).Login(t.Context(), direct, nil)
	testkit.Fails(t, err, "on this machine")
}

func TestTheDeviceFlow(t *testing.T) {
	testkit.OwnConfigFolder(t)
	provider := testkit.NewProvider(t)
	account := open(t, oauth(provider.URL, "flow: device"))
	_, err := account.Login(t.Context(), direct, func(i Invitation) { testkit.Equal(t, i, Invitation{provider.URL + "/verify", "ABCD"}) })
	testkit.Must(t, err)
	testkit.Equal(t, grant(t, account).token.Access, "access-1")
}

func TestTheSecretMovesToTheFormOnlyIfTheClientWasNotRecognised(t *testing.T) {
	for refusal, requests := range map[string]int{"invalid_client": 2, "invalid_scope": 1} {
		server := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("client_secret") == "" {
				testkit.Reply(400, "application/json", `{"error":"`+refusal+`"}`)(w, r)
			} else {
				testkit.Reply(200, "application/json", `{"access_token":"in-form"}`)(w, r)
			}
		})
		account := open(t, "{oauth: {token-url: '"+server.URL+"', client-id: a, client-secret: b, params: {audience: c}}}")
		if err := failure(t, account, direct); requests == 1 {
			testkit.Fails(t, err, "API shop", "400 Bad Request: "+refusal)
		} else {
			testkit.Must(t, err)
		}
		testkit.Equal(t, len(server.Seen()), requests)
		testkit.Has(t, server.Last(t).Body, "audience=c")
	}
}

func TestAnIssuerThatCannotBeUsed(t *testing.T) {
	for settings, want := range map[string]string{
		"<html>":                           "publishes none",
		`{"issuer":"https://other.test"}`:  "those of https://other.test",
		`{"token_endpoint":"file:///etc"}`: "not an https URL",
		`{}`:                               "does not offer the client-credentials flow",
	} {
		issuer := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/oauth-authorization-server/realm") {
				testkit.Reply(200, "", settings)(w, r)
			}
		})
		testkit.Fails(t, failure(t, open(t, oauth(issuer.URL+"/realm", "scopes: []")), direct), want)
	}
}
