package auth

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestALifetimeMayBeAnyNumber(t *testing.T) {
	for spelled, want := range map[string]time.Duration{"3599.0": 3599, `"3599.5"`: 3599, "3.6e3": 3600, `"60"`: 60, "0.2": 1} {
		origin := testkit.NewOrigin(t, testkit.Reply(http.StatusOK, "application/json", `{"access_token":"a","expires_in":`+spelled+"}"))
		got := grant(t, open(t, fmt.Sprintf("{oauth: {client-id: a, token-url: %q}}", origin.URL))).token
		testkit.Equal(t, got.Expires.Sub(got.Issued).Round(time.Second), want*time.Second)
	}
}

func TestTheSecretGoesOnlyAsTheIssuerSays(t *testing.T) {
	for methods, want := range map[string][]string{
		`["client_secret_post"]`:                       {"form"},
		`["none","client_secret_basic"]`:               {"basic"},
		`["client_secret_post","client_secret_basic"]`: {"basic", "form"},
		`null`: {"basic", "form"},
	} {
		ways := make(chan string, 2)
		origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
			switch _, _, isBasic := r.BasicAuth(); {
			case r.Method == http.MethodGet:
				fmt.Fprintf(w, `{"token_endpoint":"http://%s/token","token_endpoint_auth_methods_supported":%s}`, r.Host, methods)
				return
			case isBasic:
				ways <- "basic"
			default:
				ways <- "form"
			}
			w.WriteHeader(http.StatusUnauthorized)
		})
		_, err := open(t, fmt.Sprintf("{oauth: {client-id: a, client-secret: hunter2, issuer: %q}}", origin.URL)).Grant(t.Context(), direct, policy.Place{})
		testkit.Fails(t, err, "401")
		testkit.Equal(t, len(ways), len(want))
		for _, way := range want {
			testkit.Equal(t, <-ways, way)
		}
	}
}
