package wire

import (
	"bytes"
	"net/netip"
	"runtime"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// Inquiry asks one interface after another for what no dump holds. An interface
// that refuses a request lacks that detail, so its methods return no error.
type Inquiry struct {
	Layout
	Ioctl func(bsdkernel.Ioctl) error
	// Release is kern.osreldate.
	Release int
	// ZoneName names the link that an address is scoped to.
	ZoneName func(index int) string

	// Err is the first failure that was not the kernel's refusal.
	Err error
	// Refusal is the kernel's answer to the last request, or 0.
	Refusal bsdkernel.Errno
	// Doubtful is set by an answer that an interface on its way out would give.
	Doubtful bool
	// Omitted names what the interface has and the model cannot hold.
	Omitted string

	name        string
	arg, buffer []byte
	text        blocks.Strings
}

// The numbers of the requests, each in the group 'i'.
const (
	getCapabilities      = 31  // SIOCGIFCAP
	getDescription       = 42  // SIOCGIFDESCR
	getMedia             = 56  // SIOCGIFMEDIA
	getVLAN              = 58  // SIOCGETVLAN
	getStatus            = 59  // SIOCGIFSTATUS
	getI2C               = 61  // SIOCGI2C
	getPermanentAddr     = 62  // SIOCGHWADDR
	getTunnelLocal       = 71  // SIOCGIFPSRCADDR
	getTunnelRemote      = 72  // SIOCGIFPDSTADDR
	getAddressFlags      = 73  // SIOCGIFAFLAG_IN6
	getLifetimes         = 81  // SIOCGIFALIFETIME_IN6
	getDefaultLink       = 86  // SIOCGDEFIFACE_IN6
	getFIB               = 92  // SIOCGIFFIB
	getTunnelFIB         = 94  // SIOCGTUNFIB
	getGREKey            = 107 // GREGKEY
	getND6               = 108 // SIOCGIFINFO_IN6
	getGREOptions        = 109 // GREGOPTS
	getGREPort           = 111 // GREGPORT
	getDriverData        = 123 // SIOCGDRVSPEC
	getGroups            = 136 // SIOCGIFGROUP
	getGroupMembers      = 138 // SIOCGIFGMEMB
	getExtendedMedia     = 139 // SIOCGIFXMEDIA
	getLaggPort          = 140 // SIOCGLAGGPORT
	getLagg              = 143 // SIOCGLAGG
	getLaggHash          = 145 // SIOCGLAGGFLAGS
	getGIFOptions        = 150 // GIFGOPTS
	getPCP               = 152 // SIOCGLANPCP
	getLaggOptions       = 152 // SIOCGLAGGOPTS; the size of the argument tells the two apart
	getDownReason        = 154 // SIOCGIFDOWNREASON
	getNamedCapabilities = 156 // SIOCGIFCAPNV
	getIPsecRequest      = 160 // IPSECGREQID
	getCARP              = 246 // SIOCGVH
	getPFSync            = 248 // SIOCGETPFSYNC
	getPFSyncList        = 250 // SIOCGETPFSYNCNV
)

const (
	// valueAt is where every argument goes on after the interface's name.
	valueAt   = bsdkernel.NameSize
	ifreq     = bsdkernel.IfreqSize
	ifreq6    = 288
	maxBuffer = 8 << 20
)

// Begin turns to the interface with that name.
func (q *Inquiry) Begin(name string) { q.name, q.Doubtful, q.Omitted = name, false, "" }

// Omit adds to Omitted.
func (q *Inquiry) Omit(what string) {
	if q.Omitted != "" {
		q.Omitted += ", "
	}
	q.Omitted += what
}

// Unreadable reports a detail that this sort of interface must have.
func (q *Inquiry) Unreadable(what string) {
	q.Doubtful = true
	q.Omit(what)
}

func zeroed(b []byte, size int) []byte {
	b = slices.Grow(b[:0], size)[:size]
	clear(b)
	return b
}

// request prepares an ioctl. Its memory serves until the next one.
func (q *Inquiry) request(number uint8, size int) bsdkernel.Ioctl {
	q.arg = zeroed(q.arg, size)
	copy(q.arg[:valueAt-1], q.name)
	return bsdkernel.Ioctl{Request: bsdkernel.Request(bsdkernel.InOut, number, size), Arg: q.arg, Brief: isBrief(number)}
}

// isBrief knows frequent requests that never wait for a device.
func isBrief(number uint8) bool {
	switch number {
	case getCapabilities, getDescription, getVLAN, getPCP, getFIB, getGroups, getND6, getAddressFlags, getLifetimes:
		return true
	}
	return false
}

// requestInto is request, for an argument that points to a buffer.
func (q *Inquiry) requestInto(number uint8, size, pointerAt, bufferSize int) bsdkernel.Ioctl {
	call := q.request(number, size)
	q.buffer = zeroed(q.buffer, bufferSize)
	call.Buffer, call.PointerAt = q.buffer, pointerAt
	return call
}

func (q *Inquiry) send(call bsdkernel.Ioctl) bool {
	q.Refusal = 0
	if q.Err != nil {
		return false
	}
	err := q.Ioctl(call)
	if refusal, refused := err.(bsdkernel.Errno); refused && !isFault(refusal) {
		q.Refusal, q.Doubtful = refusal, q.Doubtful || refusal == bsdkernel.ENXIO
	} else {
		q.Err = err
	}
	return err == nil
}

// isFault knows the errors that say nothing about the interface.
func isFault(errno bsdkernel.Errno) bool {
	switch errno {
	case bsdkernel.EINTR, bsdkernel.EBADF, bsdkernel.ENOMEM, bsdkernel.EFAULT, bsdkernel.ENFILE, bsdkernel.EMFILE, bsdkernel.ENOBUFS:
		return true
	}
	return false
}

// value returns what follows the name in the argument, or nil.
func (q *Inquiry) value(number uint8, size int) []byte {
	call := q.request(number, size)
	if !q.send(call) {
		return nil
	}
	return call.Arg[valueAt:]
}

// data returns what the pointer of a struct ifreq leads to, or nil.
func (q *Inquiry) data(number uint8, size int) []byte {
	return q.filled(q.requestInto(number, ifreq, valueAt, size))
}

// filled sends a request and returns its buffer, or nil.
func (q *Inquiry) filled(call bsdkernel.Ioctl) []byte {
	if !q.send(call) {
		return nil
	}
	return call.Buffer
}

// driverRequest prepares a struct ifdrv, which carries a driver's own command.
func (q *Inquiry) driverRequest(command uint64, size, bufferSize int) bsdkernel.Ioctl {
	p := q.PointerSize
	call := q.requestInto(getDriverData, valueAt+3*p, valueAt+2*p, bufferSize)
	q.PutUint(call.Arg[valueAt:], p, command)
	q.PutUint(call.Arg[valueAt+p:], p, uint64(size))
	return call
}

func (q *Inquiry) driverData(command uint64, size int) []byte {
	return q.filled(q.driverRequest(command, size, size))
}

// TimeSize is the size of the kernel's time_t, which is short only on i386.
func (l Layout) TimeSize() int {
	if runtime.GOARCH == "arm" {
		return 8
	}
	return l.WordSize
}

func (q *Inquiry) cString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return q.text.Copy(b)
}

// ipText spells the IP address in a field that holds a socket address of any
// family. It is empty if there is none.
func (q *Inquiry) ipText(field []byte) string {
	addr, zone, _ := q.IP(field) // an address that does not fit is none
	switch {
	case !addr.IsValid():
		return ""
	case zone != 0:
		addr = addr.WithZone(q.ZoneName(zone))
	}
	return addr.String()
}

func ip4Text(b []byte) string { return netip.AddrFrom4([4]byte(b)).String() }

func macText(b []byte) string { return core.HardwareAddr(b[:6]).String() }

func number[T uint8 | uint16 | uint32 | uint64](d *setting.Definition, n T) core.Setting {
	return core.Setting{Name: d.Name, Number: uint64(n)}
}

func text(d *setting.Definition, value string) core.Setting {
	return core.Setting{Name: d.Name, Text: value}
}
