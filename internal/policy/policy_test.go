package policy

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

func destination(t testkit.T, rawURL string) Destination {
	u, err := weburl.Parse(rawURL)
	testkit.Must(t, err)
	return Destination{Origin: weburl.OriginOf(u)}
}

func patterns(t testkit.T, texts ...string) Patterns {
	var ps Patterns
	for _, text := range texts {
		p, err := ParsePattern(text)
		testkit.Must(t, err)
		ps = append(ps, p)
	}
	return ps
}

// verdict sums up the guard's two answers for an address: by default and when opened.
func verdict(addr netip.Addr) string {
	switch {
	case (&Rules{}).CheckAddr(Destination{}, addr) == nil:
		return "public"
	case (&Rules{AllowPrivate: true}).CheckAddr(Destination{}, addr) == nil:
		return "private"
	}
	return "never"
}

func TestGuardRanges(t *testing.T) {
	for want, addrs := range map[string]string{
		"public": "8.8.8.8 172.32.0.1 100.128.0.1 198.18.0.1 168.63.129.17 2606:4700::1 64:ff9b::808:808 2002:808:808::",
		"private": "10.0.0.1 172.31.255.255 192.168.1.1 127.0.0.1 169.254.169.254 100.64.0.1 192.0.0.8 168.63.129.16 " +
			"::1 fe80::1%eth0 fd00::1 fec0::1 64:ff9b:1::1 2001::1 ::127.0.0.1",
		"never": "0.0.0.0 0.1.2.3 224.0.0.1 255.255.255.255 :: ff02::1 ::ffff:0.0.0.0",
	} {
		for addr := range strings.FieldsSeq(addrs) {
			if got := verdict(netip.MustParseAddr(addr)); got != want {
				t.Errorf("%s is %s, want %s", addr, got, want)
			}
		}
	}
}

func TestGuardSeesThroughEmbeddedIPv4(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		first := rapid.SampledFrom([]byte{0, 8, 10, 100, 127, 169, 172, 192, 224}).Draw(t, "first")
		rest := rapid.SliceOfN(rapid.Byte(), 3, 3).Draw(t, "rest")
		v4 := netip.AddrFrom4([4]byte{first, rest[0], rest[1], rest[2]})
		sixToFour := fmt.Sprintf("2002:%02x%02x:%02x%02x::1", first, rest[0], rest[1], rest[2])
		for _, form := range []string{"::ffff:" + v4.String(), "::ffff:" + v4.String() + "%z", "64:ff9b::" + v4.String(), sixToFour} {
			testkit.Equal(t, verdict(netip.MustParseAddr(form)), verdict(v4))
		}
	})
}

func TestRules(t *testing.T) {
	const allowed = ""
	private := func(texts ...string) Rules { return Rules{PrivateHosts: patterns(t, texts...)} }
	only := func(texts ...string) Rules { return Rules{OnlyHosts: patterns(t, texts...)} }
	deny := func(texts ...string) Rules {
		return Rules{AllowPrivate: true, OnlyHosts: patterns(t, "*.test"), DenyHosts: patterns(t, texts...)}
	}
	for name, c := range map[string]struct {
		rules              Rules
		addr               string
		overridden, exempt bool
		want               string
	}{
		"private name":              {rules: private("a.test"), addr: "10.0.0.1", want: allowed},
		"private name, overridden":  {rules: private("a.test"), addr: "10.0.0.1", overridden: true, want: "--allow-private-host"},
		"private range, overridden": {rules: private("10.0.0.0/8"), addr: "10.0.0.1", overridden: true, want: allowed},
		"private, other port":       {rules: private("a.test:81", "10.0.0.1:81"), addr: "10.0.0.1", want: "private/local"},
		"exempt":                    {addr: "10.0.0.1", exempt: true, want: allowed},
		"exempt, overridden":        {addr: "10.0.0.1", exempt: true, overridden: true, want: "private/local"},
		"only opens nothing":        {rules: only("a.test"), addr: "10.0.0.1", want: "private/local"},
		"only, suffix is no apex":   {rules: only("*.a.test"), addr: "8.8.8.8", want: "--only-host"},
		"only, range is no name":    {rules: only("8.0.0.0/8"), addr: "8.8.8.8", want: "--only-host"},
		"only, unlisted override":   {rules: only("a.test"), addr: "8.8.8.8", overridden: true, want: "--only-host"},
		"only, listed override":     {rules: only("a.test", "8.8.8.8"), addr: "8.8.8.8", overridden: true, want: allowed},
		"deny name":                 {rules: deny("A.test."), addr: "8.8.8.8", exempt: true, want: "--deny-host"},
		"deny resolved address":     {rules: deny("8.8.0.0/16"), addr: "64:ff9b::808:808", want: "--deny-host"},
		"deny mapped range":         {rules: deny("::ffff:8.8.0.0/112"), addr: "8.8.8.8", want: "--deny-host"},
	} {
		t.Run(name, func(t *testing.T) {
			d, addr := destination(t, "http://a.test"), netip.MustParseAddr(c.addr)
			if d.Exempt = c.exempt; c.overridden {
				d.Override = addr
			}
			err := c.rules.CheckHost(d)
			if err == nil {
				err = c.rules.CheckAddr(d, addr)
			}
			if c.want == allowed {
				testkit.Must(t, err)
			} else {
				testkit.Fails(t, err, "DESTINATION_BLOCKED", c.want)
			}
		})
	}
}

func TestProxiedDestinations(t *testing.T) {
	var rules Rules
	testkit.Must(t, rules.CheckUnresolved(destination(t, "http://a.test")))
	for _, rawURL := range []string{"http://10.0.0.1", "http://localhost", "http://app.localhost.", "http://0x7f.1"} {
		testkit.Fails(t, rules.CheckUnresolved(destination(t, rawURL)), "private/local")
	}
}

func TestReadOnly(t *testing.T) {
	check := func(req Request) error {
		ruling, err := Rulebook{}.Check(req)
		testkit.Must(t, err)
		return (&Rules{ReadOnly: true}).CheckRuling(ruling)
	}
	testkit.Must(t, check(request(t, "OPTIONS /")))
	testkit.Must(t, check(request(t, "GET /?_method=search_teas&method=DELETE")))
	testkit.Fails(t, check(request(t, "TRACE /")), "--read-only")
	testkit.Fails(t, check(request(t, "GET /?_method=delete")), "--read-only")
	testkit.Fails(t, check(request(t, "GET /", "X-Http-Method-Override", "delete")), "--read-only")
}

func TestPatternsIgnoreSpelling(t *testing.T) {
	testkit.That(t, patterns(t, "*.Bücher.test").matchHost(destination(t, "http://a.xn--bcher-kva.test").Origin), "a name matches its ASCII form")
	testkit.That(t, patterns(t, "[::1]:8080").matchHost(destination(t, "http://[0::1]:8080").Origin), "an address matches however it is spelled")
	label := rapid.StringMatching(`[a-z][a-z0-9]{0,5}`)
	testkit.Property(t, func(t *rapid.T) {
		name, sub := label.Draw(t, "name")+".test", label.Draw(t, "sub")
		matches := func(pattern, host string) bool {
			return patterns(t, pattern).matchHost(destination(t, "https://"+host).Origin)
		}
		testkit.Equal(t, []bool{
			matches(strings.ToUpper(name)+".", name), matches(name+":443", name+"."), matches("*."+name, sub+"."+name),
		}, []bool{true, true, true})
		testkit.Equal(t, []bool{
			matches(name, sub+"."+name), matches("*."+name, sub+name), matches("*."+name, name+".example"), matches(name+":80", name),
		}, []bool{false, false, false, false})
	})
}

func TestBadPatterns(t *testing.T) {
	for _, text := range []string{"", "*", "a.*.test", "*.10.0.0.1", "https://a.test", "a.test:0", "10.0.0.0/33", "a b"} {
		_, err := ParsePattern(text)
		testkit.Fails(t, err, "not a host pattern")
	}
}

// A pattern that names one host must match the URL of that host.
func FuzzParsePattern(f *testing.F) {
	for _, seed := range []string{"a.test", "*.É.test.:8", "[::1]:80", "10.0.0.0/8", "0x7f.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pattern, err := ParsePattern(text)
		if err != nil || strings.Contains(text, "/") {
			return
		}
		u, err := weburl.Parse("http://" + strings.Replace(strings.TrimSpace(text), "*", "sub", 1))
		if err == nil && !(Patterns{pattern}).matchHost(weburl.OriginOf(u)) {
			t.Errorf("%q does not match %s", text, u)
		}
	})
}
