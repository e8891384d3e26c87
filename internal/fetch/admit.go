package fetch

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// admit begins a hop for s, and applies the rules that need no address.
func (c *call) admit(s *step) error {
	if err := c.beginHop(s); err != nil {
		return err
	}
	virtual, err := c.virtualURL(s)
	if err != nil {
		return err
	}
	if c.forAccount != nil {
		s.api = c.forAccount
		s.ruling, _ = policy.Rulebook{}.Check(s.asRuled(c.req)) // it only tells a read from a write
	} else if err := c.checkRequest(s, virtual); err != nil {
		return err
	}
	if len(c.hops) == 1 {
		c.addressed = s.api
		if c.req.HoldsSecret && (s.api == nil || c.isSteered(s)) {
			return errclass.Blocked.Errorf("an API's secret is sent only under its base URL, and never with dns_override, a Host header or unverified TLS")
		}
	}
	origin := weburl.OriginOf(s.url)
	// An API opens its own site, and not the others that a Host header could pick on its server.
	isOpened := s.api != nil && c.forAccount == nil && weburl.OriginOf(virtual) == origin
	s.key = connKey{
		Destination: policy.Destination{
			Origin: origin, Override: c.req.DNSOverride[origin.Host], Exempt: isOpened || slices.Contains(c.req.Exempt, origin),
		},
		skipVerify: c.req.SkipVerify,
	}
	if account := s.account(); account != nil && !c.isSteered(s) {
		s.key.certificate = account.Certificate
	}
	return c.checkDestination(s, virtual)
}

// virtualURL returns the URL that s asks for, which a Host header changes. That
// must not reach a site that the rules refuse, on a server that carries one that they allow.
func (c *call) virtualURL(s *step) (*url.URL, error) {
	host := s.header.Get("Host")
	if host == "" {
		return s.url, nil
	}
	if s.url.Scheme == "http" && c.client.config.ProxyFor(s.url) != nil {
		return nil, errclass.Blocked.Errorf("a Host header cannot be used on an http URL with --proxy, because the proxy would route by it")
	}
	named, err := weburl.Parse(s.url.Scheme + "://" + host)
	if err != nil {
		return nil, errclass.InvalidParameter.Errorf("headers: Host is not usable: %v", err)
	}
	virtual := *s.url
	virtual.Host = net.JoinHostPort(named.Hostname(), strconv.Itoa(int(weburl.OriginOf(s.url).Port)))
	return &virtual, nil
}

// checkRequest applies the rules on what a request does, and finds the API that s certainly lies under.
func (c *call) checkRequest(s *step, virtual *url.URL) error {
	for _, api := range c.client.apis.byName {
		if api.BaseURL != nil {
			continue
		}
		if err := c.await("the document of the API "+api.Name, api.awaitDescription); err != nil {
			return err
		}
	}
	req := s.asRuled(c.req)
	var err error
	s.ruling, err = c.rule(req)
	if s.ruling.API != nil {
		c.entry.API = s.ruling.API.Name
	}
	if err == nil && virtual != s.url {
		var other policy.Ruling
		req.URL = virtual
		other, err = c.rule(req)
		s.ruling.Write = cmp.Or(s.ruling.Write, other.Write)
		if other.Asker != nil {
			s.ruling.Asker, s.ruling.Effects = other.Asker, other.Effects
		}
	}
	if err != nil || s.ruling.API == nil {
		return err
	}
	if api := c.client.apis.byName[s.ruling.API.Name]; s.ruling.IsCertain {
		s.api = api
	} else if api.Account != nil {
		c.note(fmt.Sprintf("The credential of the API %s was withheld: as this path is spelled, it may lie outside %s.", api.Name, s.ruling.API.BaseURL))
	}
	return nil
}

// rule applies the operator's rules to req, and then the caller's own.
func (c *call) rule(req policy.Request) (policy.Ruling, error) {
	ruling, err := c.client.rule(req)
	if err == nil && c.req.OnlyReads && !ruling.Reads() {
		err = errclass.Blocked.Errorf("%s is refused: this tool only reads", ruling.Write)
	}
	return ruling, err
}

func (c *Client) rule(req policy.Request) (policy.Ruling, error) {
	ruling, err := c.apis.rules().Check(req)
	return ruling, cmp.Or(c.config.Rules.CheckRuling(ruling), err)
}

func (c *call) checkDestination(s *step, virtual *url.URL) error {
	rules, d := &c.client.config.Rules, s.key.Destination
	if err := cmp.Or(rules.CheckHost(d), rules.CheckHost(policy.Destination{Origin: weburl.OriginOf(virtual)})); err != nil {
		return err
	}
	if c.client.config.ProxyFor(s.url) == nil {
		return nil
	}
	if len(c.req.DNSOverride) > 0 {
		return errclass.Blocked.Errorf("dns_override cannot be used with --proxy, because the proxy resolves names")
	}
	return rules.CheckUnresolved(d)
}
