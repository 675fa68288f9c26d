package output

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/core"
)

// These formatters check for room once, where those of the standard library do
// so for each digit. An index is masked only to spare its bounds check.

const hexDigits = "0123456789abcdef"

// room returns the 64 bytes after the output. The caller then extends Buf.
func (w *Writer) room() *[64]byte {
	if cap(w.Buf)-len(w.Buf) < 64 {
		w.Buf = slices.Grow(w.Buf, 64)
	}
	return (*[64]byte)(w.Buf[len(w.Buf):cap(w.Buf)])
}

// MAC appends a hardware address as hex pairs between colons.
func (w *Writer) MAC(a core.HardwareAddr) {
	if len(a) != 6 {
		w.Buf = a.AppendTo(w.Buf)
		return
	}
	text := w.room()
	for i := range 6 {
		text[3*i], text[3*i+1], text[3*i+2] = hexDigits[a[i]>>4], hexDigits[a[i]&0xf], ':'
	}
	w.Buf = w.Buf[:len(w.Buf)+17]
}

// Addr appends an IP address as C's inet_ntop writes it.
func (w *Writer) Addr(a netip.Addr) {
	var size int
	switch {
	case a.Is4():
		size = putIPv4(w.room(), a.As4())
	case !a.IsValid() || a.Zone() != "":
		w.Buf = a.AppendTo(w.Buf)
	default:
		raw := a.As16()
		size = w.putIPv6(&raw)
	}
	w.Buf = w.Buf[:len(w.Buf)+size]
}

// AppendAddr appends an IP address as C's inet_ntop writes it.
func AppendAddr(b []byte, a netip.Addr) []byte {
	w := Writer{Buf: b}
	w.Addr(a)
	return w.Buf
}

func putIPv4(text *[64]byte, octets [4]byte) (size int) {
	for _, octet := range octets {
		if octet >= 100 {
			text[size&63] = '0' + octet/100
			size++
		}
		if octet >= 10 {
			text[size&63] = '0' + octet/10%10
			size++
		}
		text[size&63], text[(size+1)&63] = '0'+octet%10, '.'
		size += 2
	}
	return size - 1
}

// putIPv6 writes into the room, and returns how much.
func (w *Writer) putIPv6(raw *[16]byte) (size int) {
	var groups [8]uint16
	var zeros uint // a bit for each group that is 0
	for i := range groups {
		groups[i] = uint16(raw[2*i])<<8 | uint16(raw[2*i+1])
		if groups[i] == 0 {
			zeros |= 1 << i
		}
	}
	// The first of the longest runs of two or more is left out. Each round keeps
	// the bits at which a run of one more starts.
	gapStart, gapEnd := len(groups), len(groups)
	for starts, length := zeros&(zeros>>1), 2; starts != 0; starts, length = starts&(starts>>1), length+1 {
		gapStart = bits.TrailingZeros(starts)
		gapEnd = gapStart + length
	}
	if gapStart == 0 && (gapEnd == 6 || gapEnd == 5 && groups[5] == 0xffff) {
		w.Str("::ffff:"[:2+5*(6-gapEnd)])
		return putIPv4(w.room(), [4]byte(raw[12:]))
	}
	text := w.room()
	size = putGroups(text, 0, groups[:gapStart])
	if gapStart == len(groups) {
		return size - 1
	}
	size = max(size, 1)
	text[(size-1)&63], text[size&63] = ':', ':'
	if gapEnd == len(groups) {
		return size + 1
	}
	return putGroups(text, size+1, groups[gapEnd:]) - 1
}

// putGroups writes each in hex with a colon after it, all four digits at once.
func putGroups(text *[64]byte, at int, groups []uint16) int {
	for _, group := range groups {
		n := uint64(group)
		nibbles := n>>12 | n&0xf00 | n&0xf0<<12 | n&0xf<<24
		letters := (nibbles + 0x06060606) >> 4 & 0x01010101 // a 1 in each byte above 9
		digits := nibbles + 0x30303030 + letters*('a'-'0'-10) | ':'<<32
		leadingZeros := bits.LeadingZeros16(group|1) / 4
		binary.LittleEndian.PutUint64(text[at:at+8], digits>>(8*leadingZeros&63))
		at += 5 - leadingZeros
	}
	return at
}

// Uint appends a number in decimal.
func (w *Writer) Uint(n uint64) {
	const eightDigits = 1e8
	if n >= eightDigits {
		w.Buf = strconv.AppendUint(w.Buf, n, 10)
		return
	}
	// The digits gather in one word, the last first.
	digits, size := '0'+n%10, 1
	for rest := uint32(n) / 10; rest > 0; rest /= 10 {
		digits, size = digits<<8|uint64('0'+rest%10), size+1
	}
	binary.LittleEndian.PutUint64(w.room()[:], digits)
	w.Buf = w.Buf[:len(w.Buf)+size]
}

// UintRight appends a number at the right of a column, as %*d does.
func (w *Writer) UintRight(n uint64, width int) {
	const blanks = "                "
	if width < 1 || width > len(blanks) || n >= powersOfTen[width] {
		start := w.Mark()
		w.Uint(n)
		w.PadLeft(start, width)
		return
	}
	text := w.room()
	copy(text[:len(blanks)], blanks)
	text[(width-1)&63] = '0'
	for at := width - 1; n > 0; at, n = at-1, n/10 {
		text[at&63] = '0' + byte(n%10)
	}
	w.Buf = w.Buf[:len(w.Buf)+width]
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16}

// Int appends a number in decimal.
func (w *Writer) Int(n int64) {
	if n < 0 {
		w.Byte('-')
		n = -n
	}
	w.Uint(uint64(n))
}
