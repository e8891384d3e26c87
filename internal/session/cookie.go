package session

import (
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// maxLifetime is the longest that browsers keep a cookie, in seconds.
const maxLifetime = 400 * 24 * 60 * 60

// A Cookie is what a Set-Cookie line says, by RFC 6265.
type Cookie struct {
	Name, Value string
	// Owner is empty unless a credential earned the cookie. It then names where that credential goes.
	Owner    string
	HTTPOnly bool

	// domain is empty if the server named one that it may not set cookies for.
	domain, path       string
	isHostOnly, secure bool
	// expires is zero if the cookie lasts as long as its jar.
	expires time.Time
}

// ParseCookie reads a Set-Cookie line of a response from u. It keeps the name
// and the value as they are, as browsers do: net/http drops a value that holds JSON.
func ParseCookie(u *url.URL, line string) (_ Cookie, ok bool) {
	pair, rest, _ := strings.Cut(line, ";")
	name, value, hasValue := strings.Cut(pair, "=")
	c := Cookie{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), path: defaultPath(u)}
	var domain string
	var hasMaxAge bool
	for attribute := range strings.SplitSeq(rest, ";") {
		key, value, _ := strings.Cut(attribute, "=")
		value = strings.Trim(value, " \t\"")
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "domain":
			domain = strings.TrimPrefix(value, ".")
		case "path":
			if strings.HasPrefix(value, "/") {
				c.path = value
			}
		case "secure":
			c.secure = true
		case "httponly":
			c.HTTPOnly = true
		case "max-age":
			if seconds, err := strconv.ParseInt(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
				c.expires, hasMaxAge = time.Now().Add(time.Duration(min(seconds, maxLifetime))*time.Second), true
			}
		case "expires":
			if date, ok := parseDate(value); ok && !hasMaxAge {
				c.expires = date
			}
		}
	}
	c.domain, c.isHostOnly = scope(weburl.OriginOf(u).Host, domain)
	return c, hasValue && c.Name != ""
}

func defaultPath(u *url.URL) string {
	if last := strings.LastIndexByte(u.Path, '/'); last > 0 {
		return u.Path[:last]
	}
	return "/"
}

// scope returns the domain for which host may set a cookie that names one, or "".
func scope(host, named string) (domain string, isHostOnly bool) {
	if named == "" {
		return host, true
	}
	domain, err := weburl.Host(named)
	if err != nil {
		return "", false
	}
	_, err = netip.ParseAddr(host)
	suffix, _ := publicsuffix.PublicSuffix(domain)
	hasNoSubdomains := err == nil || suffix == domain
	switch {
	case domain == host:
		return host, hasNoSubdomains
	case !hasNoSubdomains && strings.HasSuffix(host, "."+domain):
		return domain, false
	}
	return "", false
}

// IsExpired reports whether c has ended, or was set only to delete another.
func (c Cookie) IsExpired() bool { return !c.expires.IsZero() && !c.expires.After(time.Now()) }

// IsFor reports whether u has c's domain and path, and is as secure as c demands.
func (c Cookie) IsFor(u *url.URL) bool {
	host := weburl.OriginOf(u).Host
	if c.secure && u.Scheme != "https" && !weburl.IsLocalhost(host) {
		return false
	}
	isUnderDomain := c.domain != "" && !c.isHostOnly && strings.HasSuffix(host, "."+c.domain)
	isUnderPath := c.coversPath(u.Path) || c.coversPath(u.EscapedPath())
	return (host == c.domain || isUnderDomain) && isUnderPath
}

func (c Cookie) coversPath(path string) bool {
	return path == c.path || strings.HasPrefix(path, strings.TrimSuffix(c.path, "/")+"/")
}

func (c Cookie) hasPlaceOf(other Cookie) bool {
	return c.Name == other.Name && c.domain == other.domain && c.path == other.path
}
