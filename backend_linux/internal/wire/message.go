// Package wire turns rtnetlink bytes into the model. It builds on every
// system, so its constants are its own. What it returns never points into the
// bytes, which are reused.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrMalformed is matched by every error that decoding returns.
var ErrMalformed = errors.New("malformed kernel message")

func malformed(what string) error { return fmt.Errorf("%w: %s", ErrMalformed, what) }

// Order is a kernel's byte order. Unlike binary.ByteOrder its methods inline.
// Nothing in rtnetlink depends on the word size.
type Order bool

// The byte orders.
const (
	LittleEndian Order = false
	BigEndian    Order = true
)

// NativeOrder is the running kernel's.
func NativeOrder() Order { return binary.NativeEndian.Uint16([]byte{0, 1}) == 1 }

// Uint16 reads the number at the start of b.
func (o Order) Uint16(b []byte) uint16 {
	if o == BigEndian {
		return binary.BigEndian.Uint16(b)
	}
	return binary.LittleEndian.Uint16(b)
}

// Uint32 reads the number at the start of b.
func (o Order) Uint32(b []byte) uint32 {
	if o == BigEndian {
		return binary.BigEndian.Uint32(b)
	}
	return binary.LittleEndian.Uint32(b)
}

// Uint64 reads the number at the start of b.
func (o Order) Uint64(b []byte) uint64 {
	if o == BigEndian {
		return binary.BigEndian.Uint64(b)
	}
	return binary.LittleEndian.Uint64(b)
}

// Message types.
const (
	TypeNoop        = 1
	TypeError       = 2
	TypeDone        = 3
	TypeNewLink     = 16
	TypeNewAddress  = 20
	TypeNewRoute    = 24
	TypeNewNeighbor = 28
)

// Message flags.
const (
	FlagInterrupted = 0x10
	flagCapped      = 0x100
	flagAckAttrs    = 0x200
)

// HeaderLen is the size of a message's header.
const HeaderLen = 16

// Message is one netlink message. Body points into the bytes it was cut from.
type Message struct {
	Type, Flags uint16
	Seq         uint32
	Body        []byte
}

func align(n int) int { return (n + 3) &^ 3 }

// Cut splits the first message off a datagram.
func (o Order) Cut(datagram []byte) (m Message, rest []byte, err error) {
	if len(datagram) < HeaderLen {
		return m, nil, malformed("short header")
	}
	length := o.Uint32(datagram)
	if length < HeaderLen || uint64(length) > uint64(len(datagram)) {
		return m, nil, malformed("length does not fit the datagram")
	}
	m = Message{o.Uint16(datagram[4:]), o.Uint16(datagram[6:]), o.Uint32(datagram[8:]), datagram[HeaderLen:length]}
	return m, datagram[min(align(int(length)), len(datagram)):], nil
}

// Status reads a TypeError or TypeDone message: an error number, 0 for success,
// and the kernel's explanation if it gave one.
func (o Order) Status(m Message) (errno uint32, reason string, err error) {
	if len(m.Body) < 4 {
		return 0, "", malformed("short status")
	}
	if code := int32(o.Uint32(m.Body)); code < 0 {
		errno = uint32(-code)
	}
	if m.Flags&flagAckAttrs == 0 {
		return errno, "", nil
	}
	rest := m.Body[4:]
	if m.Type == TypeError { // the request, or its header, is echoed first
		if m.Flags&flagCapped != 0 && len(rest) >= HeaderLen {
			rest = rest[HeaderLen:]
		} else if _, rest, err = o.Cut(rest); err != nil {
			return 0, "", err
		}
	}
	const attrReason = 1
	attrs := o.Attrs(rest)
	for attrs.Next() {
		if attrs.Type == attrReason {
			reason = attrs.String()
		}
	}
	return errno, reason, attrs.Err
}
