//go:build linux

package linux

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/internal/tuning"
)

// Socket is the backend's seam: all that it does to a kernel.
type Socket interface {
	Send(datagram []byte) error
	// Receive returns the size of the next datagram, which may exceed the
	// buffer's, and the port that sent it. The kernel's port is 0. It does not
	// wait, but gives EAGAIN.
	Receive(buf []byte) (size int, sender uint32, err error)
	// Readable reports whether a datagram or an error waits.
	Readable() bool
	Close() error
}

// sizedSocket is a Socket that knows how many bytes of replies the kernel keeps
// for it. Any other is taken to have Linux's default.
type sizedSocket interface{ Room() int }

// netlinkSocket needs no poller, as rtnetlink answers inside the system call.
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
	// An unconnected socket writes to the kernel.
	if tuning.OwnsProcess() { // see Receive
		_, _, errno := unix.RawSyscall(unix.SYS_WRITE, uintptr(s), uintptr(unsafe.Pointer(unsafe.SliceData(datagram))), uintptr(len(datagram)))
		return errorOf(errno)
	}
	_, err := unix.Write(int(s), datagram)
	return err
}

func (s netlinkSocket) Receive(buf []byte) (int, uint32, error) {
	const flags = unix.MSG_TRUNC | unix.MSG_DONTWAIT
	// The kernel builds the next page of a dump during this call. Go's runtime
	// would take so long a call for a blocked one, and wake other threads each
	// time, so it is not told. That would hold up a foreign program's goroutines.
	if tuning.OwnsProcess() {
		var from unix.RawSockaddrNetlink
		fromSize := uint32(unix.SizeofSockaddrNetlink)
		size, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(s), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)),
			flags, uintptr(unsafe.Pointer(&from)), uintptr(unsafe.Pointer(&fromSize)))
		if errno != unix.ENOSYS { // 32-bit x86 has only socketcall before Linux 4.3
			return int(size), from.Pid, errorOf(errno)
		}
	}
	size, from, err := unix.Recvfrom(int(s), buf, flags)
	if sender, ok := from.(*unix.SockaddrNetlink); ok {
		return size, sender.Pid, err
	}
	return size, 0, err
}

func errorOf(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

func (s netlinkSocket) Readable() bool {
	// The call never waits, so the runtime need not know of it.
	query, timeout := unix.PollFd{Fd: int32(s), Events: unix.POLLIN}, unix.Timespec{}
	ready, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&query)), 1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	if errno != 0 && errno != unix.EINTR { // a sandbox may forbid it
		_, _, err := unix.Recvfrom(int(s), nil, unix.MSG_PEEK|unix.MSG_DONTWAIT)
		return err != unix.EAGAIN
	}
	return ready != 0
}

func (s netlinkSocket) Room() int {
	room, _ := unix.GetsockoptInt(int(s), unix.SOL_SOCKET, unix.SO_RCVBUF) // 0 means one request at a time
	return room
}

func (s netlinkSocket) Close() error { return unix.Close(int(s)) }

// OpenOn returns a backend that makes its requests on the sockets of dial, and
// so hears of no changes.
func OpenOn[S Socket](dial func() (S, error)) *Backend {
	return &Backend{dial: func() (Socket, error) { return dial() }, closing: make(chan struct{})}
}
