//go:build linux

package linux

import (
	"encoding/binary"
	"math"
	"net/netip"

	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
)

// request is a message to the kernel.
type request struct {
	kind, flags uint16
	// body is the fixed header of the message's type, then its attributes.
	body []byte
}

func newRequest(kind, flags uint16, header nl.NetlinkRequestData) *request {
	const usualSize = 96
	return &request{kind, flags, append(make([]byte, 0, usualSize), header.Serialize()...)}
}

// add appends an attribute that holds others.
func (r *request) add(attr *nl.RtAttr) { r.body = append(r.body, attr.Serialize()...) }

func (r *request) addBytes(kind uint16, value []byte) {
	r.body = binary.NativeEndian.AppendUint16(r.body, uint16(unix.SizeofRtAttr+len(value)))
	r.body = binary.NativeEndian.AppendUint16(r.body, kind)
	r.body = append(append(r.body, value...), make([]byte, -len(value)&3)...)
}

func (r *request) addString(kind uint16, value string) { r.addBytes(kind, nl.ZeroTerminated(value)) }

func (r *request) addUint32(kind uint16, value uint32) {
	var raw [4]byte
	binary.NativeEndian.PutUint32(raw[:], value)
	r.addBytes(kind, raw[:])
}

// addNonZero leaves out a number that is 0.
func (r *request) addNonZero(kind uint16, value uint32) {
	if value != 0 {
		r.addUint32(kind, value)
	}
}

// addAddr leaves out the zero address.
func (r *request) addAddr(kind uint16, addr netip.Addr) {
	if addr.IsValid() {
		raw := addr.As16()
		r.addBytes(kind, raw[16-addr.BitLen()/8:])
	}
}

func (r *request) appendTo(datagram []byte, seq uint32) []byte {
	datagram = binary.NativeEndian.AppendUint32(datagram, uint32(unix.SizeofNlMsghdr+len(r.body)))
	datagram = binary.NativeEndian.AppendUint16(datagram, r.kind)
	datagram = binary.NativeEndian.AppendUint16(datagram, r.flags|unix.NLM_F_REQUEST)
	datagram = binary.NativeEndian.AppendUint32(datagram, seq)
	datagram = binary.NativeEndian.AppendUint32(datagram, 0)
	return append(datagram, r.body...)
}

// rawHeader is a fixed header that package nl has no type for.
type rawHeader []byte

func (h rawHeader) Len() int          { return len(h) }
func (h rawHeader) Serialize() []byte { return h }

func kernelFamily(f core.Family) uint8 {
	switch f {
	case core.IPv4:
		return unix.AF_INET
	case core.IPv6:
		return unix.AF_INET6
	}
	return unix.AF_UNSPEC
}

// isIndex reports whether a link could have the index. The kernel would take
// another as no filter, or as a smaller index.
func isIndex(index int) bool { return index > 0 && index <= math.MaxInt32 }
