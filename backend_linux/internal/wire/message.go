// Package wire turns rtnetlink bytes into the model. It builds on every
// system, so its constants are its own. What it returns never points into the
// bytes, which are reused.
package wire

import "github.com/ifkit/ifkit/internal/netlink"

// ErrMalformed is matched by every error that decoding returns.
var ErrMalformed = netlink.ErrMalformed

func malformed(what string) error { return netlink.Malformed(what) }

func align(n int) int { return netlink.Align(n) }

// Message is one netlink message.
type Message = netlink.Message

// Message types.
const (
	TypeNoop        = netlink.TypeNoop
	TypeError       = netlink.TypeError
	TypeDone        = netlink.TypeDone
	TypeNewLink     = 16 // RTM_NEWLINK
	TypeNewAddress  = 20 // RTM_NEWADDR
	TypeNewRoute    = 24 // RTM_NEWROUTE
	TypeNewNeighbor = 28 // RTM_NEWNEIGH
)

// The framing's own constants.
const (
	HeaderLen       = netlink.HeaderLen
	FlagInterrupted = netlink.FlagInterrupted
	flagCapped      = netlink.FlagCapped
	flagAckAttrs    = netlink.FlagAckAttrs
)

// Order is a netlink.Order whose walker knows Linux's address families.
type Order netlink.Order

// The byte orders.
const (
	LittleEndian = Order(netlink.LittleEndian)
	BigEndian    = Order(netlink.BigEndian)
)

// NativeOrder is the running kernel's.
func NativeOrder() Order { return Order(netlink.NativeOrder()) }

// Uint16 reads the number at the start of b.
func (o Order) Uint16(b []byte) uint16 { return netlink.Order(o).Uint16(b) }

// Uint32 reads the number at the start of b.
func (o Order) Uint32(b []byte) uint32 { return netlink.Order(o).Uint32(b) }

// Uint64 reads the number at the start of b.
func (o Order) Uint64(b []byte) uint64 { return netlink.Order(o).Uint64(b) }

// Cut splits the first message off a datagram.
func (o Order) Cut(datagram []byte) (m Message, rest []byte, err error) {
	return netlink.Order(o).Cut(datagram)
}

// Status reads a TypeError or TypeDone message.
func (o Order) Status(m Message) (errno uint32, reason string, err error) {
	return netlink.Order(o).Status(m)
}
