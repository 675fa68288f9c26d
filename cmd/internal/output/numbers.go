package output

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"slices"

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
		size = w.putIPv6(a.As16())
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
func (w *Writer) putIPv6(raw [16]byte) (size int) {
	// The first of the longest runs of two or more groups of 0 is left out.
	gapStart, gapLength, run := -1, 1, 0
	for i := range 8 {
		run++
		if raw[2*i]|raw[2*i+1] != 0 {
			run = 0
		}
		if run > gapLength {
			gapStart, gapLength = i+1-run, run
		}
	}
	if gapStart == 0 && (gapLength == 6 || gapLength == 5 && raw[10]&raw[11] == 0xff) {
		w.Str("::ffff:"[:2+5*(6-gapLength)])
		return putIPv4(w.room(), [4]byte(raw[12:]))
	}
	text := w.room()
	for i := 0; i < 8; i++ {
		if i == gapStart {
			if i == 0 {
				text[0], size = ':', 1
			}
			text[size&63] = ':'
			size++
			i += gapLength - 1
			continue
		}
		group := binary.BigEndian.Uint16(raw[2*i&14:])
		for shift := (bits.Len16(group|1) - 1) &^ 3; shift >= 0; shift -= 4 {
			text[size&63] = hexDigits[group>>(shift&15)&0xf]
			size++
		}
		if i < 7 {
			text[size&63] = ':'
			size++
		}
	}
	return size
}

// Uint appends a number in decimal.
func (w *Writer) Uint(n uint64) {
	size := 1
	for rest := n; rest >= 10; rest /= 10 {
		size++
	}
	text := w.room()
	for at := size - 1; at >= 0; at-- {
		text[at&63], n = '0'+byte(n%10), n/10
	}
	w.Buf = w.Buf[:len(w.Buf)+size]
}

// Int appends a number in decimal.
func (w *Writer) Int(n int64) {
	if n < 0 {
		w.Byte('-')
		n = -n
	}
	w.Uint(uint64(n))
}
