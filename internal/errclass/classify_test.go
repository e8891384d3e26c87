package errclass

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestClassify(t *testing.T) {
	socket := func(errno syscall.Errno) error {
		return &net.OpError{Op: "dial", Err: os.NewSyscallError("connect", errno)}
	}
	for _, c := range []struct {
		err   error
		phase Phase
		want  string
	}{
		{socket(syscall.ENETUNREACH), Connecting, "CONNECT_ERROR: Network is unreachable (no route to destination network)"},
		{socket(syscall.EHOSTUNREACH), Connecting, "CONNECT_ERROR: No route to host (destination host unreachable)"},
		{socket(syscall.EPIPE), Writing, "CONNECT_ERROR: Broken pipe"},
		{socket(10061), Connecting, "CONNECT_ERROR: Connection refused"},
		{socket(10054), Handshaking, "CONNECT_ERROR: Connection reset by peer"},
		{&net.DNSError{Name: "a.test", Err: "no such host"}, Resolving, `DNS_ERROR: Could not resolve host "a.test"`},
		{context.DeadlineExceeded, Resolving, "TIMEOUT: Timed out while resolving"},
		{context.DeadlineExceeded, Connecting, "TIMEOUT: Connection timed out while establishing TCP/TLS"},
		{context.DeadlineExceeded, Writing, "TIMEOUT: Timed out while sending the request"},
		{context.Canceled, Reading, "ERROR: The call was cancelled"},
		{io.EOF, Handshaking, "TLS_ERROR: TLS handshake failed: the server closed"},
		{io.ErrUnexpectedEOF, Reading, "PROTOCOL_ERROR: The server closed"},
		{errors.New("odd"), Connecting, "CONNECT_ERROR: Connection failed: odd"},
		{Blocked.Errorf("no"), Reading, "DESTINATION_BLOCKED: no"},
	} {
		testkit.Has(t, Classify(c.err, c.phase).Error(), c.want)
	}
}
