package fetch

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/audit"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// auditing also returns a function that gives one field of each line so far.
func auditing(t *testing.T) (edit func(*Config), column func(field string) string) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	log, err := audit.Open(path)
	testkit.Must(t, err)
	return func(c *Config) { c.Audit = log }, func(field string) string {
		written, err := os.ReadFile(path)
		testkit.Must(t, err)
		return gjson.GetBytes(written, "..#."+field).Raw
	}
}

func requestLines(origin *testkit.Origin) (lines []string) {
	for _, seen := range origin.Seen() {
		lines = append(lines, seen.Method+" "+seen.Target)
	}
	return lines
}

func TestEachHopThatAnAskRuleMatchesNeedsAnAnswer(t *testing.T) {
	origin := testkit.NewOrigin(t, redirecting)
	withLog, column := auditing(t)
	client := newClient(t, withLog, withAPIs(t, "shop: {base-url: '%s', ask: ['DELETE /**']}", origin.URL))

	req := newRequest(t, "DELETE", origin.URL+"/a?to=/b")
	_, _, err := send(t, client, req)
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "ask rule", "elicitation")
	testkit.That(t, !ErrorOf(err).MayHaveArrived, "nothing was sent")

	var asked []string
	req.Approve = func(_ context.Context, q Question) (bool, error) {
		asked = append(asked, q.API+" "+q.Method+" "+strings.TrimPrefix(q.URL, origin.URL))
		return len(asked) == 1, nil
	}
	_, _, err = send(t, client, req)
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "declined")
	testkit.That(t, ErrorOf(err).MayHaveArrived, "the first hop was sent")

	req.Method, req.URL.RawQuery = "GET", "to=/c?_method=DELETE"
	_, _, err = send(t, client, req)
	testkit.Fails(t, err, "declined")
	testkit.Equal(t, asked, []string{"shop DELETE /a?to=/b", "shop DELETE /b", "shop GET (as DELETE) /c?_method=DELETE"})
	testkit.Equal(t, requestLines(origin), []string{"DELETE /a?to=/b", "GET /a?to=/c?_method=DELETE"})
	testkit.Equal(t, column("ask"), `["unanswered","accepted","declined","declined"]`)
}

func TestWhatIsSentIsWhatWasShown(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	withLog, column := auditing(t)
	client := newClient(t, withLog, withAPIs(t, "shop: {base-url: '%s', auth: {token: '%s'}, ask: ['write /**']}", origin.URL, secret))
	content := strings.Repeat("x", maxShownBody-6) + secret + "tail"
	req := newRequest(t, "PUT", origin.URL+"/?k="+secret)
	req.Body = Body{Size: int64(len(content)), Open: func() io.Reader { return strings.NewReader(content) }}

	verdict, err := client.Judge(t.Context(), req)
	testkit.Must(t, err)
	testkit.Has(t, verdict.Question.Body, "x[redac… (1010 bytes in all)")
	testkit.Has(t, verdict.Question.URL, "k=[redacted]")
	testkit.Equal(t, column("url"), "[]")

	req.Approve = func(_ context.Context, q Question) (bool, error) {
		testkit.Equal(t, q, *verdict.Question)
		content = strings.Replace(content, "tail", "TAIL", 1)
		return true, nil
	}
	_, _, err = send(t, client, req)
	testkit.Fails(t, err, "body changed")
	testkit.Equal(t, len(origin.Seen()), 0)
}

func TestAReadOnlyCallIsJudgedOnEveryHop(t *testing.T) {
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		}
	})
	apis := withAPIs(t, "shop: {base-url: '%s/v1', reads: ['POST /search']}\ngraph: {base-url: '%[1]s/graphql', graphql: true}", origin.URL)
	for want, client := range map[string]*Client{
		"this tool only reads": newClient(t, apis),
		"--read-only":          newClient(t, apis, func(c *Config) { c.Rules.ReadOnly = true }),
	} {
		for _, line := range []string{"GET /?to=/a?_method=DELETE", "GET /?to=/graphql?query=mutation{b}", "POST /v1/search?to=/v1/teas"} {
			method, target, _ := strings.Cut(line, " ")
			req := newRequest(t, method, origin.URL+target)
			req.OnlyReads = true
			_, _, err := send(t, client, req)
			testkit.Fails(t, err, "DESTINATION_BLOCKED", want)
			testkit.Equal(t, origin.Last(t).Target, target)
		}
	}
}

func TestWhatIsPermittedBeforeItsValuesAreKnown(t *testing.T) {
	client := newClient(t, func(c *Config) { c.Rules.ReadOnly = true },
		withAPIs(t, "shop: {base-url: 'https://a.test/v1', reads: ['POST /*/search'], allow: [], ask: ['POST /**']}\n"+
			"graph: {base-url: 'https://a.test/graphql', graphql: true, allow: [query teas, 'mutation *']}"))
	testkit.Must(t, client.Permits("POST", newRequest(t, "", "https://a.test/v1/*/search").URL))
	testkit.Must(t, client.Permits("POST", newRequest(t, "", "https://a.test/graphql").URL))
	testkit.Fails(t, client.Permits("POST", newRequest(t, "", "https://a.test/v1/*/delete").URL), "--read-only")
	testkit.Must(t, client.PermitsField("graph", "query", "teas"))
	testkit.Fails(t, client.PermitsField("graph", "query", "users"), "allow rules")
	testkit.Fails(t, client.PermitsField("graph", "mutation", "setPrice"), "mutation setPrice is refused: --read-only")
}

func TestJudgeRefusesAPrivateAddressWithoutDialling(t *testing.T) {
	_, err := newClient(t, guarded).Judge(t.Context(), newRequest(t, "GET", testkit.NewOrigin(t, testkit.OK).URL))
	testkit.Fails(t, err, "private/local")
}

func TestAnyMethodButConnect(t *testing.T) {
	origin, client := testkit.NewOrigin(t, testkit.OK), newClient(t)
	for _, method := range []string{"CONNECT", "connect", "GET /x", ""} {
		_, _, err := send(t, client, newRequest(t, method, origin.URL))
		testkit.Fails(t, err, "INVALID_PARAMETER", "method")
	}
	req := newRequest(t, "BREW", origin.URL)
	mustSend(t, client, req)
	testkit.That(t, !client.Reads(req), "an unknown method is a write")
	testkit.Equal(t, requestLines(origin), []string{"BREW /"})
}

func TestASecretGoesOnlyUnderItsBaseURL(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.Reply(307, "", "", "Location", "/other"))
	base := "http://a.test:" + origin.Port()
	client := newClient(t, withAPIs(t, "shop: {base-url: '%s/app'}", base))
	req := newRequest(t, "POST", base+"/app/in")
	value, err := client.Secret("pw", req.URL)
	testkit.Must(t, err)
	_, err = client.Secret("pin", req.URL)
	testkit.Fails(t, err, "no secret named pin", `["pw"]`)
	_, err = client.Secret("pw", newRequest(t, "POST", base+"/app/..%2Fin").URL)
	testkit.Fails(t, err, "under none")

	req.Body, req.HoldsSecret = StringBody("pw="+value), true
	head, _ := mustSend(t, client, req)
	testkit.Has(t, strings.Join(head.Notes, ""), base+"/other", "outside the API")

	req.DNSOverride = map[string]netip.Addr{"a.test": loopback}
	_, _, err = send(t, client, req)
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "dns_override")
	testkit.Equal(t, requestLines(origin), []string{"POST /app/in"})
}
