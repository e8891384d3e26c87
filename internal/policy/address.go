package policy

import (
	"net/netip"
	"slices"
)

// neverRanges hold no server, and some systems route them to the local host.
var neverRanges = prefixes("0.0.0.0/8", "224.0.0.0/4", "240.0.0.0/4", "::/128", "ff00::/8")

// privateRanges leave out 198.18.0.0/15, from which common VPNs answer every name.
var privateRanges = prefixes(
	"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", // RFC 1918
	"127.0.0.0/8", "::/96", // loopback, and IPv4-compatible addresses
	"169.254.0.0/16", "fe80::/10", // link-local, with most cloud metadata services
	"100.64.0.0/10",         // carrier-grade NAT
	"fc00::/7", "fec0::/10", // unique-local and site-local
	"192.0.0.0/24",     // IETF protocol assignments
	"168.63.129.16/32", // Azure's host agent
	"64:ff9b:1::/48",   // local-use NAT64
	"2001::/32",        // Teredo
)

var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func prefixes(ranges ...string) []netip.Prefix {
	parsed := make([]netip.Prefix, len(ranges))
	for i, text := range ranges {
		parsed[i] = netip.MustParsePrefix(text)
	}
	return parsed
}

// plain strips the zone and the IPv4 mapping, with which no prefix contains an address.
func plain(addr netip.Addr) netip.Addr { return addr.WithZone("").Unmap() }

// effective returns the address that a connection to addr ends at: for NAT64
// and 6to4, the IPv4 address inside it.
func effective(addr netip.Addr) netip.Addr {
	addr = plain(addr)
	bytes := addr.As16()
	switch {
	case nat64.Contains(addr):
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(addr):
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	return addr
}

func within(ranges []netip.Prefix, addr netip.Addr) bool {
	addr = effective(addr)
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
}
