package errclass

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"
)

// A Phase is the step that a request had reached.
type Phase int32

// The phases of one exchange, in order.
const (
	Resolving Phase = iota
	Connecting
	Handshaking
	Writing
	Reading
)

var timeoutMessages = [...]string{
	Resolving:   "Timed out while resolving the host name",
	Connecting:  "Connection timed out while establishing TCP/TLS",
	Handshaking: "Connection timed out while establishing TCP/TLS",
	Writing:     "Timed out while sending the request",
	Reading:     "Timed out while reading the response",
}

// socketFailures pairs each POSIX error with its Winsock code, which the
// syscall constants do not match on Windows.
var socketFailures = []struct {
	posix, winsock syscall.Errno
	message        string
}{
	{syscall.ECONNREFUSED, 10061, "Connection refused (no service listening or port closed)"},
	{syscall.ECONNRESET, 10054, "Connection reset by peer (TCP RST during connect or request)"},
	{syscall.ECONNABORTED, 10053, "Connection aborted before the exchange was complete"},
	{syscall.ENETUNREACH, 10051, "Network is unreachable (no route to destination network)"},
	{syscall.EHOSTUNREACH, 10065, "No route to host (destination host unreachable)"},
	{syscall.EPIPE, 10058, "Broken pipe (the peer closed the connection during the request)"},
}

// IsDeclined reports whether an HTTP/2 server refused a stream or was closing
// its connection. net/http exports no type for either.
func IsDeclined(err error) bool {
	return strings.Contains(err.Error(), "REFUSED_STREAM") || strings.Contains(err.Error(), "GOAWAY")
}

// NeedsHTTP1 reports whether an HTTP/2 server asked for HTTP/1.1 instead.
func NeedsHTTP1(err error) bool { return strings.Contains(err.Error(), "HTTP_1_1_REQUIRED") }

// Classify describes err, which happened in the given phase. An error that is
// already classified is returned as it is.
func Classify(err error, phase Phase) *Error {
	if classified, ok := errors.AsType[*Error](err); ok {
		return classified
	}
	if errors.Is(err, context.Canceled) {
		return Other.Errorf("The call was cancelled")
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return DNS.Errorf("Could not resolve host %q: %s", dns.Name, dns.Err)
	}
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return Timeout.Errorf("%s", timeoutMessages[phase])
	}
	for _, failure := range socketFailures {
		if errors.Is(err, failure.posix) || errors.Is(err, failure.winsock) {
			return Connect.Errorf("%s", failure.message)
		}
	}
	switch {
	case phase == Handshaking || isAlert(err):
		return handshakeFailure(err)
	case phase < Handshaking:
		return Connect.Errorf("Connection failed: %v", err)
	case NeedsHTTP1(err):
		return Protocol.Errorf("The server requires HTTP/1.1, and did not act on the request; send it again, and it will go that way")
	case IsDeclined(err):
		return Protocol.Errorf("The server turned the request away, or closed the connection under it: %v", err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Protocol.Errorf("The server closed the connection before its response was complete")
	}
	return Protocol.Errorf("The server's response is not valid HTTP: %v", err)
}
