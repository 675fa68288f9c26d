//go:build linux

package linux

import (
	"math"
	"net/netip"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// request is a message to the kernel.
type request struct {
	kind, flags uint16
	// body is the fixed header of the message's type, then its attributes.
	body netlink.Builder
}

func (r *request) addBytes(kind uint16, value []byte)   { r.body.Bytes(kind, value) }
func (r *request) addString(kind uint16, value string)  { r.body.String(kind, value) }
func (r *request) addUint32(kind uint16, value uint32)  { r.body.Uint32(kind, value) }
func (r *request) addNonZero(kind uint16, value uint32) { r.body.NonZero(kind, value) }
func (r *request) addAddr(kind uint16, addr netip.Addr) { r.body.Addr(kind, addr) }

func (r *request) appendTo(datagram []byte, seq uint32) []byte {
	return netlink.AppendMessage(datagram, netlink.Message{Type: r.kind, Flags: r.flags | netlink.FlagRequest, Seq: seq, Body: r.body})
}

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
