//go:build linux

package linux

import (
	"os"

	"golang.org/x/sys/unix"
)

// Socket is the backend's seam: all that it does to a kernel.
type Socket interface {
	Send(datagram []byte) error
	// Receive returns the size of the next datagram, which may exceed the
	// buffer's, and the port that sent it. The kernel's port is 0.
	Receive(buf []byte) (size int, sender uint32, err error)
	// Readable reports whether Receive may have something to return at once.
	Readable() bool
	Close() error
}

// netlinkSocket blocks, as rtnetlink answers inside the system call and a
// poller would only add to start-up time.
type netlinkSocket int

// openNetlink returns a descriptor in the calling thread's namespace.
func openNetlink() (int, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return -1, os.NewSyscallError("socket", err)
	}
	// An older kernel refuses these, and then filters and explains less.
	for _, option := range [...]int{unix.NETLINK_GET_STRICT_CHK, unix.NETLINK_EXT_ACK, unix.NETLINK_CAP_ACK} {
		_ = unix.SetsockoptInt(fd, unix.SOL_NETLINK, option, 1)
	}
	return fd, nil
}

func (s netlinkSocket) Send(datagram []byte) error {
	_, err := unix.Write(int(s), datagram) // an unconnected socket writes to the kernel
	return err
}

func (s netlinkSocket) Receive(buf []byte) (int, uint32, error) {
	size, from, err := unix.Recvfrom(int(s), buf, unix.MSG_TRUNC)
	if sender, ok := from.(*unix.SockaddrNetlink); ok {
		return size, sender.Pid, err
	}
	return size, 0, err
}

func (s netlinkSocket) Readable() bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLIN}}, 0)
	return ready != 0 || err != nil
}

func (s netlinkSocket) Close() error { return unix.Close(int(s)) }

// OpenOn returns a backend that makes its requests on the sockets of dial, and
// so hears of no changes.
func OpenOn[S Socket](dial func() (S, error)) *Backend {
	return &Backend{dial: func() (Socket, error) { return dial() }}
}
