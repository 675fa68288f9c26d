//go:build linux || freebsd

// Package readiness lets one goroutine wait on a socket that another reads.
package readiness

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Socket is a descriptor that never blocks. Close ends a Wait.
type Socket struct {
	file *os.File
	raw  syscall.RawConn
}

// Adopt takes fd over, and closes it on failure.
func Adopt(fd int) (*Socket, error) {
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(os.NewSyscallError("fcntl", err), unix.Close(fd))
	}
	file := os.NewFile(uintptr(fd), "subscription")
	raw, err := file.SyscallConn()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Socket{file, raw}, nil
}

// Wait blocks until a read may give a message or an error.
func (s *Socket) Wait() error {
	return s.raw.Read(func(fd uintptr) bool {
		// A read, even one that peeks, would use up the error of an overflow.
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready != 0
	})
}

// Use calls f with the descriptor, which stays open meanwhile.
func (s *Socket) Use(f func(fd int) error) (err error) {
	if closed := s.raw.Control(func(fd uintptr) { err = f(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// Close closes the descriptor.
func (s *Socket) Close() error { return s.file.Close() }
