// Package wire decodes and encodes the messages of FreeBSD's routing sysctl and
// routing socket. It builds on every system, for any word size and byte order.
// Decoded messages point into the bytes that they came from.
package wire

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Layout reads and writes the messages of one kernel.
type Layout struct{ bsdkernel.ABI }

// ErrMalformed is wrapped by every error of this package.
var ErrMalformed = errors.New("malformed kernel message")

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
	TypeAdd           Type = 1
	TypeDelete        Type = 2
	TypeChange        Type = 3
	TypeGet           Type = 4
	TypeRedirect      Type = 6
	TypeNewAddress    Type = 12
	TypeDeleteAddress Type = 13
	TypeInterface     Type = 14
	TypeAnnouncement  Type = 17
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

// Strings makes many short strings with few allocations. Its zero value is
// ready to use.
type Strings struct{ block strings.Builder }

// Copy returns the bytes as a string.
func (s *Strings) Copy(b []byte) string {
	if s.block.Cap()-s.block.Len() < len(b) {
		const smallest, largest = 64, 4096
		size := min(max(2*s.block.Cap(), smallest), largest)
		s.block.Reset()
		s.block.Grow(max(size, len(b)))
	}
	start := s.block.Len()
	s.block.Write(b)
	return s.block.String()[start:]
}
