//go:build unix

package server

import (
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

func hasWaitingConn(listener *net.TCPListener) (waiting bool) {
	raw, err := listener.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(fd uintptr) {
		for {
			ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0) //nolint:gosec // a descriptor is a C int
			waiting = ready > 0
			if !errors.Is(err, unix.EINTR) {
				return
			}
		}
	})
	return waiting && err == nil
}
