package policy

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func onShop(t testkit.T, target string) *url.URL {
	u, err := weburl.Parse("https://shop.test" + target)
	testkit.Must(t, err)
	return u
}

// request reads "METHOD TARGET BODY", whose body is optional, and header names and values in turn.
func request(t testkit.T, line string, header ...string) Request {
	method, rest, _ := strings.Cut(line, " ")
	target, body, _ := strings.Cut(rest, " ")
	req := Request{Method: method, URL: onShop(t, target), Header: http.Header{}}
	if body != "" {
		req.Body = func() io.Reader { return strings.NewReader(body) }
	}
	for pair := range slices.Chunk(header, 2) {
		req.Header.Add(pair[0], pair[1])
	}
	return req
}

func routes(t testkit.T, texts ...string) []Route {
	var parsed []Route
	for _, text := range texts {
		route, err := ParseRoute(text)
		testkit.Must(t, err)
		parsed = append(parsed, route)
	}
	return parsed
}

func shop(t testkit.T) Rulebook {
	return Rulebook{{
		Name: "shop", BaseURL: onShop(t, "/v1"),
		Allow: routes(t, "GET /**", "HEAD /**", "post /teas/*/reviews", "PUT /teas/*:brew", "PUT /groups/a%2Fb/name"),
		Deny:  routes(t, "* /admin/**", "GET /teas/*/secrets"),
	}}
}

func TestAllowedRequests(t *testing.T) {
	for _, line := range []string{
		"GET /v1", "GET /v1/", "GET /v1/administrators", "GET /v1/teas/admin", "GET /v1/teas/a%2Fb", "GET /v1//teas", "GET /v1/teas?next=/admin",
		"POST /v1/teas/7/reviews", "POST /v1/teas/7/reviews/", "POST /v1/teas/1;2/reviews", "POST /v1/teas/c%23/reviews", "POST /v1/t%65as/é/reviews",
		"POST /v1/teas/7/reviews text=_method%3DDELETE", "PUT /v1/teas/7:brew", "PUT /v1/groups/a%2Fb/name",
	} {
		if match, err := shop(t).Check(request(t, line)); err != nil || !match.IsCertain {
			t.Errorf("%s: got %+v and %v, want it allowed under the API", line, match, err)
		}
	}
}

func TestNoSpellingGetsPastARule(t *testing.T) {
	const admin, secrets, unlisted, unclear = `deny rule "* /admin/**"`, `deny rule "GET /teas/*/secrets"`, `allow rules ["GET /**"`, "servers differ"
	for line, want := range map[string]string{
		"GET /v1/admin":                       admin,
		"GET /v1/ADMIN/users":                 admin,
		"GET /V1/admin":                       admin,
		"GET /v1/admın":                       admin,
		"GET /v1/teas/../%61dmin//users":      admin,
		"GET /v1/teas/%2e%2E/admin":           admin,
		"GET /v1/teas/..;/admin":              admin,
		"GET /v1/teas%2F..%2Fadmin":           admin,
		`GET /v1/teas\..\admin`:               admin,
		"GET /v1/%2561dmin":                   admin,
		"GET /v1/%2e/admin":                   admin,
		"GET //v1///admin":                    admin,
		"GET /v1;a=b/admin;c/users":           admin,
		"GET /v1%2Fadmin":                     admin,
		"GET /v1/admin./users":                admin,
		"GET /v1/admin%20":                    admin,
		"GET /other/%2e%2e/v1/admin":          admin,
		"GET /v1/teas/a%2Fb/SECRETS;x":        secrets,
		"HEAD /v1/teas/7/secrets/":            secrets,
		"DELETE /v1/teas/7":                   unlisted,
		"DELETE /V1/teas/7":                   unlisted,
		"POST /v1/teas/7/reviews/1":           unlisted,
		"POST /v1/Teas/7/reviews":             unlisted,
		"POST /v1/teas//reviews":              unlisted,
		"POST /v1/teas/7%2Fphotos/reviews":    unlisted,
		"POST /v1/teas/%2e%2e/reviews":        unlisted,
		"GET /v1/teas?a=1;%5Fmethod=delete":   unlisted,
		"POST /v1/teas/7/reviews .method=PUT": unlisted,
		"GET /v1/admin%00":                    unclear,
		"GET //host/v1/admin":                 unclear,
		"GET /v1/..%2Fprivate":                unclear,
		"GET /v1/" + strings.Repeat("a", 1e5): unclear,
	} {
		t.Run(line[:min(len(line), 40)], func(t *testing.T) {
			match, err := shop(t).Check(request(t, line))
			testkit.Fails(t, err, "DESTINATION_BLOCKED", "API shop", want)
			testkit.Equal(t, match.API.Name, "shop")
		})
	}
}

func TestNoOverrideGetsPastARule(t *testing.T) {
	const post = "POST /v1/teas/7/reviews "
	for _, req := range []Request{
		request(t, post, "X-HTTP-Method-Override", "delete"),
		request(t, post, "X_HTTP_Method", "GET, DELETE"),
		request(t, post+"a=%zz&_method=DEL%45TE", "Content-Type", "application/x-www-form-urlencoded"),
		request(t, post+`{"a":{"b":[1]},"\u005fmethod":"delete"}`, "Content-Type", "application/json"),
		request(t, post+"--b\r\nContent-Disposition: form-data; name=\"_method\"\r\n\r\nDELETE\r\n--b--\r\n", "Content-Type", "multipart/form-data; boundary=b"),
	} {
		_, err := shop(t).Check(req)
		testkit.Fails(t, err, "DELETE /teas/7/reviews, which a server may take this request for")
	}
	_, err := shop(t).Check(request(t, "GET /v1/teas", "X-Original-URL", "/v1/admin"))
	testkit.Fails(t, err, "X-Original-Url")
}

func TestTheLongestBaseURLWins(t *testing.T) {
	apis := Rulebook{
		{Name: "inner", BaseURL: onShop(t, "/v1/billing/")}, {Name: "outer", BaseURL: onShop(t, "/v1"), Deny: routes(t, "* /billing/**")},
		{Name: "project", BaseURL: onShop(t, "/projects/a%2Fb")}, {Name: "unknown"},
	}
	for target, want := range map[string]string{
		"/v1/teas": "outer", "/v1/billing": "inner", "/v1/billing/7": "inner", "/v1/billings": "outer", "/projects/a%2Fb/issues": "project",
		"/v10": "", "/": "", ":444/v1": "", "/V1/teas": "perhaps outer", "/v1;x/teas": "perhaps outer",
	} {
		match, err := apis.Check(request(t, "GET "+target))
		testkit.Must(t, err)
		got := ""
		if match.API != nil {
			got = map[bool]string{false: "perhaps "}[match.IsCertain] + match.API.Name
		}
		testkit.Equal(t, target+" "+got, target+" "+want)
	}
}

func TestAPathThatMayClimbOutIsNotCertainlyUnderItsAPI(t *testing.T) {
	for base, want := range map[string]bool{"/v1": false, "/": true} {
		match, err := Rulebook{{BaseURL: onShop(t, base)}}.Check(request(t, "GET /v1/a//%2e%2e/b"))
		testkit.Must(t, err)
		testkit.Equal(t, match.IsCertain, want)
	}
}

func TestAnEmptyAllowListAllowsNothing(t *testing.T) {
	_, err := Rulebook{{BaseURL: onShop(t, "/"), Allow: []Route{}}}.Check(request(t, "GET /"))
	testkit.Fails(t, err, "none of the allow rules")
}

func TestAnOutlineIsRefusedOnlyIfEveryRequestWouldBe(t *testing.T) {
	for line, isAllowed := range map[string]bool{
		"POST /v1/*/7/reviews": true, "GET /v1/*/users": true, "PUT /v1/teas/*": true,
		"GET /v1/admin/*": false, "GET /v1/teas/*/secrets": false, "POST /v1/teas/*": false,
	} {
		req := request(t, line)
		req.IsOutline = true
		if _, err := shop(t).Check(req); (err == nil) != isAllowed {
			t.Errorf("%s: got %v", line, err)
		}
	}
	_, err := shop(t).Check(request(t, "POST /v1/*/7/reviews"))
	testkit.Fails(t, err, "none of the allow rules")
}

func TestRulesThatWouldMisleadAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"/admin": "not a rule", "GET admin": "not a rule", "GET,POST /a": "not a rule", "GET https://a.test/": "not a rule",
		"ANY /a": "not an HTTP method", "GET /a?b=c": "no query", "GET /a/{id}": "write *", "GET /a/:id": "write *",
		"GET /a/../b": "plainly", "GET /a**": "whole segment",
	} {
		_, err := ParseRoute(text)
		testkit.Fails(t, err, want)
	}
}

func TestADeniedPathStaysDeniedHoweverItIsRespelled(t *testing.T) {
	apis := Rulebook{{BaseURL: onShop(t, "/v1"), Deny: routes(t, "* /a/*/c")}}
	slash := rapid.SampledFrom([]string{"/", "//", "/./", "/%2e/", "%2F", "%5c", "%252f", "/x/%2e%2e/", "/x/..;/"})
	testkit.Property(t, func(t *rapid.T) {
		target := ""
		for _, spellings := range [][]string{{"v1", "V1", "%761"}, {"a", "A", "%2541", "a."}, {"b", "b;p"}, {"c", "%43", "c;p=1", "c%20"}} {
			target += rapid.SampledFrom(spellings).Draw(t, "segment") + slash.Draw(t, "slash")
		}
		_, err := apis.Check(request(t, "GET /"+target))
		testkit.Fails(t, err, "DESTINATION_BLOCKED")
	})
}

// A rule must deny each path that its regular expression matches, and allow no other.
func FuzzRoute(f *testing.F) {
	f.Add("/a/*/c", "/a/b/c")
	f.Add("/**/x*y/**", "/a/b/xzy")
	f.Add("/a/**", "/A;b/%2e%2e//c")
	plain := regexp.MustCompile(`^(/[a-z*]+)+$`)
	f.Fuzz(func(t *testing.T, pattern, target string) {
		route, routeErr := ParseRoute("GET " + pattern)
		u, urlErr := weburl.Parse("https://shop.test/" + strings.TrimPrefix(target, "/"))
		if routeErr != nil || urlErr != nil || len(pattern) > 200 {
			return
		}
		req := Request{Method: "GET", URL: u}
		_, unlisted := Rulebook{{BaseURL: onShop(t, "/"), Allow: []Route{route}}}.Check(req)
		_, denied := Rulebook{{BaseURL: onShop(t, "/"), Deny: []Route{route}}}.Check(req)
		if unlisted == nil && denied == nil {
			t.Errorf("%q allows %q, and does not deny it", pattern, target)
		}
		if plain.MatchString(pattern) && plain.MatchString(target) && len(target) < maxPathBytes {
			want := regexp.MustCompile("^" + strings.NewReplacer("/**", "(/[^/]+)*", "*", "[^/]*").Replace(pattern) + "$").MatchString(target)
			testkit.Equal(t, []bool{unlisted == nil, denied != nil}, []bool{want, want})
		}
	})
}
