package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// A gate decides which HTTP requests reach the endpoint. Its methods answer
// the requests that they refuse.
type gate struct {
	checkHost, checkOrigin bool
	token                  string
}

// newGate returns the gate for a listener at addr, and warns of what it leaves open.
func (s *Server) newGate(addr net.Addr, allowRemote bool, token string) gate {
	bound, _ := netip.ParseAddrPort(addr.String())
	loopback := bound.Addr().IsLoopback()
	if !loopback {
		s.log.Warn("The address is not loopback: other machines can connect, and any Host header is accepted", "address", addr.String())
	}
	if !loopback && token == "" {
		s.log.Warn("MCP_AUTH_TOKEN is not set: anyone who can connect can send requests through this server")
	}
	return gate{checkHost: loopback && !allowRemote, checkOrigin: !allowRemote, token: token}
}

// admitsOrigin keeps out web pages: a foreign page shows in Origin, and a page
// that has rebound its own name to loopback shows in Host.
func (g gate) admitsOrigin(w http.ResponseWriter, r *http.Request) bool {
	isForeign := func(origin string) bool {
		u, err := weburl.Parse(origin)
		return err != nil || !weburl.IsLocalhost(weburl.OriginOf(u).Host)
	}
	switch {
	case g.checkOrigin && slices.ContainsFunc(r.Header.Values("Origin"), isForeign):
		http.Error(w, "Forbidden: the Origin is not localhost (see --allow-remote)", http.StatusForbidden)
	case g.checkHost && isForeign("http://"+r.Host):
		http.Error(w, "Forbidden: the Host is not localhost (see --allow-remote)", http.StatusForbidden)
	default:
		return true
	}
	return false
}

// authenticates checks the bearer token, and takes it out of the request so that no tool can pass it on.
func (g gate) authenticates(w http.ResponseWriter, r *http.Request) bool {
	if g.token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Hashes have one length, so the comparison hides the token's length too.
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.token))
	if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
		w.Header().Set("WWW-Authenticate", `Bearer realm="fetchmcp"`)
		http.Error(w, "Unauthorized: send the server's token as Authorization: Bearer", http.StatusUnauthorized)
		return false
	}
	maps.DeleteFunc(r.Header, func(_ string, values []string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return slices.Contains(strings.Fields(value), g.token) })
	})
	return true
}
