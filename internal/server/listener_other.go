//go:build !unix

package server

import "net"

// hasWaitingConn has no way to ask here, so the listener closes at once.
func hasWaitingConn(*net.TCPListener) bool { return false }
