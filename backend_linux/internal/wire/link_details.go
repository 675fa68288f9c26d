package wire

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"strconv"

	"github.com/ifkit/ifkit/core"
)

// linkField says how an attribute holds a setting. One attribute may hold several.
type linkField struct {
	attr uint16
	name string
	form fieldForm
	// bit is the setting's place in an attribute of switches.
	bit uint32
	// words spell a number. One that has no word stays a number.
	words []string
	// inner is what a formNest or a formList holds.
	inner []linkField
}

type fieldForm uint8

const (
	formUint8 fieldForm = iota
	formUint16
	formUint32
	formUint64
	formIndex     // left out when 0
	formPort      // 16 bits in network order
	formFirstPort // of two
	formLastPort
	formFlowLabel // 32 bits in network order
	formEtherType
	formPresence  // on if the attribute is there
	formAsked     // read as formUint8 and written as formPresence
	formBit       // of 16
	formMaskedBit // of 32, followed by a mask of the bits that count
	formText
	formHex
	formMAC
	formIPv4
	formIPv6
	formBridgeID
	formPair // two 32-bit numbers, as "FROM:TO"
	formNest
	formList // values of one form, whatever their attributes' types
)

// vlanProtocols are the EtherTypes of VLAN tags.
var vlanProtocols = [...]core.Setting{{Number: 0x8100, Text: "802.1Q"}, {Number: 0x88a8, Text: "802.1ad"}}

// linkDetails walks the attributes of the decoded link l again, for its details.
func (d *Decoder) linkDetails(body []byte, l *core.Link) (*core.LinkDetails, error) {
	const linkHardwareMap, linkFamilies = 14, 26
	details := &core.LinkDetails{Device: make(core.Settings, 0, 12)}
	attrs := d.Order.Attrs(body)
	for attrs.Next() {
		switch attrs.Type {
		case linkInfo:
			attrs.Fail(decodeKindAndPort(attrs.Nested(), l, details))
		case linkHardwareMap:
			details.Device = d.appendHardwareMap(details.Device, &attrs)
		case linkFamilies:
			if d.With&core.WithIPv6Stats != 0 {
				l.IPv6Stats = d.ipv6Stats(&attrs)
			}
		}
		details.Device = appendSettings(details.Device, &attrs, deviceFields)
	}
	return details, attrs.Err
}

func decodeKindAndPort(attrs Attrs, l *core.Link, details *core.LinkDetails) error {
	const infoData, infoPortData = 2, 5
	decode := func(kind string, fields []linkField) core.Settings {
		if fields == nil {
			details.Omitted = kind + " settings"
			return nil
		}
		return appendNest(make(core.Settings, 0, len(fields)), &attrs, fields)
	}
	for attrs.Next() {
		switch attrs.Type {
		case infoData:
			details.Kind = decode(l.Kind, kindFields(l.Kind))
		case infoPortData:
			details.Port = decode(l.MasterKind, portFields(l.MasterKind))
		}
	}
	return attrs.Err
}

func appendNest(settings core.Settings, nest *Attrs, fields []linkField) core.Settings {
	attrs := nest.Nested()
	for attrs.Next() {
		settings = appendSettings(settings, &attrs, fields)
	}
	nest.Fail(attrs.Err)
	return settings
}

// appendSettings appends what the current attribute holds.
func appendSettings(settings core.Settings, attrs *Attrs, fields []linkField) core.Settings {
	for i := range fields {
		switch field := &fields[i]; {
		case field.attr != attrs.Type:
		case field.form == formNest:
			settings = appendNest(settings, attrs, field.inner)
		case field.form == formList:
			list := attrs.Nested()
			for list.Next() {
				settings = field.inner[0].appendTo(settings, &list)
			}
			attrs.Fail(list.Err)
		default:
			settings = field.appendTo(settings, attrs)
		}
	}
	return settings
}

func (f *linkField) appendTo(settings core.Settings, a *Attrs) core.Settings {
	s, present := core.Setting{Name: f.name}, true
	switch f.form {
	case formUint8, formAsked:
		s.Number = uint64(a.Uint8())
	case formUint16:
		s.Number = uint64(a.Uint16())
	case formUint32, formIndex:
		s.Number = uint64(a.Uint32())
		present = s.Number != 0 || f.form != formIndex
	case formUint64:
		s.Number = a.Uint64()
	case formPort, formFirstPort, formEtherType:
		s.Number = uint64(binary.BigEndian.Uint16(a.first(2)))
	case formLastPort:
		s.Number = uint64(binary.BigEndian.Uint16(a.first(4)[2:]))
	case formFlowLabel:
		s.Number = uint64(binary.BigEndian.Uint32(a.first(4)))
	case formPresence:
		s.Number = 1
	case formBit:
		s.Number = uint64(min(uint32(a.Uint16())&f.bit, 1))
	case formMaskedBit:
		s.Number = uint64(min(a.Uint32()&f.bit, 1))
		present = a.order.Uint32(a.first(8)[4:])&f.bit != 0
	default:
		s.Text = f.text(a)
	}
	if s.Number < uint64(len(f.words)) && f.words[s.Number] != "" {
		s.Number, s.Text = 0, f.words[s.Number]
	}
	for _, protocol := range &vlanProtocols {
		if f.form == formEtherType && s.Number == protocol.Number {
			s.Number, s.Text = 0, protocol.Text
		}
	}
	if !present {
		return settings
	}
	return append(settings, s)
}

func (f *linkField) text(a *Attrs) string {
	switch f.form {
	case formHex:
		return hex.EncodeToString(a.Data)
	case formMAC:
		return core.HardwareAddr(a.Data).String()
	case formIPv4:
		return netip.AddrFrom4([4]byte(a.first(4))).String()
	case formIPv6:
		return netip.AddrFrom16([16]byte(a.first(16))).String()
	case formBridgeID:
		id := a.first(8)
		return hex.EncodeToString(id[:2]) + "." + core.HardwareAddr(id[2:]).String()
	case formPair:
		pair := a.first(8)
		return strconv.FormatUint(uint64(a.order.Uint32(pair)), 10) + ":" + strconv.FormatUint(uint64(a.order.Uint32(pair[4:])), 10)
	}
	return a.String()
}

// first returns the start of the value, or zeros if it is too short.
func (a *Attrs) first(size int) []byte {
	if !a.Holds(size) {
		return make([]byte, size)
	}
	return a.Data[:size]
}
