package bsdkernel

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

type liveSocket struct {
	file *os.File
	conn syscall.RawConn
	pid  int32
}

func (*live) OpenRouteSocket(options RouteSocketOptions) (RouteSocket, error) {
	return openSocket(unix.AF_ROUTE, 0, func(fd int) error { return configure(fd, options) })
}

func (*live) OpenNetlink(protocol int, groups ...int) (Socket, error) {
	const (
		afNetlink     = 38  // AF_NETLINK
		level         = 270 // SOL_NETLINK
		addMembership = 1   // NETLINK_ADD_MEMBERSHIP
	)
	return openSocket(afNetlink, protocol, func(fd int) error {
		for _, group := range groups {
			if err := unix.SetsockoptInt(fd, level, addMembership, group); err != nil {
				return err
			}
		}
		return configure(fd, RouteSocketOptions{BufferSize: 1 << 20})
	})
}

func openSocket(family, protocol int, setUp func(fd int) error) (RouteSocket, error) {
	fd, err := unix.Socket(family, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, protocol)
	if err != nil {
		return nil, asErrno(err)
	}
	file := os.NewFile(uintptr(fd), "kernel socket")
	conn, err := file.SyscallConn()
	if err == nil {
		err = setUp(fd)
	}
	if err != nil {
		return nil, errors.Join(asErrno(err), file.Close())
	}
	return &liveSocket{file, conn, int32(os.Getpid())}, nil
}

func configure(fd int, options RouteSocketOptions) error {
	// A kernel without SO_RERROR drops messages silently.
	if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, reportOverflow, 1); err != nil && err != unix.ENOPROTOOPT {
		return err
	}
	// The kernel refuses a size past kern.ipc.maxsockbuf, and does not clamp it.
	for size := options.BufferSize; size > defaultBufferSize; size /= 2 {
		if unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, size) == nil {
			break
		}
	}
	if options.SetFIB {
		return unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SETFIB, int(options.FIB))
	}
	return nil
}

const (
	reportOverflow    = 0x20000 // SO_RERROR
	defaultBufferSize = 8 << 10
)

func (s *liveSocket) PID() int32   { return s.pid }
func (s *liveSocket) Close() error { return s.file.Close() }

func (s *liveSocket) Write(message []byte) error {
	var refusal error
	if err := s.conn.Control(func(fd uintptr) { _, refusal = unix.Write(int(fd), message) }); err != nil {
		return err
	}
	return asErrno(refusal)
}

func (s *liveSocket) Read(ctx context.Context, into []byte) (int, error) {
	var n int
	var readErr error
	read := func(fd uintptr) bool {
		n, readErr = unix.Read(int(fd), into)
		return readErr != unix.EAGAIN
	}
	done := false
	err := s.conn.Control(func(fd uintptr) { done = read(fd) })
	if err == nil && !done {
		err = s.await(ctx, read)
	}
	if err != nil {
		return 0, err
	}
	return max(n, 0), asErrno(readErr)
}

func (s *liveSocket) await(ctx context.Context, read func(fd uintptr) bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.file.SetReadDeadline(time.Time{}); err != nil {
		return err
	}
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = s.file.SetReadDeadline(time.Unix(1, 0)) // fails only once closed, which wakes the reader too
		close(woken)
	})
	err := s.conn.Read(read)
	if !stop() {
		<-woken // or its deadline could end the next read
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return ctx.Err()
	}
	return err
}
