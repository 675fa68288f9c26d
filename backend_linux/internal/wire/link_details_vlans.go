package wire

import (
	"encoding/binary"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

const (
	bridgeVLANHeaderLen = 8 // struct br_vlan_msg

	bridgeVLANEntry = 1 // BRIDGE_VLANDB_ENTRY
	bridgeVLANInfo  = 1 // BRIDGE_VLANDB_ENTRY_INFO
	bridgeVLANLast  = 2 // BRIDGE_VLANDB_ENTRY_RANGE

	bridgeVLANDefault  = 1 << 1 // BRIDGE_VLAN_INFO_PVID
	bridgeVLANUntagged = 1 << 2 // BRIDGE_VLAN_INFO_UNTAGGED
)

// BridgeVLANs is some of the VLANs of a bridge or of a port. Many take several messages.
type BridgeVLANs struct {
	Index int
	VLANs []core.BridgeVLAN
}

// BridgeVLANs decodes an RTM_NEWVLAN.
func (d *Decoder) BridgeVLANs(body []byte, row *BridgeVLANs) (bool, error) {
	if len(body) < bridgeVLANHeaderLen {
		return false, netlink.Malformed("short VLAN header")
	}
	*row = BridgeVLANs{Index: int(int32(d.Order.Uint32(body[4:]))), VLANs: row.VLANs[:0]}
	entries := netlink.Order(d.Order).Attrs(body[bridgeVLANHeaderLen:])
	for entries.Next() {
		if entries.Type != bridgeVLANEntry {
			continue
		}
		var vlan core.BridgeVLAN
		attrs := entries.Nested()
		for attrs.Next() {
			switch attrs.Type {
			case bridgeVLANInfo:
				flags := attrs.Uint16()
				vlan.First = d.Order.Uint16(leadingBytes(&attrs, 4)[2:])
				vlan.Default, vlan.Untagged = flags&bridgeVLANDefault != 0, flags&bridgeVLANUntagged != 0
			case bridgeVLANLast:
				vlan.Last = attrs.Uint16()
			}
		}
		entries.Fail(attrs.Err)
		vlan.Last = max(vlan.First, vlan.Last)
		row.VLANs = append(row.VLANs, vlan)
	}
	return true, entries.Err
}

// AppendBridgeVLANs joins ranges that touch and are alike. The kernel splits them
// by properties that the model lacks.
func AppendBridgeVLANs(list, more []core.BridgeVLAN) []core.BridgeVLAN {
	for _, vlan := range more {
		if n := len(list) - 1; n >= 0 && list[n].Last+1 == vlan.First && list[n].Untagged == vlan.Untagged && !list[n].Default && !vlan.Default {
			list[n].Last = vlan.Last
		} else {
			list = append(list, vlan)
		}
	}
	return list
}

// BridgeVLANHeader starts a request about the VLANs of a link, or of all links if the index is 0.
func BridgeVLANHeader(index int) netlink.Builder {
	const bridgeFamily = 7 // AF_BRIDGE
	return binary.NativeEndian.AppendUint32([]byte{bridgeFamily, 0, 0, 0}, uint32(index))
}

// EncodeBridgeVLAN returns the body of an RTM_NEWVLAN or an RTM_DELVLAN.
func EncodeBridgeVLAN(index int, vlan core.BridgeVLAN) netlink.Builder {
	var flags uint16
	if vlan.Default {
		flags |= bridgeVLANDefault
	}
	if vlan.Untagged {
		flags |= bridgeVLANUntagged
	}
	b := BridgeVLANHeader(index)
	entry := b.Begin(bridgeVLANEntry | netlink.Nested)
	b.Bytes(bridgeVLANInfo, binary.NativeEndian.AppendUint16(binary.NativeEndian.AppendUint16(nil, flags), vlan.First))
	if vlan.Last > vlan.First {
		b.Uint16(bridgeVLANLast, vlan.Last)
	}
	b.End(entry)
	return b
}
