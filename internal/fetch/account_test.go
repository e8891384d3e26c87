package fetch

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/audit"
	"github.com/fetchmcp/fetchmcp/internal/auth"
	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// withAPIs gives a client the APIs of a config file, one a line.
func withAPIs(t *testing.T, format string, args ...any) func(*Config) {
	text := "apis:\n  " + strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n  ")
	line, err := config.Parse([]string{"--config", testkit.WriteFile(t, "c.yaml", text)})
	testkit.Must(t, err)
	settings, err := line.Load(testkit.Env())
	testkit.Must(t, err)
	return func(c *Config) {
		keyring := auth.NewKeyring(testkit.Env())
		for _, api := range settings.APIs {
			account, err := keyring.Account(&api, "")
			testkit.Must(t, err)
			c.APIs = append(c.APIs, APIAccess{APIRules: api.APIRules, Account: account, HasDocument: api.HasDocument(), Secrets: map[string]string{"pw": secret}})
		}
		c.Secrets = keyring.Secrets()
	}
}

func guarded(c *Config) { c.Rules.AllowPrivate = false }

func withOAuth(t *testing.T, base, issuer, secret string) func(*Config) {
	return withAPIs(t, "shop: {base-url: %q, auth: {oauth: {issuer: %q, client-id: agent, client-secret: %q}}}", base, issuer, secret)
}

func authorizations(origin *testkit.Origin) (sent []string) {
	for _, seen := range origin.Seen() {
		sent = append(sent, seen.Target+" "+seen.Header.Get("Authorization"))
	}
	return sent
}

func redirecting(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
	}
}

func TestEachHopHasTheCredentialAndTheRulesOfItsOwnAPI(t *testing.T) {
	origin := testkit.NewOrigin(t, redirecting)
	client := newClient(t, withAPIs(t, "a: {base-url: '%s/a', auth: {token: token-a}, deny: ['* /x']}\nb: {base-url: '%[1]s/a/b', auth: {token: token-b}}", origin.URL))
	req := newRequest(t, "GET", origin.URL+"/a?to=/a/b?to=/ab")
	req.TokenPlace = policy.Place{In: policy.InHeader, Name: "Authorization", Scheme: "Token"}
	mustSend(t, client, req)
	_, _, err := send(t, client, newRequest(t, "GET", origin.URL+"/?to=/a/X"))
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "API a", "* /x")
	testkit.Equal(t, authorizations(origin), []string{"/a?to=/a/b?to=/ab Token token-a", "/a/b?to=/ab Bearer token-b", "/ab ", "/?to=/a/X "})
}

func TestTheGuardOpensOnlyWhatLiesUnderABaseURL(t *testing.T) {
	origin := testkit.NewOrigin(t, redirecting)
	client := newClient(t, guarded, withAPIs(t, "a: {base-url: '%s/v1'}", origin.URL))
	mustSend(t, client, newRequest(t, "GET", origin.URL+"/v1/teas"))
	otherSite := newRequest(t, "GET", origin.URL+"/v1")
	otherSite.Header.Set("Host", "other.test")
	for _, req := range []*Request{
		otherSite, newRequest(t, "GET", origin.URL+"/v10"), newRequest(t, "GET", origin.URL+"/v1/%2e%2e/x"), newRequest(t, "GET", origin.URL+"/v1?to=/x"),
	} {
		_, _, err := send(t, client, req)
		testkit.Fails(t, err, "private/local")
	}
	testkit.Equal(t, len(origin.Seen()), 2)
}

func TestASteeredOrUnclearRequestHasTheRulesAndNoCredential(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	base := "http://a.test:" + origin.Port()
	client := newClient(t, withAPIs(t, "a: {base-url: '%s/v1', auth: {token: hunter2}, deny: ['* /x']}", base))
	for _, steer := range []func(*Request){
		func(r *Request) { r.SkipVerify = true },
		func(r *Request) { r.DNSOverride = map[string]netip.Addr{"a.test": loopback} },
		func(r *Request) { r.Header.Set("Host", "b.test") },
		func(r *Request) { r.URL.Path = strings.ToUpper(r.URL.Path) },
	} {
		open, denied := newRequest(t, "GET", base+"/v1/a"), newRequest(t, "GET", base+"/v1/x")
		steer(open)
		head, _ := mustSend(t, client, open)
		testkit.Has(t, fmt.Sprint(head.Notes), "was withheld")
		steer(denied)
		_, _, err := send(t, client, denied)
		testkit.Fails(t, err, "deny rule")
	}
	testkit.Lacks(t, fmt.Sprint(origin.Seen()), "hunter2")

	byAddress := newRequest(t, "GET", origin.URL+"/v1/x")
	byAddress.Header.Set("Host", "A.test")
	_, _, err := send(t, client, byAddress)
	testkit.Fails(t, err, "deny rule")
}

func TestARefusedTokenIsRenewedAndOnlyAReadIsRepeated(t *testing.T) {
	provider := testkit.NewProvider(t)
	client := newClient(t, guarded, withOAuth(t, provider.URL+"/api", provider.URL, testkit.ClientSecret))
	sendAtOnce(t, client, 20, "GET", provider.URL+"/api")
	testkit.Equal(t, provider.Issued(), 1)

	provider.Expire()
	sendAtOnce(t, client, 20, "GET", provider.URL+"/api")
	testkit.Equal(t, provider.Issued(), 2)

	provider.Expire()
	head, body := mustSend(t, client, newRequest(t, "GET", provider.URL+"/api"))
	testkit.Equal(t, []int{head.Status, len(head.Hops), len(head.Notes)}, []int{200, 1, 0})
	testkit.Equal(t, body, `{"you":"Bearer [redacted]"}`)

	provider.Expire()
	head, body = mustSend(t, client, newRequest(t, "POST", provider.URL+"/api/write"))
	testkit.Has(t, fmt.Sprint(head.Status, head.Notes, body), "401", "it may be sent again", "Bearer [redacted]")
	testkit.Equal(t, strings.Count(fmt.Sprint(authorizations(provider.Origin)), "/api/write"), 1)
	head, _ = mustSend(t, client, newRequest(t, "POST", provider.URL+"/api/write"))
	testkit.Equal(t, head.Status, 200)
}

func TestATokenThatIsAlwaysRefusedIsRenewedOnce(t *testing.T) {
	provider, api := testkit.NewProvider(t), testkit.NewOrigin(t, testkit.Reply(401, "", "no"))
	head, body := mustSend(t, newClient(t, withOAuth(t, api.URL, provider.URL, testkit.ClientSecret)), newRequest(t, "GET", api.URL))
	testkit.Has(t, fmt.Sprint(head.Notes, body), "and then a renewed one", "no")
	testkit.Equal(t, authorizations(api), []string{"/ Bearer access-1", "/ Bearer access-2"})
}

func TestTheTokenServerServesTheEngineAndNoTool(t *testing.T) {
	provider, api := testkit.NewProvider(t), testkit.NewOrigin(t, testkit.OK)
	client := newClient(t, guarded, withOAuth(t, api.URL, provider.URL, testkit.ClientSecret), func(c *Config) { c.Rules.ReadOnly = true })
	mustSend(t, client, newRequest(t, "GET", api.URL))
	_, _, err := send(t, client, newRequest(t, "GET", provider.URL+"/token"))
	testkit.Fails(t, err, "private/local")

	client = newClient(t, withOAuth(t, provider.URL, provider.URL, testkit.ClientSecret))
	_, _, err = send(t, client, newRequest(t, "POST", provider.URL+"/%74oken/"))
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "gets its tokens")
}

func TestAFailureToGetATokenNamesTheAPIAndNoSecret(t *testing.T) {
	provider, api := testkit.NewProvider(t), testkit.NewOrigin(t, testkit.OK)
	_, _, err := send(t, newClient(t, withOAuth(t, api.URL, provider.URL, "hunter2")), newRequest(t, "GET", api.URL))
	testkit.Fails(t, err, "AUTH_ERROR", "API shop", "invalid_client: wrong secret [redacted]")

	req := newRequest(t, "GET", api.URL)
	req.Timeout = 100 * time.Millisecond
	_, _, err = send(t, newClient(t, withOAuth(t, api.URL, testkit.NewOrigin(t, testkit.Stall("", "{")).URL, "hunter2")), req)
	testkit.Fails(t, err, "TIMEOUT", "the credential of the API shop")

	moved := testkit.NewOrigin(t, testkit.Reply(307, "", "", "Location", api.URL))
	client := newClient(t, withAPIs(t, "shop: {base-url: %q, auth: {oauth: {token-url: %q, client-id: a, client-secret: hunter2}}}", api.URL, moved.URL))
	_, _, err = send(t, client, newRequest(t, "GET", api.URL))
	testkit.Fails(t, err, "307")
	testkit.Equal(t, len(api.Seen()), 0)
}

func TestAClientCertificateGoesToItsAPIAlone(t *testing.T) {
	cert := testkit.Issue(t, "a.test", nil)
	asking := testkit.Presenting(cert)
	asking.ClientAuth = tls.RequestClientCert
	origin := testkit.NewTLSOrigin(t, asking, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, len(r.TLS.PeerCertificates)) })
	base, file := "https://a.test:"+origin.Port(), testkit.WriteFile(t, "agent.pem", testkit.Issue(t, "agent", nil).PEM(t))
	client := newClient(t, trusting(cert), withAPIs(t, "a: {base-url: '%s/v1', auth: {client-cert: {cert: %q, key: %[2]q}}}\nb: {base-url: '%[1]s/v2'}", base, file))
	unverified, shown := newRequest(t, "GET", base+"/v1"), ""
	unverified.SkipVerify = true
	for _, req := range []*Request{newRequest(t, "GET", base+"/v1"), newRequest(t, "GET", base+"/v2"), unverified, newRequest(t, "GET", base+"/v1")} {
		_, body := mustSend(t, client, req)
		shown += body
	}
	testkit.Equal(t, shown, "1001")
}

func TestRequestsWaitForABaseURLThatADocumentWillGive(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	client := newClient(t, withAPIs(t, "a: {openapi: a.json, auth: {token: hunter2}, deny: ['* /x']}\nb: {openapi: b.json}"))
	early := newRequest(t, "GET", origin.URL+"/v1/x")
	early.Timeout = 50 * time.Millisecond
	_, _, err := send(t, client, early)
	testkit.Fails(t, err, "TIMEOUT", "the document of the API")

	described := Description{BaseURL: newRequest(t, "GET", origin.URL+"/v1").URL, TokenPlace: policy.Place{In: policy.InQuery, Name: "key"}}
	testkit.Must(t, client.Describe("a", described))
	testkit.Fails(t, client.Describe("b", described), "base URL of a")
	testkit.Fails(t, client.Permits("GET", early.URL), "deny rule")
	_, _, err = send(t, client, newRequest(t, "GET", origin.URL+"/v1/x"))
	testkit.Fails(t, err, "deny rule")
	head, _ := mustSend(t, client, newRequest(t, "GET", origin.URL+"/v1/a?key=mine"))
	testkit.Has(t, fmt.Sprint(head.Notes), "replaced the query value key")
	testkit.Equal(t, authorizations(origin), []string{"/v1/a?key=hunter2 "})
}

func TestEveryHopIsAudited(t *testing.T) {
	folder := t.TempDir()
	log, err := audit.Open(filepath.Join(folder, "audit.jsonl"))
	testkit.Must(t, err)
	provider, other := testkit.NewProvider(t), testkit.NewOrigin(t, redirecting)
	client := newClient(t, withOAuth(t, provider.URL+"/api", provider.URL, testkit.ClientSecret), func(c *Config) { c.Audit, c.Rules.ReadOnly = log, true })
	req := newRequest(t, "GET", other.URL+"/?to="+provider.URL+"/api")
	req.Tool = "fetch"
	mustSend(t, client, req)
	_, _, err = send(t, client, newRequest(t, "PUT", provider.URL+"/api/access-1"))
	testkit.Fails(t, err, "--read-only")

	written, err := os.ReadFile(filepath.Join(folder, "audit.jsonl"))
	testkit.Must(t, err)
	var lines []string
	for line := range strings.Lines(strings.NewReplacer(provider.URL, "", other.URL, "").Replace(string(written))) {
		lines = append(lines, gjson.Get(line, "[tool,api,method,url,status]").Raw)
	}
	testkit.Equal(t, lines, []string{
		`["fetch","","GET","/?to=/api",302]`, `["fetch","shop","GET","/.well-known/openid-configuration",200]`, `["fetch","shop","POST","/token",200]`,
		`["fetch","shop","GET","/api",200]`, `["","shop","PUT","/api/[redacted]",0]`,
	})
	testkit.Has(t, string(written), `"status":200,"bytes":27}`, `"error":"DESTINATION_BLOCKED: method PUT`)

	testkit.Must(t, os.RemoveAll(folder))
	_, _, err = send(t, client, req)
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "--audit-log")
	testkit.Equal(t, len(other.Seen()), 1)
}

func TestOnlyHopsUnderTheBaseURLAreSigned(t *testing.T) {
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		}
	})
	client := newClient(t, withAPIs(t, "a: {base-url: '%s/v1', auth: {aws: {region: r, service: s3, access-key-id: ID, secret-access-key: hunter2}}}", origin.URL))
	req := newRequest(t, "PUT", origin.URL+"/v1/a?to=/v1/b?to=/out")
	req.Body = StringBody("tea")
	mustSend(t, client, req)
	seen := origin.Seen()
	for _, signed := range seen[:2] {
		testkit.Has(t, signed.Header.Get("Authorization"), "AWS4-HMAC-SHA256 Credential=ID/")
		testkit.Equal(t, signed.Header.Get("X-Amz-Content-Sha256"), fmt.Sprintf("%x", sha256.Sum256([]byte(signed.Body))))
	}
	testkit.That(t, seen[0].Header.Get("Authorization") != seen[1].Header.Get("Authorization"), "each hop has its own signature")
	testkit.Lacks(t, fmt.Sprint(seen[2].Header), "Authorization", "X-Amz")
}
