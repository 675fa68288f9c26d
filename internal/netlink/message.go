// Package netlink is netlink's framing, which every family and both kernels
// share: messages, and the attributes in them. It builds on every system, so
// its constants are its own. What the attributes mean is a backend's business.
package netlink

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrMalformed is matched by every error that decoding returns.
var ErrMalformed = errors.New("malformed kernel message")

// Malformed returns an error that matches ErrMalformed.
func Malformed(what string) error { return fmt.Errorf("%w: %s", ErrMalformed, what) }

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

// The message types of every family.
const (
	TypeNoop  = 1 // NLMSG_NOOP
	TypeError = 2 // NLMSG_ERROR
	TypeDone  = 3 // NLMSG_DONE
)

// Message flags. From 0x100 up their meaning depends on the message's type.
const (
	FlagRequest     = 0x1  // NLM_F_REQUEST
	FlagMulti       = 0x2  // NLM_F_MULTI
	FlagAck         = 0x4  // NLM_F_ACK
	FlagEcho        = 0x8  // NLM_F_ECHO
	FlagInterrupted = 0x10 // NLM_F_DUMP_INTR

	FlagDump = 0x300 // NLM_F_DUMP

	FlagReplace   = 0x100 // NLM_F_REPLACE
	FlagExclusive = 0x200 // NLM_F_EXCL
	FlagCreate    = 0x400 // NLM_F_CREATE
	FlagAppend    = 0x800 // NLM_F_APPEND

	FlagCapped   = 0x100 // NLM_F_CAPPED
	FlagAckAttrs = 0x200 // NLM_F_ACK_TLVS
)

// HeaderLen is the size of a message's header.
const HeaderLen = 16

// Message is one netlink message. Body points into the bytes it was cut from.
type Message struct {
	Type, Flags uint16
	Seq         uint32
	Body        []byte
}

// Align rounds a length up to where the next message or attribute starts.
func Align(n int) int { return (n + 3) &^ 3 }

// Cut splits the first message off a datagram.
func (o Order) Cut(datagram []byte) (m Message, rest []byte, err error) {
	length := o.Length(datagram)
	if length == 0 {
		return m, nil, Malformed("length does not fit the datagram")
	}
	m = Message{o.Uint16(datagram[4:]), o.Uint16(datagram[6:]), o.Uint32(datagram[8:]), datagram[HeaderLen:length]}
	return m, datagram[min(Align(length), len(datagram)):], nil
}

// Length returns that of the first message, or 0 if it is not whole.
func (o Order) Length(datagram []byte) int {
	if len(datagram) < HeaderLen {
		return 0
	}
	length := uint(o.Uint32(datagram))
	if length < HeaderLen || length > uint(len(datagram)) {
		return 0
	}
	return int(length)
}

// Status reads a TypeError or TypeDone message: an error number, 0 for success,
// and the kernel's explanation if it gave one.
func (o Order) Status(m Message) (errno uint32, reason string, err error) {
	if len(m.Body) < 4 {
		return 0, "", Malformed("short status")
	}
	if code := int32(o.Uint32(m.Body)); code < 0 {
		errno = uint32(-code)
	}
	if m.Flags&FlagAckAttrs == 0 {
		return errno, "", nil
	}
	rest := m.Body[4:]
	if m.Type == TypeError { // the request, or its header, is echoed first
		if m.Flags&FlagCapped != 0 && len(rest) >= HeaderLen {
			rest = rest[HeaderLen:]
		} else {
			_, rest, err = o.Cut(rest)
		}
		if err != nil {
			return 0, "", err
		}
	}
	const attrReason = 1 // NLMSGERR_ATTR_MSG
	attrs := o.Attrs(rest)
	for attrs.Next() {
		if attrs.Type == attrReason {
			reason = attrs.String()
		}
	}
	return errno, reason, attrs.Err
}
