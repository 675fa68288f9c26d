package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// driverOf returns what is known of the driver behind a list of settings, or nil.
func driverOf(group setting.Group) *driver {
	switch group.Place {
	case setting.OfDevice:
		return &anyDevice
	case setting.OfPort:
		return portDriver(group.Kind)
	}
	return kindDriver(group.Kind)
}

func kindDriver(kind string) *driver {
	switch kind {
	case "bareudp":
		return &bareudp
	case "bond":
		return &bond
	case "bridge":
		return &bridge
	case "dummy", "ifb", "nlmon", "team", "vcan", "wireguard":
		return &bare
	case "erspan":
		return &erspan
	case "geneve":
		return &geneve
	case "gre", "gretap":
		return &gre
	case "ip6erspan":
		return &erspan6
	case "ip6gre", "ip6gretap":
		return &gre6
	case "ip6tnl":
		return &ip6tnl
	case "ipip":
		return &ipip
	case "ipvlan", "ipvtap":
		return &ipvlan
	case "macsec":
		return &macsec
	case "macvlan", "macvtap":
		return &macvlan
	case "netkit":
		return &netkit
	case "sit":
		return &sit
	case "tun":
		return &tun
	case "veth":
		return &veth
	case "vlan":
		return &vlan
	case "vrf":
		return &vrf
	case "vti":
		return &vti
	case "vti6":
		return &vti6
	case "vxlan":
		return &vxlan
	case "xfrm":
		return &xfrm
	}
	return nil
}

func portDriver(masterKind string) *driver {
	switch masterKind {
	case "bond":
		return &bondPort
	case "bridge":
		return &bridgePort
	case "vrf":
		return &vrfPort
	}
	return nil
}

// These have no settings.
var (
	bare = driver{standsAlone: true}
	veth = driver{standsAlone: true, peer: 1} // VETH_INFO_PEER
)

// driver says how one kind of link, or of port, reports and takes its settings.
type driver struct {
	attrs attrTable
	// lacks are settings of a shared table that this driver would ignore.
	lacks []*setting.Definition
	// underlay is the setting that a tunnel takes in place of IFLA_LINK.
	underlay *setting.Definition
	// standsAlone is set if a new link has neither a parent nor an underlay.
	standsAlone bool
	// peer is the attribute that describes the other end of a pair.
	peer   uint16
	update updateStyle
	// complete returns the list that makes the driver do what wanted means. A new
	// link has no current settings. Neither list may be edited.
	complete func(wanted, current core.Settings) core.Settings
}

// updateStyle is what a driver must be sent to change an existing link.
type updateStyle uint8

const (
	updateChanged    updateStyle = iota // it may refuse a setting even if that stays the same
	updateConfigured                    // it checks the settings against each other
	updateWhole                         // it resets what is left out
)

// attrTable has, at the number of each attribute, the settings that it holds.
type attrTable [][]field

// field says how an attribute holds one setting. The attribute of a setting
// that repeats is a nest of its values.
type field struct {
	setting *setting.Definition
	form    form
	// offset is where the value starts, and mask which of its bits count if not all.
	offset uint8
	mask   uint32
	// sparse leaves out the number 0 and the unspecified address.
	sparse bool
	// pins is set if the value that is read may be the kernel's choice, or the root
	// bridge's. It is then written even if it seems to stay the same.
	pins bool
	// words spell a number. One that has no word stays a number.
	words []word
	inner attrTable // of a formNest
	// item is the attribute of each value that repeats, and prelude adds what must go with them.
	item    uint16
	prelude func(*netlink.Builder)
}

type word struct {
	number uint64
	text   string
}

type form uint8

const (
	formUint8 form = iota
	formUint16
	formUint32
	formUint64
	formBig16 // in network order
	formBig32
	formBig64
	formMasked   // 32 bits, and then a mask of those that count
	formPresence // on if the attribute is there
	formAsked    // read as formUint8 and written as formPresence

	formText
	formHex
	formMAC
	formIPv4
	formIPv6
	formBridgeID
	formPair // two 32-bit numbers, as "FROM:TO"

	formNest
	formIgnored // padding, or a count of what is listed elsewhere
)

func (f form) isNumber() bool { return f < formText }

// size is the bytes that a number takes as it is read.
func (f form) size() int {
	return int([...]uint8{
		formUint8: 1, formUint16: 2, formUint32: 4, formUint64: 8, formBig16: 2, formBig32: 4, formBig64: 8,
		formMasked: 8, formPresence: 0, formAsked: 1,
	}[f])
}

// find returns the first field of the named setting, and those that share its attribute.
func (t attrTable) find(name string) (found *field, sharing []field) {
	for _, fields := range t {
		for i := range fields {
			f := &fields[i]
			if f.setting != nil && f.setting.Name == name {
				return f, fields
			}
			if found, sharing := f.inner.find(name); found != nil {
				return found, sharing
			}
		}
	}
	return nil, nil
}
