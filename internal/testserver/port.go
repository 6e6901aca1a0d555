package testserver

import (
	"runtime"
	"syscall"
	"testing"
)

// ReservePort returns a loopback port that no other process is handed until the
// test ends: not while its server starts, nor while that is down.
//
// The port is held by a socket that never listens, so connections are refused as
// usual. Only Linux lets a server bind beside it; elsewhere the port is just free.
func ReservePort(t testing.TB) int {
	t.Helper()
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	syscall.CloseOnExec(fd)
	syscall.ForkLock.RUnlock()
	Must(t, err)
	if runtime.GOOS == "linux" {
		t.Cleanup(func() { _ = syscall.Close(fd) })
	} else {
		defer syscall.Close(fd)
	}
	Must(t, syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	Must(t, syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	addr, err := syscall.Getsockname(fd)
	Must(t, err)
	return addr.(*syscall.SockaddrInet4).Port
}
