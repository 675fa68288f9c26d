// Package fakelinux is a generated Linux host that answers rtnetlink requests,
// for tests and benchmarks that need no privileges and hosts of any size. It
// shares no code with the decoder that it tests.
package fakelinux

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"strconv"
)

// Builder makes the bodies of messages as a kernel of one byte order would.
type Builder struct{ Order binary.AppendByteOrder }

// U16 is a number's bytes.
func (b Builder) U16(n uint16) []byte { return b.Order.AppendUint16(nil, n) }

// U32 is some numbers' bytes.
func (b Builder) U32(numbers ...uint32) []byte {
	var raw []byte
	for _, n := range numbers {
		raw = b.Order.AppendUint32(raw, n)
	}
	return raw
}

// Attr is an attribute that holds the parts.
func (b Builder) Attr(kind uint16, parts ...[]byte) []byte {
	value := slices.Concat(parts...)
	return slices.Concat(b.U16(uint16(4+len(value))), b.U16(kind), value, make([]byte, -len(value)&3))
}

// Text is an attribute that holds a string.
func (b Builder) Text(kind uint16, text string) []byte { return b.Attr(kind, []byte(text), []byte{0}) }

// Message is a body with its header. Its sequence number is 0.
func (b Builder) Message(kind, flags uint16, body []byte) []byte {
	return slices.Concat(b.U32(uint32(16+len(body))), b.U16(kind), b.U16(flags), b.U32(0, 0), body)
}

// LinkName is the name of the link with that index.
func LinkName(index int) string { return "v" + strconv.Itoa(index) }

func mac(kind byte, n int) []byte { return []byte{2, kind, 0, byte(n >> 16), byte(n >> 8), byte(n)} }

func (b Builder) linkStart(index int) []byte {
	const ethernet, flags = 1, 0x11043
	return slices.Concat([]byte{0, 0}, b.U16(ethernet), b.U32(uint32(index), flags, 0), b.Text(3, LinkName(index)))
}

// Link is a veth that is up, paired with the link whose index is beside its
// own. It has a real one's size, and as many attributes that nothing reads. The
// extra ones come first, and so count in place of its own.
func (b Builder) Link(index int, withStats bool, extra ...[]byte) []byte {
	body := slices.Concat(b.linkStart(index), slices.Concat(extra...),
		b.Attr(13, b.U32(1000)), b.Attr(16, []byte{6}), b.Attr(17, []byte{0}), b.Attr(4, b.U32(1500)), b.Attr(27, b.U32(0)),
		b.Attr(35, b.U32(2)), b.Text(6, "noqueue"), b.Attr(1, mac(0, index)), b.Attr(2, slices.Repeat([]byte{0xff}, 6)),
		b.Attr(43, b.Attr(2, []byte{0})), b.Attr(18, b.Text(1, "veth")), b.Attr(5, b.U32(uint32((index-1)^1+1))),
		slices.Repeat(b.Attr(1000, b.U32(0)), 24), b.Attr(1001, make([]byte, 600)))
	if withStats {
		var counters []byte
		for n := range uint64(25) {
			counters = b.Order.AppendUint64(counters, n+1)
		}
		body = append(body, b.Attr(23, counters)...)
	}
	return body
}

// Functions is the count and the list of a card's virtual functions, of which
// every other one is configured. As in Linux, a long list's length wraps.
func (b Builder) Functions(count int) []byte {
	var list []byte
	for n := range uint32(count) {
		const untold = 1<<32 - 1
		on, padding := n%2, make([]byte, 26)
		tag := slices.Concat(b.U32(n, 100*on, 3*on), [][]byte{{0x81, 0}, {0x88, 0xa8}}[on], []byte{0, 0})
		var counters []byte
		for _, kind := range []uint16{0, 1, 2, 3, 4, 5, 7, 8} {
			counters = append(counters, b.Attr(kind, b.Order.AppendUint64(nil, 1000*uint64(kind)+uint64(n)))...)
		}
		info := slices.Concat(
			b.Attr(1, b.U32(n), mac(2, int(n)), padding), b.Attr(13, slices.Repeat([]byte{0xff}, 6), padding), b.Attr(2, tag[:12]),
			b.Attr(6, b.U32(n, 10*on, 500*on)), b.Attr(3, b.U32(n, 500*on)), b.Attr(4, b.U32(n, on)), b.Attr(5, b.U32(n, n%3)),
			b.Attr(7, b.U32(n, untold+2*on)), b.Attr(9, b.U32(n, 1-on)), b.Attr(12, b.Attr(1, tag)), b.Attr(8, counters))
		if on == 1 {
			guid := b.Order.AppendUint64(b.U32(n, 0), 0x1122334455667700+uint64(n))
			info = slices.Concat(info, b.Attr(10, guid), b.Attr(11, guid))
		}
		list = append(list, b.Attr(1, info)...)
	}
	return slices.Concat(b.Attr(21, b.U32(uint32(count))), b.Attr(22, list))
}

// Addr is a host's address on the link with that index.
func Addr(index int, ipv6 bool, host byte) netip.Addr {
	if ipv6 {
		return netip.AddrFrom16([16]byte{0x20, 1, 0xd, 0xb8, 0, byte(index >> 16), byte(index >> 8), byte(index), 15: host})
	}
	return netip.AddrFrom4([4]byte{10 + byte(index>>16), byte(index >> 8), byte(index), host})
}

// Address is the host's own on a link.
func (b Builder) Address(index int, ipv6 bool) []byte {
	const permanent, forever = 0x80, 1<<32 - 1
	addr := Addr(index, ipv6, 1).AsSlice()
	rest := slices.Concat(b.U32(uint32(index)), b.Attr(1, addr), b.Attr(8, b.U32(permanent)), b.Attr(6, b.U32(forever, forever, 7, 8)))
	if ipv6 {
		return slices.Concat([]byte{10, 64, permanent, 0}, rest)
	}
	return slices.Concat([]byte{2, 24, permanent, 0}, rest, b.Attr(2, addr), b.Text(3, LinkName(index)))
}

// Neighbor is a stale ARP entry on a link.
func (b Builder) Neighbor(index int) []byte {
	const stale = 4
	return slices.Concat([]byte{2, 0, 0, 0}, b.U32(uint32(index)), b.U16(stale), []byte{0, 1},
		b.Attr(1, Addr(index, false, 2).AsSlice()), b.Attr(2, mac(1, index)), b.Attr(4, b.U32(3)), b.Attr(3, b.U32(100, 200, 300, 4)))
}

// Route is the nth of the main table, through a gateway on a link.
func (b Builder) Route(n, index int) []byte {
	const main, bgp, unicast = 254, 186, 1
	return slices.Concat([]byte{2, 24, 0, 0, main, bgp, 0, unicast}, b.U32(0), b.Attr(15, b.U32(main)),
		b.Attr(1, []byte{100 + byte(n>>16), byte(n >> 8), byte(n), 0}), b.Attr(6, b.U32(20)),
		b.Attr(5, Addr(index, false, 2).AsSlice()), b.Attr(4, b.U32(uint32(index))))
}
