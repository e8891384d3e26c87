package config

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var proxyEnv = []string{"--proxy", "env"}

func TestTheUsualVariablesChooseTheProxy(t *testing.T) {
	env := []string{"HTTPS_PROXY=socks5://secure.test:1080", "https_proxy=http://unused.test", "http_proxy=plain.test:3128", "NO_PROXY=.corp.test, 10.0.0.0/8"}
	c := mustLoad(t, proxyEnv, env...)
	for location, want := range map[string]string{
		"https://a.test": "socks5://secure.test:1080", "http://a.test": "http://plain.test:3128",
		"https://git.corp.test": "<nil>", "http://10.1.2.3": "<nil>", "http://localhost": "<nil>",
	} {
		u, err := url.Parse(location)
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint(c.Proxies.For(u)), want)
	}
	testkit.Equal(t, launchOf(t, proxyEnv, env...).Variables, []string{"HTTPS_PROXY", "NO_PROXY", "http_proxy"})
	testkit.That(t, mustLoad(t, nil, env...).Proxies.For == nil, "the variables count only with --proxy env")
}

func TestAProxyVariableIsNeverPassedOverInSilence(t *testing.T) {
	_, err := load(t, proxyEnv, "https_proxy=ftp://me:hunter2@proxy.test")
	testkit.Fails(t, err, "https_proxy", "must be a URL")
	testkit.Lacks(t, err.Error(), "hunter2")
	testkit.Has(t, mustLoad(t, proxyEnv).Warnings[0], "every request goes directly")
}
