package netlink

import (
	"encoding/binary"
	"math"
	"net/netip"
)

// Builder is the body of a message to the running kernel: a fixed header that
// the caller appends, and then attributes.
//
// An attribute's length has 16 bits. None can overflow in a body of at most
// MaxBody bytes, so check that once, before sending.
type Builder []byte

// MaxBody is the size up to which a Builder is sure to be well formed.
const MaxBody = math.MaxUint16

// Nested (NLA_F_NESTED) is added to the type of a nest, where the kernel asks for it.
const Nested = 0x8000

// Begin starts an attribute, whose value is all that is added until End.
func (b *Builder) Begin(kind uint16) (start int) {
	start = len(*b)
	*b = binary.NativeEndian.AppendUint16(append(*b, 0, 0), kind)
	return start
}

// End ends the attribute that Begin started.
func (b *Builder) End(start int) {
	binary.NativeEndian.PutUint16((*b)[start:], uint16(len(*b)-start))
	var padding [3]byte
	*b = append(*b, padding[:(start-len(*b))&3]...)
}

// Bytes adds an attribute. With no value it is a flag.
func (b *Builder) Bytes(kind uint16, value []byte) {
	start := b.Begin(kind)
	*b = append(*b, value...)
	b.End(start)
}

// String adds text and a NUL.
func (b *Builder) String(kind uint16, value string) {
	start := b.Begin(kind)
	*b = append(append(*b, value...), 0)
	b.End(start)
}

// Uint8 adds a number.
func (b *Builder) Uint8(kind uint16, value uint8) { b.Bytes(kind, []byte{value}) }

// Uint16 adds a number.
func (b *Builder) Uint16(kind, value uint16) {
	start := b.Begin(kind)
	*b = binary.NativeEndian.AppendUint16(*b, value)
	b.End(start)
}

// Uint32 adds a number.
func (b *Builder) Uint32(kind uint16, value uint32) {
	start := b.Begin(kind)
	*b = binary.NativeEndian.AppendUint32(*b, value)
	b.End(start)
}

// Uint64 adds a number.
func (b *Builder) Uint64(kind uint16, value uint64) {
	start := b.Begin(kind)
	*b = binary.NativeEndian.AppendUint64(*b, value)
	b.End(start)
}

// NonZero adds a 32-bit number, unless it is 0.
func (b *Builder) NonZero(kind uint16, value uint32) {
	if value != 0 {
		b.Uint32(kind, value)
	}
}

// Addr adds an IP address, unless it is the zero value.
func (b *Builder) Addr(kind uint16, addr netip.Addr) {
	if addr.IsValid() {
		raw := addr.As16()
		b.Bytes(kind, raw[16-addr.BitLen()/8:])
	}
}

// AppendMessage appends m in the running kernel's byte order.
func AppendMessage(datagram []byte, m Message) []byte {
	order := binary.NativeEndian
	datagram = order.AppendUint32(datagram, uint32(HeaderLen+len(m.Body)))
	datagram = order.AppendUint16(order.AppendUint16(datagram, m.Type), m.Flags)
	datagram = order.AppendUint32(order.AppendUint32(datagram, m.Seq), 0) // the kernel fills in the port
	var padding [3]byte
	return append(append(datagram, m.Body...), padding[:-len(m.Body)&3]...)
}
