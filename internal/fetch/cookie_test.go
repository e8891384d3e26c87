package fetch

import (
	"net/http"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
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
