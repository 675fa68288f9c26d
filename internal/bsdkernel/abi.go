package bsdkernel

import (
	"encoding/binary"
	"math/bits"
)

// ABI is how a kernel lays out its structures. Its methods read and write
// numbers at the start of a slice, which must be long enough.
type ABI struct {
	// WordSize is the size of the kernel's long: 4 or 8.
	WordSize int
	// PointerSize is the process's. It is less than WordSize for a 32-bit
	// program on a 64-bit kernel.
	PointerSize int
	BigEndian   bool
}

// Uint16 reads a u_short.
func (a ABI) Uint16(b []byte) uint16 {
	if a.BigEndian {
		return binary.BigEndian.Uint16(b)
	}
	return binary.LittleEndian.Uint16(b)
}

// Uint32 reads a u_int.
func (a ABI) Uint32(b []byte) uint32 {
	if a.BigEndian {
		return binary.BigEndian.Uint32(b)
	}
	return binary.LittleEndian.Uint32(b)
}

// Uint64 reads a uint64_t.
func (a ABI) Uint64(b []byte) uint64 {
	if a.BigEndian {
		return binary.BigEndian.Uint64(b)
	}
	return binary.LittleEndian.Uint64(b)
}

// Uint reads a number of 4 or 8 bytes, such as a word or a pointer.
func (a ABI) Uint(b []byte, size int) uint64 {
	if size == 4 {
		return uint64(a.Uint32(b))
	}
	return a.Uint64(b)
}

// PutUint16 writes a u_short.
func (a ABI) PutUint16(b []byte, n uint16) {
	if a.BigEndian {
		n = bits.ReverseBytes16(n)
	}
	binary.LittleEndian.PutUint16(b, n)
}

// PutUint32 writes a u_int.
func (a ABI) PutUint32(b []byte, n uint32) {
	if a.BigEndian {
		n = bits.ReverseBytes32(n)
	}
	binary.LittleEndian.PutUint32(b, n)
}

// PutUint writes a number of 4 or 8 bytes.
func (a ABI) PutUint(b []byte, size int, n uint64) {
	switch {
	case size == 4:
		a.PutUint32(b, uint32(n))
	case a.BigEndian:
		binary.BigEndian.PutUint64(b, n)
	default:
		binary.LittleEndian.PutUint64(b, n)
	}
}

// RouteHeaderSize is the size of struct rt_msghdr, which ends in 15 words.
func (a ABI) RouteHeaderSize() int { return 32 + 15*a.WordSize }

// Padded is the room that a socket address of that length takes in a message
// whose addresses are aligned to align bytes.
func Padded(length, align int) int {
	return (max(length, 1) + align - 1) &^ (align - 1)
}
