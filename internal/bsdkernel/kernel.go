// Package bsdkernel is the one way from ifkit to a FreeBSD kernel. Its calls
// are as raw as the system calls, so that a recording or a faulty kernel can
// stand behind it on any system.
package bsdkernel

import (
	"context"
	"time"
)

// Kernel is a FreeBSD kernel. It is safe for concurrent use. The kernel's
// refusals are of type [Errno].
type Kernel interface {
	ABI() ABI
	// Sysctl reads a value into the buffer and returns its length. With a nil
	// buffer it returns the length that is needed.
	Sysctl(mib []int32, into []byte) (int, error)
	SysctlByName(name string, into []byte) (int, error)
	// SetSysctl writes a variable.
	SetSysctl(name string, value []byte) error
	Ioctl(call Ioctl) error
	OpenRouteSocket(options RouteSocketOptions) (RouteSocket, error)
	// OpenNetlink opens a socket that hears the groups. A kernel without netlink refuses.
	OpenNetlink(protocol int, groups ...int) (Socket, error)
	Clock() Clock
	Close() error
}

// Clock is one moment, by both of the kernel's clocks, in whole seconds.
type Clock struct{ Uptime, Unix int64 }

// Time returns the moment as wall-clock time.
func (c Clock) Time() time.Time { return time.Unix(c.Unix, 0) }

// Ioctl is a request on a datagram socket. Its structures are laid out for the
// process, not for the kernel: see [ABI.PointerSize].
type Ioctl struct {
	// Family is the socket's. Zero means AFLocal, which every kernel and jail has.
	Family  int
	Request uint32
	// Arg is read and overwritten. Its length is the size that Request encodes.
	Arg []byte
	// Buffer, if not empty, is read and overwritten too. The kernel finds its
	// address at Arg[PointerAt:], which callers leave and get back as zero.
	Buffer    []byte
	PointerAt int
	// If InnerOffset is not 0, Buffer starts with a structure that points at
	// Buffer[InnerOffset:], by a word of the kernel's at Buffer[InnerAt:].
	InnerAt, InnerOffset int
	// Brief says that the kernel answers from memory, and waits for no device.
	Brief bool
}

// The directions of an ioctl's argument.
const (
	In    = 0x80000000
	Out   = 0x40000000
	InOut = In | Out
)

// Request is C's _IOW, _IOR and _IOWR in the group 'i' of interface requests.
func Request(direction uint32, number uint8, size int) uint32 {
	return direction | uint32(size&0x1fff)<<16 | 'i'<<8 | uint32(number)
}

// RouteSocketOptions are the settings of a new routing socket.
type RouteSocketOptions struct {
	// FIB replaces the process's if SetFIB is true. A socket changes, and hears
	// of, the routes of one FIB.
	FIB    uint32
	SetFIB bool
	// BufferSize is the receive buffer to ask for. The kernel may grant less.
	BufferSize int
}

// RouteSocket is a routing socket. It hears the requests of every process, as
// the kernel answered them, and the kernel's own announcements.
type RouteSocket interface {
	Socket
	// PID is what the kernel writes into this socket's requests.
	PID() int32
}

// Socket carries messages to and from the kernel.
type Socket interface {
	// Write sends one request. A routing socket returns the kernel's verdict on it.
	Write(message []byte) error
	// Read returns one datagram. It waits until the context ends, but returns one
	// that is already queued even then. ENOBUFS says that some were lost.
	Read(ctx context.Context, into []byte) (int, error)
	Close() error
}

// The netlink protocols.
const (
	NetlinkRoute   = 0  // NETLINK_ROUTE
	NetlinkGeneric = 16 // NETLINK_GENERIC
)

// The values of kern.osreldate from which a kernel acts differently.
const (
	// Release14 is 14.0-RELEASE, whose kernel and tools use netlink.
	Release14 = 1400097
	// Release14_2 has IFF_PALLMULTI. In 13 that bit is IFF_NOGROUP.
	Release14_2 = 1402000
	Release15   = 1500000
)

// FreeBSD's address families.
const (
	AFLocal = 1
	AFInet  = 2
	AFLink  = 18
	AFInet6 = 28
)

// The operations of the routing sysctl.
const (
	OpRoutes             = 1 // NET_RT_DUMP
	OpFlags              = 2 // NET_RT_FLAGS
	OpInterfaces         = 3 // NET_RT_IFLIST
	OpInterfacesExtended = 5 // NET_RT_IFLISTL
	OpHopGroups          = 7 // NET_RT_NHGRP
)

// RouteMIB returns the MIB of a request to the routing sysctl.
func RouteMIB(family, op, arg int) []int32 {
	const ctlNet, pfRoute = 4, 17
	return []int32{ctlNet, pfRoute, 0, int32(family), int32(op), int32(arg)}
}

// NeighborMIB returns the MIB of a family's neighbour table.
func NeighborMIB(family int) []int32 {
	const linkLayerInfo = 0x400
	return RouteMIB(family, OpFlags, linkLayerInfo)
}

// Ifreq returns a struct ifreq that names an interface. Its value starts at
// NameSize.
func Ifreq(name string) []byte {
	arg := make([]byte, IfreqSize)
	copy(arg[:NameSize-1], name)
	return arg
}

// The sizes of an interface's name, with its NUL, and of struct ifreq.
const (
	NameSize  = 16
	IfreqSize = 32
)

// GetIndex is SIOCGIFINDEX.
const GetIndex = InOut | IfreqSize<<16 | 'i'<<8 | 32
