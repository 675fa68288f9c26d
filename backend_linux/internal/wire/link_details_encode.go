package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// Attr is an attribute to send.
type Attr struct {
	Type  uint16
	Value []byte
}

// EncodeKindSettings turns the settings of a new link into attributes, in this
// machine's byte order. It refuses a setting that it would drop or cut.
func EncodeKindSettings(kind string, settings core.Settings) ([]Attr, error) {
	var attrs []Attr
	for i, setting := range settings {
		attr, err := encodeSetting(kindFields(kind), setting)
		if _, repeated := settings[:i].Lookup(setting.Name); repeated && err == nil {
			err = fmt.Errorf("given twice: %w", fs.ErrInvalid)
		}
		if err != nil {
			return nil, fmt.Errorf("setting %q: %w", setting.Name, err)
		}
		if attr.Value == nil {
			continue
		}
		// Settings that share an attribute each have their own bits of it.
		if at := slices.IndexFunc(attrs, func(a Attr) bool { return a.Type == attr.Type }); at >= 0 {
			for n, b := range attr.Value {
				attrs[at].Value[n] |= b
			}
		} else {
			attrs = append(attrs, attr)
		}
	}
	return attrs, nil
}

func encodeSetting(fields []linkField, setting core.Setting) (attr Attr, err error) {
	err = errors.ErrUnsupported
	// An address has one field for each family.
	for i := 0; i < len(fields) && err != nil; i++ {
		if fields[i].name == setting.Name {
			attr.Type = fields[i].attr
			attr.Value, err = fields[i].encode(setting)
		}
	}
	return attr, err
}

// encode returns nil for a switch that is off by its absence.
func (f *linkField) encode(s core.Setting) ([]byte, error) {
	switch f.form {
	case formMAC:
		mac, err := core.ParseHardwareAddr(s.Text)
		return []byte(mac), err
	case formIPv4, formIPv6:
		addr, err := netip.ParseAddr(s.Text)
		if err == nil && addr.Is4() != (f.form == formIPv4) {
			err = fs.ErrInvalid
		}
		return addr.AsSlice(), err
	}
	n, err := f.number(s)
	if err != nil {
		return nil, err
	}
	value, bitSize := f.encodeNumber(n)
	switch {
	case bitSize == 0:
		return nil, errors.ErrUnsupported
	case n>>bitSize != 0:
		return nil, fmt.Errorf("%d is too large: %w", n, fs.ErrInvalid)
	}
	return value, nil
}

func (f *linkField) number(s core.Setting) (uint64, error) {
	if s.Text == "" {
		return s.Number, nil
	}
	if n := slices.Index(f.words, s.Text); n >= 0 {
		return uint64(n), nil
	}
	for _, protocol := range &vlanProtocols {
		if f.form == formEtherType && strings.EqualFold(s.Text, protocol.Text) {
			return protocol.Number, nil
		}
	}
	return 0, fmt.Errorf("unknown value %q: %w", s.Text, fs.ErrInvalid)
}

// encodeNumber returns the bits that fit too, or 0 for a form that is only read.
func (f *linkField) encodeNumber(n uint64) (value []byte, bitSize int) {
	native, network := binary.NativeEndian, binary.BigEndian
	switch f.form {
	case formUint8:
		return []byte{byte(n)}, 8
	case formUint16:
		return native.AppendUint16(nil, uint16(n)), 16
	case formUint32, formIndex:
		return native.AppendUint32(nil, uint32(n)), 32
	case formUint64:
		return native.AppendUint64(nil, n), 64
	case formPort, formEtherType:
		return network.AppendUint16(nil, uint16(n)), 16
	case formFirstPort:
		return network.AppendUint32(nil, uint32(n)<<16), 16
	case formLastPort:
		return network.AppendUint32(nil, uint32(n)), 16
	case formFlowLabel:
		return network.AppendUint32(nil, uint32(n)), 20
	case formPresence, formAsked:
		if n != 0 {
			value = []byte{}
		}
		return value, 1
	case formBit:
		return native.AppendUint16(nil, uint16(n)*uint16(f.bit)), 1
	case formMaskedBit:
		return native.AppendUint32(native.AppendUint32(nil, uint32(n)*f.bit), f.bit), 1
	}
	return nil, 0
}
