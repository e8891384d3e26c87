package fetch

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func TestRedirectMethods(t *testing.T) {
	for _, c := range []struct {
		method string
		status int
		want   string
	}{
		{"POST", 301, "GET  "}, {"POST", 302, "GET  "}, {"PUT", 303, "GET  "},
		{"PUT", 302, "PUT text/csv a,b"}, {"POST", 307, "POST text/csv a,b"}, {"PATCH", 308, "PATCH text/csv a,b"},
	} {
		target := testkit.NewOrigin(t, testkit.OK)
		req := newRequest(t, c.method, testkit.NewOrigin(t, testkit.Reply(c.status, "", "", "Location", target.URL)).URL)
		req.Body = StringBody("a,b")
		req.Header.Set("Content-Type", "text/csv")
		mustSend(t, newClient(t), req)
		seen := target.Last(t)
		testkit.Equal(t, seen.Method+" "+seen.Header.Get("Content-Type")+" "+seen.Body, c.want)
	}
}

func TestOnlyHarmlessHeadersLeaveTheOrigin(t *testing.T) {
	other := testkit.NewOrigin(t, testkit.OK)
	first := testkit.NewOrigin(t, testkit.Reply(302, "", "", "Location", other.URL))
	req := newRequest(t, "GET", "http://ann:pw@127.0.0.1:"+first.Port()+"/?q=1#part")
	harmless := http.Header{"Accept": {"a/b"}, "Accept-Language": {"fr"}, "User-Agent": {"me"}, "Range": {"bytes=0-1"}}
	req.Header = harmless.Clone()
	for _, name := range []string{"Cookie", "X-Api-Key", "Host", "Content-Type"} {
		req.Header.Set(name, "private")
	}
	head, _ := mustSend(t, newClient(t), req)
	testkit.Equal(t, first.Last(t).Host, "private")
	testkit.Equal(t, other.Last(t).Header, harmless)
	testkit.Equal(t, head.URL(), other.URL+"/#part")
}

func TestTheGuardChecksEveryHop(t *testing.T) {
	other := testkit.NewOrigin(t, testkit.OK)
	first := testkit.NewOrigin(t, testkit.Reply(302, "", "", "Location", other.URL))
	client := newClient(t, func(c *Config) { c.Rules = policy.Rules{PrivateHosts: pattern(t, "127.0.0.1:"+first.Port())} })
	_, _, err := send(t, client, newRequest(t, "GET", first.URL))
	testkit.Fails(t, err, "DESTINATION_BLOCKED")
	testkit.Equal(t, []int{len(first.Seen()), len(other.Seen())}, []int{1, 0})
}

const secret = "s3cr3t/value"

func withCredentials(req *Request) func(*Config) {
	origin := weburl.OriginOf(req.URL)
	return func(c *Config) {
		c.Credentials = policy.Credentials{
			{Origin: origin, Name: "X-Key", Value: secret, Secrets: []string{secret}},
			{Origin: origin, Name: "key", InQuery: true, Value: secret, Secrets: []string{secret}},
		}
	}
}

func TestCredentialsAreChosenOnEachHopAndRedacted(t *testing.T) {
	other := testkit.NewOrigin(t, testkit.Reply(200, "text/plain", "got "+secret, "X-Echo", secret))
	home := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/a" {
			http.Redirect(w, r, "/b?"+r.URL.RawQuery, http.StatusFound)
		} else {
			http.Redirect(w, r, other.URL, http.StatusFound)
		}
	})
	req := newRequest(t, "GET", home.URL+"/a?key=mine&x=1")
	req.Header.Set("X-Key", "mine")
	head, body := mustSend(t, newClient(t, withCredentials(req)), req)

	testkit.Equal(t, home.Last(t).Target, "/b?x=1&key=s3cr3t%2Fvalue")
	testkit.Equal(t, home.Last(t).Header["X-Key"], []string{secret})
	testkit.Equal(t, other.Last(t).Target+other.Last(t).Header.Get("X-Key"), "/")
	testkit.Equal(t, head.Hops[1].URL, home.URL+"/b?x=1&key=[redacted]")
	testkit.Equal(t, head.Header.Get("X-Echo"), "[redacted]")
	testkit.Equal(t, body, "got [redacted]")
}

func TestCredentialsAreWithheldFromASteeredRequest(t *testing.T) {
	origin := testkit.NewOrigin(t, testkit.OK)
	for _, steer := range []func(*Request){
		func(r *Request) { r.DNSOverride = map[string]netip.Addr{"a.test": loopback} },
		func(r *Request) { r.Header.Set("Host", "b.test") },
		func(r *Request) { r.SkipVerify = true },
	} {
		req := newRequest(t, "GET", "http://a.test:"+origin.Port())
		steer(req)
		mustSend(t, newClient(t, withCredentials(req)), req)
		testkit.Equal(t, origin.Last(t).Target+origin.Last(t).Header.Get("X-Key"), "/")
	}
}

func TestErrorsAreRedacted(t *testing.T) {
	req := newRequest(t, "GET", testkit.NewOrigin(t, testkit.Raw(secret+"\r\n\r\n")).URL)
	_, _, err := send(t, newClient(t, withCredentials(req)), req)
	testkit.Fails(t, err, "[redacted]")
}

func TestARedirectSurvivesAServerThatClosesUnannounced(t *testing.T) {
	origin := testkit.NewOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			testkit.Raw("HTTP/1.1 302 Found\r\nLocation: /next\r\nContent-Length: 0\r\n\r\n")(w, r)
		}
	})
	for range 50 {
		head, _ := mustSend(t, newClient(t), newRequest(t, "GET", origin.URL))
		testkit.Equal(t, head.Status, 200)
	}
}

func TestAQueryCredentialDoesNotRideARedirectToAnotherOrigin(t *testing.T) {
	for _, key := range []string{secret, "k1"} {
		other, escaped := testkit.NewOrigin(t, testkit.OK), url.QueryEscape(key)
		origin := testkit.NewOrigin(t, testkit.Reply(302, "", "", "Location",
			other.URL+"/b?x=1&key="+escaped+"&next="+url.QueryEscape("/a?key="+escaped+"&z=3")+"&y=k12"))
		client := newClient(t, withAPIs(t, "a: {base-url: '%s', auth: {query: {key: '%s'}}}", origin.URL, key))
		head, _ := mustSend(t, client, newRequest(t, "GET", origin.URL))
		testkit.Equal(t, other.Last(t).Target, "/b?x=1&y=k12")
		testkit.Has(t, strings.Join(head.Notes, ""), "left out of the redirect")
	}
	other := testkit.NewOrigin(t, testkit.OK)
	origin := testkit.NewOrigin(t, testkit.Reply(302, "", "", "Location", other.URL+"/in/"+url.PathEscape(secret)))
	_, _, err := send(t, newClient(t, withAPIs(t, "a: {base-url: '%s', auth: {query: {key: '%s'}}}", origin.URL, secret)), newRequest(t, "GET", origin.URL))
	testkit.Fails(t, err, "DESTINATION_BLOCKED", "/in/[redacted]")
	testkit.Equal(t, len(other.Seen()), 0)
}

func TestABodyThatIsKeptOnItsOriginStopsAtTheRedirect(t *testing.T) {
	other := testkit.NewOrigin(t, testkit.OK)
	for status, want := range map[int]int{307: 307, 308: 308, 303: 200} {
		req := newRequest(t, "POST", testkit.NewOrigin(t, testkit.Reply(status, "", "", "Location", other.URL+"/take")).URL)
		req.Body, req.KeepsBodyOnOrigin = StringBody("pass=1"), true
		head, _ := mustSend(t, newClient(t), req)
		testkit.Equal(t, head.Status, want)
		testkit.Equal(t, strings.Contains(strings.Join(head.Notes, ""), other.URL+"/take"), want != 200)
	}
	testkit.Equal(t, requestLines(other), []string{"GET /take"})
}
