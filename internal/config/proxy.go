package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// Proxies are what --proxy gives. The zero value is none.
type Proxies struct {
	// For, unless nil, returns the proxy for a URL, or nil if its host is reached directly.
	For  func(*url.URL) *url.URL
	URLs []*url.URL

	isFromEnv bool
	// variables are those that were read, and set.
	variables []string
}

func (c *Config) setProxy(value string) error {
	if strings.EqualFold(value, "env") {
		c.Proxies.isFromEnv = true
		return nil
	}
	proxy, err := parseProxy(value)
	if err != nil {
		return fmt.Errorf("%w, or env for HTTPS_PROXY and its kin", err)
	}
	c.Proxies = Proxies{For: func(*url.URL) *url.URL { return proxy }, URLs: []*url.URL{proxy}}
	return nil
}

func parseProxy(value string) (*url.URL, error) {
	proxy, err := url.Parse(value)
	if err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme) {
		return nil, errors.New("the value must be a URL such as http://host:3128 or socks5://host:1080")
	}
	if proxy.Port() != "" {
		_, err = weburl.ParsePort(proxy.Port())
	}
	return proxy, err
}

// readEnv checks each proxy itself, since httpproxy would go directly past one that is misspelled.
func (p *Proxies) readEnv(env Env) error {
	var usual httpproxy.Config
	var httpsErr, httpErr error
	usual.HTTPSProxy, httpsErr = p.readProxy(env, "HTTPS_PROXY")
	usual.HTTPProxy, httpErr = p.readProxy(env, "HTTP_PROXY")
	_, usual.NoProxy = p.lookUp(env, "NO_PROXY")
	choose := usual.ProxyFunc()
	p.For = func(u *url.URL) *url.URL {
		proxy, _ := choose(u) // it fails only under CGI
		return proxy
	}
	return errors.Join(httpsErr, httpErr)
}

func (p *Proxies) readProxy(env Env, variable string) (string, error) {
	spelling, value := p.lookUp(env, variable)
	if value == "" {
		return "", nil
	}
	if !IsURL(value) {
		value = "http://" + value
	}
	proxy, err := parseProxy(value)
	if err != nil {
		return "", fmt.Errorf("--proxy env: %s: %w", spelling, err)
	}
	p.URLs = append(p.URLs, proxy)
	return value, nil
}

// lookUp tries a variable in upper case, and then in lower case.
func (p *Proxies) lookUp(env Env, variable string) (spelling, value string) {
	for _, spelling := range []string{variable, strings.ToLower(variable)} {
		if value := env.trimmed(spelling); value != "" {
			p.variables = append(p.variables, spelling)
			return spelling, value
		}
	}
	return "", ""
}
