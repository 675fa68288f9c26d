package core

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// HardwareAddr is the raw bytes of a link-layer address of any length. It is a
// string so that it is immutable and comparable.
type HardwareAddr string

const maxHardwareAddrLen = 32

// ParseHardwareAddr reads an address in any common spelling and letter case:
// 0:1b:21:3c:4d:5e, 00-1B-21-3C-4D-5E, 001b.213c.4d5e or 001b213c4d5e.
func ParseHardwareAddr(text string) (HardwareAddr, error) {
	var room [2 * maxHardwareAddrLen]byte
	digits, valid := room[:0], true
	if i := strings.IndexAny(text, ":-."); i < 0 {
		digits = append(digits, text...)
	} else {
		for group := range strings.SplitSeq(text, text[i:i+1]) {
			switch {
			case len(group) == 1 && text[i] != '.':
				digits = append(digits, '0')
			case len(group) == 2 && text[i] != '.', len(group) == 4 && text[i] != ':' && i == 4:
			default:
				valid = false
			}
			digits = append(digits, group...)
		}
	}
	size, err := hex.Decode(digits, digits)
	if !valid || err != nil || size == 0 || size > maxHardwareAddrLen {
		return "", fmt.Errorf("invalid hardware address %q", text)
	}
	return HardwareAddr(digits[:size]), nil
}

// AppendTo appends the address as lower-case hex pairs between colons.
func (a HardwareAddr) AppendTo(b []byte) []byte {
	const digits = "0123456789abcdef"
	for i := range len(a) {
		if i > 0 {
			b = append(b, ':')
		}
		b = append(b, digits[a[i]>>4], digits[a[i]&0xf])
	}
	return b
}

func (a HardwareAddr) String() string {
	return string(a.AppendTo(make([]byte, 0, 3*maxHardwareAddrLen)))
}

// MarshalText writes what String returns.
func (a HardwareAddr) MarshalText() ([]byte, error) { return a.AppendTo(nil), nil }

// UnmarshalText reads what ParseHardwareAddr does, or no text as no address.
func (a *HardwareAddr) UnmarshalText(text []byte) (err error) {
	*a = ""
	if len(text) > 0 {
		*a, err = ParseHardwareAddr(string(text))
	}
	return err
}
