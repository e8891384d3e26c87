// Package policy holds the operator's decisions as pure functions: which
// method, host, address and path a request may use, and which credential goes where.
package policy

import (
	"cmp"
	"net/netip"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// Rules limit where requests go. The zero value allows the public internet only.
// Every refusal has type [errclass.Blocked] and names the flag behind it.
type Rules struct {
	// AllowPrivate opens every private address.
	AllowPrivate bool
	// PrivateHosts opens the private destinations that match.
	PrivateHosts Patterns
	// OnlyHosts, unless empty, refuses all that does not match. It opens nothing.
	OnlyHosts Patterns
	// DenyHosts refuses what matches, whatever else is set.
	DenyHosts Patterns
	// ReadOnly refuses every request that does not only read.
	ReadOnly bool
}

// A Destination is where one hop of a request goes.
type Destination struct {
	weburl.Origin
	// Override, if valid, is the address that the caller gave for the host.
	Override netip.Addr
	// Exempt marks an origin that the operator named, which may be private.
	Exempt bool
}

// CheckRuling applies to a request the rules that hold for every API.
func (r *Rules) CheckRuling(ruling Ruling) error {
	if r.ReadOnly && !ruling.Reads() {
		return errclass.Blocked.Errorf("%s is refused: --read-only allows only GET, HEAD and OPTIONS, and what an API counts as a read", ruling.Write)
	}
	for _, origin := range ruling.Elsewhere {
		d := Destination{Origin: origin}
		if err := cmp.Or(r.CheckHost(d), r.CheckUnresolved(d)); err != nil {
			return inDestinationHeader(err)
		}
	}
	return nil
}

// CheckHost decides all that can be decided before a DNS lookup.
func (r *Rules) CheckHost(d Destination) error {
	switch {
	case r.DenyHosts.matchHost(d.Origin):
		return errclass.Blocked.Errorf("destination %s is refused by --deny-host", d.Origin)
	case len(r.OnlyHosts) == 0:
		return nil
	case !r.OnlyHosts.matchHost(d.Origin):
		return errclass.Blocked.Errorf("destination %s is not listed in --only-host", d.Origin)
	case d.Override.IsValid() && !r.OnlyHosts.matchAddr(d.Override, d.Port):
		return errclass.Blocked.Errorf("dns_override address %s is not listed in --only-host", d.Override)
	}
	return nil
}

// CheckAddr decides whether a connection for d may be made to addr.
func (r *Rules) CheckAddr(d Destination, addr netip.Addr) error {
	switch {
	case r.DenyHosts.matchAddr(addr, d.Port):
		return errclass.Blocked.Errorf("destination IP %s is refused by --deny-host", plain(addr))
	case within(neverRanges, addr):
		return errclass.Blocked.Errorf("destination IP %s is multicast, unspecified or reserved, and is always blocked", plain(addr))
	case within(privateRanges, addr) && !r.opensPrivate(d, addr):
		return errclass.Blocked.Errorf("destination IP %s is private/local (blocked by default; "+
			"the operator can open it with --allow-private-host or --allow-private-network)", plain(addr))
	}
	return nil
}

// CheckUnresolved is [Rules.CheckAddr] where no name can be resolved, as behind a
// proxy: only an address or a localhost name can be judged.
func (r *Rules) CheckUnresolved(d Destination) error {
	if addr := cmp.Or(d.Override, d.Addr()); addr.IsValid() {
		return r.CheckAddr(d, addr)
	}
	if weburl.IsLocalhost(d.Host) {
		return r.CheckAddr(d, netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	}
	return nil
}

// CheckInAdvance refuses only what [Rules.CheckAddr] is sure to refuse once d's name has been resolved.
func (r *Rules) CheckInAdvance(d Destination) error {
	isName := !d.Override.IsValid() && !d.Addr().IsValid()
	if isName && r.CheckAddr(d, netip.IPv6Loopback()) == nil { // localhost may mean that
		return nil
	}
	return r.CheckUnresolved(d)
}

func (r *Rules) opensPrivate(d Destination, addr netip.Addr) bool {
	if r.AllowPrivate || r.PrivateHosts.matchAddr(addr, d.Port) {
		return true
	}
	// A name vouches only for the addresses that it really has.
	return !d.Override.IsValid() && (d.Exempt || r.PrivateHosts.matchHost(d.Origin))
}
