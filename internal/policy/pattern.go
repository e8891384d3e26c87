package policy

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A Pattern matches destinations by name or by address.
type Pattern struct {
	name   string       // an exact name, or a suffix with its leading dot
	prefix netip.Prefix // valid when the pattern is an address or a range
	port   uint16       // zero matches every port
}

// ParsePattern reads a name, *.suffix or an address, each with an optional
// port, or a CIDR range. Case, a trailing dot and IDN spelling do not matter.
func ParsePattern(text string) (Pattern, error) {
	pattern, err := parsePattern(strings.TrimSpace(text))
	if err != nil {
		return Pattern{}, fmt.Errorf("%q is not a host pattern (%w); write a name, *.suffix or an address, with an optional port, or a CIDR range", text, err)
	}
	return pattern, nil
}

func parsePattern(text string) (Pattern, error) {
	if strings.Contains(text, "/") {
		return parseRange(text)
	}
	var pattern Pattern
	if host, port, err := net.SplitHostPort(text); err == nil {
		if pattern.port, err = weburl.ParsePort(port); err != nil {
			return Pattern{}, err
		}
		text = host
	}
	text, wildcard := strings.CutPrefix(text, "*.")
	host, err := weburl.Host(text)
	if err != nil {
		return Pattern{}, err
	}
	addr, err := netip.ParseAddr(host)
	switch isAddr := err == nil; {
	case isAddr && wildcard:
		return Pattern{}, errors.New("an address takes no wildcard")
	case isAddr:
		pattern.prefix = netip.PrefixFrom(plain(addr), plain(addr).BitLen())
	case wildcard:
		pattern.name = "." + host
	default:
		pattern.name = host
	}
	return pattern, nil
}

func parseRange(text string) (Pattern, error) {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return Pattern{}, errors.New("a slash belongs only in a range such as 10.0.0.0/8")
	}
	const mappingBits = 96
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappingBits {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappingBits)
	}
	return Pattern{prefix: prefix.Masked()}, nil
}

// Patterns match a destination when any one of them does.
type Patterns []Pattern

// matchHost matches an origin's host as it is written, be it a name or an address.
func (ps Patterns) matchHost(origin weburl.Origin) bool {
	if addr := origin.Addr(); addr.IsValid() {
		return ps.matchAddr(addr, origin.Port)
	}
	return slices.ContainsFunc(ps, func(p Pattern) bool { return p.coversPort(origin.Port) && p.coversName(origin.Host) })
}

func (ps Patterns) matchAddr(addr netip.Addr, port uint16) bool {
	return slices.ContainsFunc(ps, func(p Pattern) bool {
		return p.coversPort(port) && (p.prefix.Contains(plain(addr)) || p.prefix.Contains(effective(addr)))
	})
}

func (p Pattern) coversPort(port uint16) bool { return p.port == 0 || p.port == port }

func (p Pattern) coversName(name string) bool {
	if strings.HasPrefix(p.name, ".") {
		return strings.HasSuffix(name, p.name)
	}
	return name == p.name
}
