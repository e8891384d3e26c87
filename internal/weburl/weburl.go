// Package weburl reads URLs as people and servers write them, and gives each
// one a single spelling, so that the guard checks what is later sent.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// Parse reads an absolute http or https URL. It escapes what may not stand in
// a URL, keeps the escapes that are there, and removes dot segments. Errors
// never quote the URL, which may hold a secret.
func Parse(raw string) (*url.URL, error) { return Resolve(&url.URL{}, raw) }

// Resolve is [Parse] for a reference that may be relative to base.
func Resolve(base *url.URL, raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	if strings.ContainsFunc(raw, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, errors.New("it holds a control character; percent-encode it")
	}
	reference, err := url.Parse(escapeReference(raw))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	u := base.ResolveReference(reference)
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("it must start with http:// or https://")
	}
	if u.Host, err = normalAuthority(u); err != nil {
		return nil, err
	}
	if u.Path == "" {
		u.Path = "/"
	}
	return u, nil
}

func normalAuthority(u *url.URL) (string, error) {
	host, err := normalHost(u.Hostname())
	if err != nil {
		return "", err
	}
	port := defaultPort(u.Scheme)
	if u.Port() != "" {
		if port, err = ParsePort(u.Port()); err != nil {
			return "", err
		}
	}
	return Origin{u.Scheme, host, port}.authority(), nil
}

// ParsePort reads a TCP port from 1 to 65535.
func ParsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("port %q is not a number from 1 to 65535", text)
	}
	return uint16(port), nil
}

func defaultPort(scheme string) uint16 {
	if scheme == "https" {
		return 443
	}
	return 80
}

// An Origin is a scheme, host and port. Equal origins compare equal.
type Origin struct {
	Scheme string
	// Host is spelled as [Host] returns it.
	Host string
	Port uint16
}

// OriginOf returns the origin of a URL that came from [Parse] or [Resolve].
func OriginOf(u *url.URL) Origin {
	port, err := ParsePort(u.Port())
	if err != nil {
		port = defaultPort(u.Scheme)
	}
	return Origin{u.Scheme, strings.TrimSuffix(u.Hostname(), "."), port}
}

// Addr returns the host as an address, or the zero value if it is a name.
func (o Origin) Addr() netip.Addr {
	addr, _ := netip.ParseAddr(o.Host)
	return addr
}

func (o Origin) String() string { return o.Scheme + "://" + o.authority() }

func (o Origin) authority() string {
	authority := o.Host
	if strings.Contains(authority, ":") {
		authority = "[" + authority + "]"
	}
	if o.Port != defaultPort(o.Scheme) {
		authority += ":" + strconv.Itoa(int(o.Port))
	}
	return authority
}

// ForLog returns u without the parts that may hold a secret: user and query.
func ForLog(u *url.URL) string { return OriginOf(u).String() + u.EscapedPath() }
