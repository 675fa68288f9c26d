package wire

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io/fs"
	"math/bits"
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// encode adds the attributes of the settings, which have been checked, in this
// machine's byte order.
func (t attrTable) encode(b *netlink.Builder, settings core.Settings) {
	for number, fields := range t {
		if fields == nil || fields[0].form == formIgnored {
			continue
		}
		switch attr, first := uint16(number), &fields[0]; {
		case first.form == formNest:
			var inner netlink.Builder
			first.inner.encode(&inner, settings)
			if len(inner) > 0 {
				b.Bytes(attr, inner)
			}
		case first.setting.Repeats:
			first.encodeList(b, attr, settings)
		default:
			if value := encodeShared(fields, settings); value != nil {
				b.Bytes(attr, value)
			}
		}
	}
}

// encodeShared returns the value of one attribute, or nil if it is not to be
// sent. Settings that share it each have their own bits.
func encodeShared(fields []field, settings core.Settings) (shared []byte) {
	for i := range fields {
		s, listed := settings.Lookup(fields[i].setting.Name)
		if !listed {
			continue
		}
		value, err := fields[i].encode(s)
		switch {
		case err != nil: // an address, which the other family's attribute takes
		case shared == nil:
			shared = value
		default:
			for n := range value {
				shared[n] |= value[n]
			}
		}
	}
	return shared
}

func (f *field) encodeList(b *netlink.Builder, attr uint16, settings core.Settings) {
	if !lists(settings, f.setting) {
		return
	}
	if f.prelude != nil {
		f.prelude(b)
	}
	nest := b.Begin(attr)
	for _, s := range settings {
		if s.Name != f.setting.Name {
			continue
		}
		if value, _ := f.encode(s); value != nil {
			b.Bytes(f.item, value)
		}
	}
	b.End(nest)
}

// valueOf encodes a setting by whichever of its fields takes the value: an
// address may have one for each family.
func (t attrTable) valueOf(s core.Setting) (value []byte, err error) {
	for rest := t; len(rest) > 0; rest = rest[1:] {
		if f, _ := rest[:1].find(s.Name); f != nil {
			value, err = f.encode(s)
			if err == nil {
				break
			}
		}
	}
	return value, err
}

// encode returns nil for a switch that is off by its absence, and for the
// empty value that stands for an empty list.
func (f *field) encode(s core.Setting) ([]byte, error) {
	switch {
	case f.form.isNumber():
		return f.encodeNumber(s)
	case s.Number != 0:
		return nil, fmt.Errorf("needs a text, not the number %d: %w", s.Number, fs.ErrInvalid)
	case s.Text == "" && f.setting.Repeats:
		return nil, nil
	}
	value, form := f.encodeText(s.Text)
	if value == nil {
		return nil, fmt.Errorf("%q is not %s: %w", s.Text, form, fs.ErrInvalid)
	}
	return value, nil
}

// encodeText returns nil if the text does not have the form that it describes.
func (f *field) encodeText(text string) (value []byte, form string) {
	switch f.form {
	case formMAC:
		if mac, err := core.ParseHardwareAddr(text); err == nil && len(mac) == 6 {
			value = []byte(mac)
		}
		return value, "a MAC address"
	case formIPv4, formIPv6:
		if addr, err := netip.ParseAddr(text); err == nil && addr.Zone() == "" && addr.Is4() == (f.form == formIPv4) {
			value = addr.AsSlice()
		}
		return value, "an address of a family that the link takes"
	case formHex: // only a MACsec channel is written
		if id, err := hex.DecodeString(text); err == nil && len(id) == 8 {
			value = id
		}
		return value, "16 hex digits"
	case formPair:
		fromText, toText, _ := strings.Cut(text, ":")
		from, fromErr := strconv.ParseUint(fromText, 10, 32)
		to, toErr := strconv.ParseUint(toText, 10, 32)
		if fromErr == nil && toErr == nil {
			value = binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uint32(from)), uint32(to))
		}
		return value, "FROM:TO"
	}
	return nil, "a value that can be written"
}

func (f *field) encodeNumber(s core.Setting) ([]byte, error) {
	n, err := f.number(s)
	if err != nil {
		return nil, err
	}
	byPresence := f.form == formPresence || f.form == formAsked
	width := 8 * f.form.size()
	if f.mask != 0 || byPresence {
		width = max(bits.OnesCount32(f.mask), 1)
	}
	if n>>width != 0 {
		return nil, fmt.Errorf("%d is too large: %w", n, fs.ErrInvalid)
	}
	if f.mask != 0 {
		n <<= bits.TrailingZeros32(f.mask)
	}
	native, network := binary.NativeEndian, binary.BigEndian
	switch f.form {
	case formUint8:
		return []byte{byte(n)}, nil
	case formUint16:
		return native.AppendUint16(nil, uint16(n)), nil
	case formUint32:
		return native.AppendUint32(nil, uint32(n)), nil
	case formUint64:
		return native.AppendUint64(nil, n), nil
	case formBig16, formBig32, formBig64:
		return network.AppendUint64(nil, n)[8-f.form.size():], nil
	case formMasked:
		return native.AppendUint32(native.AppendUint32(nil, uint32(n)), f.mask), nil
	}
	if n == 0 {
		return nil, nil
	}
	return []byte{}, nil
}

func (f *field) number(s core.Setting) (uint64, error) {
	switch {
	case s.Text == "":
		return s.Number, nil
	case s.Number != 0:
		return 0, fmt.Errorf("has both a number and a text: %w", fs.ErrInvalid)
	case f.words == nil:
		return 0, fmt.Errorf("needs a number, not the text %q: %w", s.Text, fs.ErrInvalid)
	}
	for _, w := range f.words {
		if strings.EqualFold(s.Text, w.text) {
			return w.number, nil
		}
	}
	return 0, fmt.Errorf("unknown value %q: %w", s.Text, fs.ErrInvalid)
}
