package fetch

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// settingCookies redirects /start to /end, and each sets its lines.
func settingCookies(t *testing.T, atStart, atEnd []string) *testkit.Origin {
	return testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = atEnd
		if r.URL.Path == "/start" {
			w.Header()["Set-Cookie"] = atStart
			http.Redirect(w, r, "/end", http.StatusFound)
		}
	})
}

func TestARedirectsCookieReplacesTheCallers(t *testing.T) {
	for line, want := range map[string]string{
		"sid=new":                "theme=dark; sid=new",
		"sid=; Max-Age=0":        "theme=dark",
		"sid=new; Path=/other":   "sid=old; theme=dark",
		`cart[0]={"a":1, "b":2}`: `sid=old; theme=dark; cart[0]={"a":1, "b":2}`,
		"no pair":                "sid=old; theme=dark",
	} {
		origin := settingCookies(t, []string{line}, nil)
		req := newRequest(t, "GET", origin.URL+"/start")
		req.Header.Set("Cookie", "sid=old; theme=dark")
		mustSend(t, newClient(t), req)
		testkit.Equal(t, origin.Last(t).Header["Cookie"], []string{want})
	}
}

func TestAJarIsFedByEveryHopAndYieldsToTheCaller(t *testing.T) {
	origin := settingCookies(t, []string{"a=1"}, []string{"b=2", "key=" + secret})
	req := newRequest(t, "GET", origin.URL+"/start")
	req.Jar = session.NewJar()
	client := newClient(t, func(c *Config) { c.Secrets = []string{secret} })
	head, _ := mustSend(t, client, req)
	testkit.Equal(t, [][]string{head.Hops[0].SetCookie, head.Hops[1].SetCookie}, [][]string{{"a=1"}, {"b=2", "key=[redacted]"}})

	req.Header.Set("Cookie", "a=mine; b=mine")
	mustSend(t, client, req)
	testkit.Equal(t, origin.Seen()[2].Header.Get("Cookie"), "a=mine; b=mine; key="+secret)
	testkit.Equal(t, origin.Seen()[3].Header.Get("Cookie"), "b=mine; a=1; key="+secret)

	req.SkipVerify = true
	mustSend(t, client, req)
	testkit.Equal(t, origin.Last(t).Header.Get("Cookie"), "b=mine; a=1")
}

// minting sets the cookies that the query lists, redirects to its to, and repeats all cookies in the body.
func minting(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	w.Header()["Set-Cookie"] = query["set"]
	if query.Has("to") {
		http.Redirect(w, r, query.Get("to"), http.StatusFound)
	}
	fmt.Fprint(w, query["set"], r.Header["Cookie"])
}

func setting(lines ...string) string { return "?" + url.Values{"set": lines}.Encode() }

func TestAnEarnedCookieIsMaskedFromItsFirstResponse(t *testing.T) {
	origin := testkit.NewOrigin(t, minting)
	lines := []string{"sid=m1nted-c00kie", "token=abc", "lang=en", "consent=accepted", "id=s%3Aa1b2c3"}
	for name, edit := range map[string]func(*Config){
		"a token":     withAPIs(t, "a: {base-url: '%s', auth: {token: hunter2}}", origin.URL),
		"a signature": withAPIs(t, "a: {base-url: '%s', auth: {aws: {region: r, service: s, access-key-id: ID, secret-access-key: hunter2}}}", origin.URL),
		"a general credential": func(c *Config) {
			c.Credentials = policy.Credentials{{Origin: weburl.OriginOf(newRequest(t, "", origin.URL).URL), Name: "Key", Value: "k"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := newClient(t, edit)
			head, body := mustSend(t, client, newRequest(t, "GET", origin.URL+setting(lines...)))
			masked := []string{"sid=[redacted]", "token=[redacted]", "lang=[redacted]", "consent=[redacted]", "id=[redacted]"}
			testkit.Equal(t, [][]string{head.Header["Set-Cookie"], head.Hops[0].SetCookie}, [][]string{masked, masked})
			testkit.Equal(t, body, "[sid=[redacted] [redacted] lang=en [redacted] id=[redacted]] []")
			testkit.Equal(t, client.Redactor().String("m1nted-c00kie abc accepted s:a1b2c3"), "[redacted] abc accepted [redacted]")
		})
	}
}

func TestAnEarnedCookieStaysUnderItsBaseURL(t *testing.T) {
	origin := testkit.NewOrigin(t, minting)
	base := "http://a.test:" + origin.Port()
	client, jar := newClient(t, withAPIs(t, "a: {base-url: '%s/v1', auth: {token: hunter2}}", base)), session.NewJar()
	sent := func(target string, edits ...func(*Request)) string {
		req := newRequest(t, "GET", base+target)
		req.Jar = jar
		for _, edit := range edits {
			edit(req)
		}
		mustSend(t, client, req)
		return origin.Last(t).Header.Get("Cookie")
	}
	testkit.Equal(t, sent("/v1/in"+setting("sid=1; Path=/")+"&to=/private"), "")
	testkit.Equal(t, sent("/home"+setting("sid=guest", "theme=dark")), "")
	testkit.Equal(t, sent("/v1/a"), "sid=1; theme=dark")
	testkit.Equal(t, sent("/v1/..%2Fprivate"), "sid=guest; theme=dark")
	testkit.Equal(t, sent("/v1/a", func(r *Request) { r.SkipVerify = true }), "sid=guest; theme=dark")
}

func TestALoginWithASecretEarnsItsSessionsCookies(t *testing.T) {
	origin := testkit.NewOrigin(t, minting)
	client, jar := newClient(t, withAPIs(t, "a: {base-url: '%s/app'}", origin.URL)), session.NewJar()
	visit := func(target string, holdsSecret bool) string {
		req := newRequest(t, "POST", origin.URL+target)
		req.Jar, req.HoldsSecret = jar, holdsSecret
		_, body := mustSend(t, client, req)
		return body
	}
	testkit.Has(t, visit("/app/form"+setting("early=value-0; Path=/"), false), "value-0")
	visit("/app/in"+setting("sid=value-1; Path=/"), true)
	testkit.Lacks(t, visit("/app/a"+setting("sid=value-2; Path=/"), false), "value-")
	testkit.Equal(t, origin.Last(t).Header.Get("Cookie"), "early=value-0; sid=value-1")
	testkit.Equal(t, visit("/other", false), "[] []")
}

func TestAFloodOfCookiesUnmasksNoneOfTheCallsOwn(t *testing.T) {
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, _ *http.Request) {
		for i := range 1000 {
			w.Header().Add("Set-Cookie", fmt.Sprintf("c%d=value-%04[1]d", i))
		}
		fmt.Fprint(w, "value-0000 value-0999 hunter2")
	})
	response, err := newClient(t, withAPIs(t, "a: {base-url: '%s', auth: {token: hunter2}}", origin.URL)).Do(t.Context(), newRequest(t, "GET", origin.URL))
	testkit.Must(t, err)
	defer response.Close()
	response.UnmaskCookies()
	body, err := io.ReadAll(response)
	testkit.Must(t, err)
	testkit.Equal(t, string(body), "value-0000 value-0999 [redacted]")
	testkit.Equal(t, response.Redactor().String(string(body)), "[redacted] [redacted] [redacted]")
}
