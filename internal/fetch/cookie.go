package fetch

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/lazy"
	"github.com/fetchmcp/fetchmcp/internal/policy"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/session"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// cookieOwners names the credentials whose cookies may go with s: those of its
// API, if it has one, and those of its origin. The narrowest is first.
func (c *call) cookieOwners(s *step) []string {
	if c.isSteered(s) {
		return nil
	}
	origin := weburl.OriginOf(s.url).String()
	if s.api == nil {
		return []string{origin}
	}
	return []string{s.api.Name, origin}
}

// earner returns the owner of the cookies that the answer to s sets, or "" if s carries no credential.
func (c *call) earner(s *step) string {
	owners := c.cookieOwners(s)
	switch {
	case owners == nil:
		return ""
	case c.req.HoldsSecret && weburl.OriginOf(s.url) == weburl.OriginOf(c.req.URL):
		return cmp.Or(s.api, c.addressed).Name // a login may end on any page of its site
	case s.hasGrant() || s.key.certificate != nil:
		return owners[0]
	}
	for _, cookie := range c.jar.For(s.url, owners...) {
		if cookie.Owner != "" {
			return cookie.Owner
		}
	}
	return ""
}

// receiveCookies takes in the cookies that the answer to s sets. Those that a
// credential earned are credentials: it masks them in header, and learns them.
func (c *call) receiveCookies(s *step, header http.Header) {
	lines := header["Set-Cookie"]
	if len(lines) == 0 && !c.req.HoldsSecret {
		return
	}
	owner := c.earner(s)
	var received []session.Cookie
	if c.req.HoldsSecret && len(c.hops) == 1 { // a site need not change its session's cookie at login
		received = c.jar.For(s.url, owner)
	}
	for i, line := range lines {
		if cookie, ok := session.ParseCookie(s.url, line); ok {
			received = append(received, cookie)
		}
		if owner != "" {
			lines[i] = maskCookie(line)
		}
	}
	for i := range received {
		received[i].Owner = owner
		c.jar.Keep(received[i])
	}
	c.received = append(c.received, received...)
	if owner != "" {
		c.learnCookies(received)
	}
}

// maskCookie masks the value in a Set-Cookie line, however short it is.
func maskCookie(line string) string {
	pair, _, _ := strings.Cut(line, ";")
	start := strings.IndexByte(pair, '=') + 1
	if start == len(pair) {
		return line
	}
	return line[:start] + redact.Mask + line[len(pair):]
}

// learnCookies has other calls mask them too. This call keeps them itself, so that no flood of others can push them out.
func (c *call) learnCookies(cookies []session.Cookie) {
	var secrets []string
	for _, cookie := range cookies {
		secrets = append(secrets, secretsOf(cookie)...)
	}
	c.client.secrets.LearnCookies(secrets...)
	c.earned = append(c.earned, secrets...)
}

var (
	sessionName = lazy.Regexp(`(?i)sess|sid|auth|login|remember|ticket`)
	// preference matches a value such as en-GB, accepted, Europe/Lisbon or 1700000000.
	preference = lazy.Regexp(`^(\d+|([A-Z]?[a-z]+|[A-Z]+)([/_ ,.-]([A-Z]?[a-z]+|[A-Z]+))*)$`)
)

// maxPreference is the length past which any value is taken for a secret.
const maxPreference = 15

// secretsOf returns the texts to mask for a cookie that is a credential. A value
// that ordinary text could hold is masked only after its name, and one like
// lang=en, which links hold too, not at all.
func secretsOf(cookie session.Cookie) []string {
	value := strings.Trim(cookie.Value, `"`)
	isNamedSecret := sessionName.MatchString(cookie.Name) || policy.NamesASecret(cookie.Name)
	isShort := len(value) < redact.MinLength
	isPreference := !isNamedSecret && len(value) <= maxPreference && preference.MatchString(value)
	switch {
	case value == "" || cookie.IsExpired():
		return nil
	case !isShort && !isPreference:
		decoded, _ := url.PathUnescape(value) // if it fails, the empty text is no secret
		return []string{value, decoded}
	case !isShort || isNamedSecret || cookie.HTTPOnly:
		return []string{cookie.Name + "=" + cookie.Value}
	}
	return nil
}

// sendCookies adds the jar's cookies for s to those that the caller put in header. Of two
// with one name the later is sent: the jar's if this call set it, and otherwise the caller's.
func (c *call) sendCookies(s *step, header http.Header) {
	owners := c.cookieOwners(s)
	for _, cookie := range c.received {
		if cookie.IsFor(s.url) {
			deleteCookie(header, cookie.Name)
		}
	}
	pairs := cookiePairs(header)
	own := len(pairs)
	for _, cookie := range c.jar.For(s.url, owners...) {
		isWithheld := c.isSteered(s) && c.holdsSecret(cookie.Value)
		if !isWithheld && !slices.ContainsFunc(pairs[:own], isCookie(cookie.Name)) {
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
	}
	if len(pairs) > own {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

func cookiePairs(header http.Header) []string {
	var pairs []string
	for pair := range strings.SplitSeq(strings.Join(header["Cookie"], ";"), ";") {
		if pair = strings.TrimSpace(pair); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func isCookie(name string) func(pair string) bool {
	return func(pair string) bool { return strings.HasPrefix(pair, name+"=") }
}

func addCookie(header http.Header, name, value string) {
	header.Set("Cookie", strings.Join(append(cookiePairs(header), name+"="+value), "; "))
}

func deleteCookie(header http.Header, name string) {
	if pairs := slices.DeleteFunc(cookiePairs(header), isCookie(name)); len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	} else {
		header.Del("Cookie")
	}
}
