package session

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/publicsuffix"
	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func set(jar *Jar, u *url.URL, owner, line string) {
	if c, ok := ParseCookie(u, line); ok {
		c.Owner = owner
		jar.Keep(c)
	}
}

func pairs(jar *Jar, u *url.URL, owners ...string) (sent []string) {
	for _, c := range jar.For(u, owners...) {
		sent = append(sent, c.Name+"="+c.Value)
	}
	return sent
}

func TestOrdinaryCookiesGoWhereTheStandardLibrarySendsThem(t *testing.T) {
	hosts := rapid.SampledFrom([]string{"a.test", "www.a.test", "ba.test", "x.co.uk", "y.co.uk", "10.0.0.1"})
	paths := rapid.SampledFrom([]string{"/", "/a", "/a/", "/a/b", "/ab"})
	attributes := rapid.SampledFrom([]string{
		"", "; Secure", "; Max-Age=0", "; Max-Age=99", "; Path=/a", "; Path=/a/", "; Path=a",
		"; Domain=.A.test", "; Domain=co.uk", "; Domain=www.a.test", "; Domain=10.0.0.1", "; Domain=0.0.1",
	})
	testkit.Property(t, func(t *rapid.T) {
		somewhere := func() *url.URL {
			u, err := weburl.Parse(rapid.SampledFrom([]string{"http://", "https://"}).Draw(t, "scheme") + hosts.Draw(t, "host") + paths.Draw(t, "path"))
			testkit.Must(t, err)
			return u
		}
		standard, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
		jar := NewJar()
		for i := range 12 {
			u, line := somewhere(), fmt.Sprintf("c%d=%d%s", i%3, i, attributes.Draw(t, "attribute"))
			cookie, err := http.ParseSetCookie(line)
			testkit.Must(t, err)
			standard.SetCookies(u, []*http.Cookie{cookie})
			set(jar, u, "", line)

			var want []string
			u = somewhere()
			for _, c := range standard.Cookies(u) {
				want = append(want, c.String())
			}
			testkit.Equal(t, slices.Sorted(slices.Values(pairs(jar, u))), slices.Sorted(slices.Values(want)))
		}
	})
}

func TestEachOwnersCookiesAreKeptApart(t *testing.T) {
	jar := NewJar()
	set(jar, site, "", "sid=before")
	set(jar, site, "shop", "sid=shop")
	set(jar, site, "bank", "sid=bank")
	testkit.Equal(t, pairs(jar, site), nil)
	set(jar, site, "", "sid=guest")
	testkit.Equal(t, pairs(jar, site), []string{"sid=guest"})
	testkit.Equal(t, pairs(jar, site, "shop"), []string{"sid=shop"})
	testkit.Equal(t, pairs(jar, site, "bank", "shop"), []string{"sid=bank"})
	set(jar, site, "", "sid=; Max-Age=0")
	testkit.Equal(t, pairs(jar, site, "bank", "shop"), nil)
}

func TestAFullJarSaysSoUntilItsCookiesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jar, large := NewJar(), strings.Repeat("x", maxJarBytes/2)
		set(jar, site, "", "a="+large)
		set(jar, site, "", "a="+large+"; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT")
		testkit.Equal(t, jar.Notes(), nil)

		set(jar, site, "", "b="+large)
		testkit.Has(t, strings.Join(jar.Notes(), ""), "1 cookie(s) were not kept")

		time.Sleep(time.Minute)
		testkit.Equal(t, pairs(jar, site), nil)
		set(jar, site, "", "b="+large)
		testkit.Equal(t, jar.Notes(), nil)
		testkit.Equal(t, jar.For(site)[0].Name, "b")
	})
}

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"Thu, 01 Jan 1970 00:00:00 GMT":      "1970-01-01 00:00:00",
		"Thu, 01-Jan-70 00:00:01 GMT":        "1970-01-01 00:00:01",
		"Sunday, 06-Nov-69 08:49:37 GMT":     "2069-11-06 08:49:37",
		"Sun Nov  6 8:9:7 1994":              "1994-11-06 08:09:07",
		"1st JANUARY 2001, 10:00:00pm +0100": "2001-01-01 10:00:00",
		"Thu Jan 01 1970 00:00:00 GMT+0000":  "1970-01-01 00:00:00",
		"Mon, 01-Jan-0001 00:00:00 GMT":      "2001-01-01 00:00:00",
		"Thu, 31 Feb 2001 00:00:00 GMT":      "",
		"Thu, 01 Jan 1600 00:00:00 GMT":      "",
		"Thu, 01 Jan 2001 24:00:00 GMT":      "",
		"Thu, 01 Jan 2001":                   "",
		"2001-01-01T00:00:00Z":               "",
		"Thu, 01 Jan 20011 00:00:00 GMT":     "",
	} {
		got := ""
		if date, ok := parseDate(text); ok {
			got = date.Format(time.DateTime)
		}
		testkit.Equal(t, text+": "+got, text+": "+want)
	}
}

func FuzzCookie(f *testing.F) {
	f.Add(`a={"b":1}; Domain=.test; Path=/; Expires=Thu, 01-Jan-70 00:00:01 GMT; Max-Age=99999999999`)
	elsewhere := &url.URL{Scheme: "https", Host: "b.test", Path: "/"}
	f.Fuzz(func(t *testing.T, line string) {
		jar := NewJar()
		set(jar, site, "", line)
		testkit.Equal(t, pairs(jar, elsewhere), nil)
	})
}
