package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// encapsulationKind is one LWTUNNEL_ENCAP_* type.
type encapsulationKind struct {
	// title names it in Omitted. Stored snapshots have these spellings.
	title string
	// name is empty if the model does not hold the kind.
	name string
	// decode reports whether the settings say all that the attributes do.
	decode func(attrs *Attrs) (settings core.Settings, whole bool)
	encode func(*netlink.Builder, core.Settings) error
}

var encapsulationKinds = [...]encapsulationKind{
	1:  {"MPLS", setting.EncapMPLS, decodeMPLS, encodeMPLS},        // LWTUNNEL_ENCAP_MPLS
	2:  {"IP", setting.EncapIP, decodeTunnelKey, encodeIPv4Key},    // LWTUNNEL_ENCAP_IP
	3:  {title: "ILA"},                                             // LWTUNNEL_ENCAP_ILA
	4:  {"IPv6", setting.EncapIP6, decodeTunnelKey, encodeIPv6Key}, // LWTUNNEL_ENCAP_IP6
	5:  {"seg6", setting.EncapSeg6, decodeSeg6, encodeSeg6},        // LWTUNNEL_ENCAP_SEG6
	6:  {title: "BPF"},                                             // LWTUNNEL_ENCAP_BPF
	7:  {title: "seg6local"},                                       // LWTUNNEL_ENCAP_SEG6_LOCAL
	8:  {title: "RPL"},                                             // LWTUNNEL_ENCAP_RPL
	9:  {title: "IOAM"},                                            // LWTUNNEL_ENCAP_IOAM6
	10: {title: "XFRM"},                                            // LWTUNNEL_ENCAP_XFRM
	11: {title: "unknown"},                                         // and any later one
}

// rawEncapsulation collects two attributes, which come in either order.
type rawEncapsulation struct {
	kind  uint16
	attrs []byte
}

// encapsulation sets either into or omitted: a part would pass for the whole.
func (d *Decoder) encapsulation(raw rawEncapsulation, into *core.Encapsulation, omitted *string) error {
	kind := &encapsulationKinds[min(int(raw.kind), len(encapsulationKinds)-1)]
	if kind.name != "" {
		attrs := d.Order.Attrs(raw.attrs)
		settings, whole := kind.decode(&attrs)
		if whole || attrs.Err != nil {
			*into = core.NewEncapsulation(kind.name, settings)
			return attrs.Err
		}
	}
	*omitted = kind.title + " encapsulation"
	return nil
}

func addEncapsulation(b *netlink.Builder, typeAttr, nestAttr uint16, e core.Encapsulation) error {
	if e == (core.Encapsulation{}) {
		return nil
	}
	name, settings := e.Kind(), e.Settings()
	for number := range encapsulationKinds {
		kind := &encapsulationKinds[number]
		if kind.name != name || kind.encode == nil {
			continue
		}
		if err := checkRouting(settings, setting.Group{Place: setting.OfEncapsulation, Kind: name}); err != nil {
			return err
		}
		// Built apart, so that b does not escape to the heap for routes that have none.
		var nest netlink.Builder
		err := kind.encode(&nest, settings)
		b.Bytes(nestAttr|netlink.Nested, nest)
		b.Uint16(typeAttr, uint16(number))
		return err
	}
	return fmt.Errorf("an encapsulation of kind %q: %w", name, errors.ErrUnsupported)
}

const (
	mplsLabels = 1 // MPLS_IPTUNNEL_DST
	mplsTTL    = 2 // MPLS_IPTUNNEL_TTL

	// An entry of a label stack, as in RFC 3032.
	mplsLabelBits, mplsLabelShift, mplsBottomOfStack = 20, 12, 1 << 8
)

func decodeMPLS(attrs *Attrs) (settings core.Settings, whole bool) {
	for attrs.Next() {
		switch attrs.Type {
		case mplsLabels:
			for stack := attrs.Data; len(stack) >= 4; stack = stack[4:] {
				settings, whole = withNumber(settings, setting.EncapLabel, uint64(binary.BigEndian.Uint32(stack)>>mplsLabelShift)), true
			}
		case mplsTTL:
			settings = withNonZero(settings, setting.EncapTTL, uint64(attrs.Uint8()))
		default:
			return nil, false
		}
	}
	return settings, whole
}

func encodeMPLS(b *netlink.Builder, settings core.Settings) error {
	var stack []byte
	for _, s := range settings {
		if s.Name != setting.EncapLabel.Name {
			continue
		}
		if err := needBits(s, mplsLabelBits); err != nil {
			return err
		}
		stack = binary.BigEndian.AppendUint32(stack, uint32(s.Number)<<mplsLabelShift)
	}
	if len(stack) == 0 {
		return unwritable("an MPLS encapsulation has no %q", setting.EncapLabel.Name)
	}
	last := stack[len(stack)-4:]
	binary.BigEndian.PutUint32(last, binary.BigEndian.Uint32(last)|mplsBottomOfStack)
	b.Bytes(mplsLabels, stack)
	ttl, given := settings.Lookup(setting.EncapTTL.Name)
	if given {
		b.Uint8(mplsTTL, uint8(ttl.Number))
	}
	return needBits(ttl, 8)
}

// The attributes of the kinds "ip" and "ip6", which a tunnel link in external mode follows.
const (
	keyID          = 1 // LWTUNNEL_IP_ID, LWTUNNEL_IP6_ID
	keyDestination = 2 // LWTUNNEL_IP_DST, LWTUNNEL_IP6_DST
	keySource      = 3 // LWTUNNEL_IP_SRC, LWTUNNEL_IP6_SRC
	keyTTL         = 4 // LWTUNNEL_IP_TTL, LWTUNNEL_IP6_HOPLIMIT
	keyTOS         = 5 // LWTUNNEL_IP_TOS, LWTUNNEL_IP6_TC
	keyFlags       = 6 // LWTUNNEL_IP_FLAGS, LWTUNNEL_IP6_FLAGS
	keyPadding     = 7 // LWTUNNEL_IP_PAD, LWTUNNEL_IP6_PAD

	keyFlagChecksum = 0x1 // TUNNEL_CSUM
	keyFlagKey      = 0x4 // TUNNEL_KEY
	keyFlagSequence = 0x8 // TUNNEL_SEQ
)

// decodeTunnelKey lists the settings in one order, whatever the attributes' own.
func decodeTunnelKey(attrs *Attrs) (settings core.Settings, whole bool) {
	var id, ttl, tos, flags uint64
	var source, destination netip.Addr
	for attrs.Next() {
		switch attrs.Type {
		case keyID:
			id = networkNumber(attrs, 8)
		case keyDestination:
			destination = attrs.IP()
		case keySource:
			source = attrs.IP()
		case keyTTL:
			ttl = uint64(attrs.Uint8())
		case keyTOS:
			tos = uint64(attrs.Uint8())
		case keyFlags:
			flags = networkNumber(attrs, 2)
		case keyPadding:
		default:
			return nil, false
		}
	}
	settings = withNonZero(settings, setting.EncapID, id)
	settings = withSpecified(settings, setting.EncapSource, source)
	settings = withSpecified(settings, setting.EncapDestination, destination)
	settings = withNonZero(settings, setting.EncapTTL, ttl)
	settings = withNonZero(settings, setting.EncapTOS, tos)
	settings = withNonZero(settings, setting.EncapKey, min(flags&keyFlagKey, 1))
	settings = withNonZero(settings, setting.EncapChecksum, min(flags&keyFlagChecksum, 1))
	settings = withNonZero(settings, setting.EncapSequence, min(flags&keyFlagSequence, 1))
	return settings, flags&^(keyFlagKey|keyFlagChecksum|keyFlagSequence) == 0
}

func withSpecified(list core.Settings, definition *setting.Definition, addr netip.Addr) core.Settings {
	if !addr.IsValid() || addr.IsUnspecified() {
		return list
	}
	return withText(list, definition, addr.String())
}

func encodeIPv4Key(b *netlink.Builder, settings core.Settings) error {
	return encodeTunnelKey(b, settings, core.IPv4)
}

func encodeIPv6Key(b *netlink.Builder, settings core.Settings) error {
	return encodeTunnelKey(b, settings, core.IPv6)
}

func encodeTunnelKey(b *netlink.Builder, settings core.Settings, family core.Family) (err error) {
	var flags uint64
	var addr netip.Addr
	for _, s := range settings {
		switch s.Name {
		case setting.EncapID.Name:
			addNetworkNumber(b, keyID, 8, s.Number)
		case setting.EncapSource.Name:
			addr, err = settingAddr(s, family)
			b.Addr(keySource, addr)
		case setting.EncapDestination.Name:
			addr, err = settingAddr(s, family)
			b.Addr(keyDestination, addr)
		case setting.EncapTTL.Name:
			err = needBits(s, 8)
			b.Uint8(keyTTL, uint8(s.Number))
		case setting.EncapTOS.Name:
			err = needBits(s, 8)
			b.Uint8(keyTOS, uint8(s.Number))
		case setting.EncapKey.Name:
			flags, err = flags|s.Number*keyFlagKey, needBits(s, 1)
		case setting.EncapChecksum.Name:
			flags, err = flags|s.Number*keyFlagChecksum, needBits(s, 1)
		case setting.EncapSequence.Name:
			flags, err = flags|s.Number*keyFlagSequence, needBits(s, 1)
		}
		if err != nil {
			return err
		}
	}
	addNetworkNumber(b, keyFlags, 2, flags)
	return nil
}
