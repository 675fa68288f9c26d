// Package wire decodes and encodes the messages of FreeBSD's routing sysctl and
// routing socket. It builds on every system, for any word size and byte order.
// Decoded messages point into the bytes that they came from.
package wire

import (
	"fmt"

	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
)

// Layout reads and writes the messages of one kernel.
type Layout struct{ bsdkernel.ABI }

// ErrMalformed is wrapped by every error of this package.
var ErrMalformed = netlink.ErrMalformed

func malformed(format string, args ...int) error {
	values := []any{ErrMalformed}
	for _, arg := range args {
		values = append(values, arg)
	}
	return fmt.Errorf("%w: "+format, values...)
}

// Type is a message's type.
type Type uint8

// The message types that ifkit uses.
const (
	TypeAdd           Type = 1  // RTM_ADD
	TypeDelete        Type = 2  // RTM_DELETE
	TypeChange        Type = 3  // RTM_CHANGE
	TypeGet           Type = 4  // RTM_GET
	TypeRedirect      Type = 6  // RTM_REDIRECT
	TypeNewAddress    Type = 12 // RTM_NEWADDR
	TypeDeleteAddress Type = 13 // RTM_DELADDR
	TypeInterface     Type = 14 // RTM_IFINFO
	TypeAnnouncement  Type = 17 // RTM_IFANNOUNCE
)

const (
	version    = 5
	prefixSize = 4 // length, version and type
)

// Message is one whole message, as Next returns it.
type Message []byte

// Type returns the message's type.
func (m Message) Type() Type { return Type(m[3]) }

// Next splits the first message from the rest.
func (l Layout) Next(data []byte) (Message, []byte, error) {
	if len(data) < prefixSize {
		return nil, nil, malformed("%d stray bytes", len(data))
	}
	length := int(l.Uint16(data))
	if length < prefixSize || length > len(data) {
		return nil, nil, malformed("its length is %d, and %d bytes remain", length, len(data))
	}
	if data[2] != version {
		return nil, nil, malformed("its version is %d, not %d", int(data[2]), version)
	}
	return Message(data[:length:length]), data[length:], nil
}

func needHeader(m Message, size int) error {
	if len(m) < size {
		return malformed("%d bytes, where the header of type %d takes %d", len(m), int(m.Type()), size)
	}
	return nil
}
