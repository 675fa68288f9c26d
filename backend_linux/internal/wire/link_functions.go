package wire

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// The attributes of a virtual function. Most start with its number.
const (
	functionInfo       = 1  // IFLA_VF_INFO, which holds the rest
	functionMAC        = 1  // IFLA_VF_MAC
	functionVLAN       = 2  // IFLA_VF_VLAN
	functionMaxRate    = 3  // IFLA_VF_TX_RATE
	functionSpoofCheck = 4  // IFLA_VF_SPOOFCHK
	functionLinkState  = 5  // IFLA_VF_LINK_STATE
	functionRates      = 6  // IFLA_VF_RATE
	functionQueryRSS   = 7  // IFLA_VF_RSS_QUERY_EN
	functionStats      = 8  // IFLA_VF_STATS
	functionTrust      = 9  // IFLA_VF_TRUST
	functionNodeGUID   = 10 // IFLA_VF_IB_NODE_GUID
	functionPortGUID   = 11 // IFLA_VF_IB_PORT_GUID
	functionVLANs      = 12 // IFLA_VF_VLAN_LIST
	functionBroadcast  = 13 // IFLA_VF_BROADCAST
)

// cutFunctions returns a link's attributes without a list of virtual functions
// whose length has wrapped, and that list's content. Otherwise list is nil.
//
// The kernel does not check that the list fits an attribute's 16 bits of length,
// so past 64 KiB its tail looks like more of the link's own attributes. The
// functions in it are whole, and no attribute of their type follows the list.
func (d *Decoder) cutFunctions(all []byte) (others, list []byte) {
	const header = netlink.AttrHeaderLen
	typeAt := func(at int) uint16 { return d.Order.Uint16(all[at+2:]) &^ netlink.Nested }
	next := func(at int) int { return at + max(align(int(d.Order.Uint16(all[at:]))), header) }
	start := 0
	for start+header <= len(all) && typeAt(start) != linkFunctions {
		start = next(start)
	}
	end := start + header
	for end+header <= len(all) && typeAt(end) == functionInfo {
		end = next(end)
	}
	if end-start <= math.MaxUint16 || end > len(all) {
		return all, nil
	}
	return slices.Concat(all[:start], all[end:]), all[start+header : end]
}

// linkFunctions decodes IFLA_VFINFO_LIST, from t unless list is its content.
func (d *Decoder) linkFunctions(t *netlink.Table, list []byte, l *core.Link) {
	l.VirtualFunctions = t.Uint32(linkVFCount)
	if t.Has(linkFunctions) {
		list = t.Value(linkFunctions)
	} else if list == nil {
		l.FunctionsUnlisted = l.VirtualFunctions > 0
		return
	}
	l.Functions = []core.VirtualFunction{}
	attrs := d.Order.Attrs(list)
	for attrs.Find(functionInfo) {
		l.Functions = append(l.Functions, core.VirtualFunction{})
		attrs.Fail(d.function(attrs.Nested(), l.Type, &l.Functions[len(l.Functions)-1]))
	}
	t.Fail(attrs.Err)
}

func (d *Decoder) function(attrs Attrs, linkType core.LinkType, f *core.VirtualFunction) error {
	addrLen := 20 // InfiniBand's: the kernel pads an address, and does not tell its length
	if linkType == core.LinkTypeEthernet {
		addrLen = 6
	}
	for attrs.Next() {
		switch attrs.Type {
		case functionMAC:
			f.Number, f.HardwareAddr = attrs.word(0), core.HardwareAddr(attrs.leading(4 + addrLen)[4:])
		case functionBroadcast:
			f.BroadcastAddr = core.HardwareAddr(attrs.leading(addrLen))
		case functionVLAN:
			if f.VLANs == nil { // a kernel before 4.9 has no list
				f.VLANs = []core.VirtualFunctionVLAN{{ID: attrs.word(1), Priority: attrs.word(2)}}
			}
		case functionVLANs:
			f.VLANs = functionTags(&attrs)
		case functionMaxRate:
			f.MaxRate = attrs.word(1)
		case functionRates:
			f.MinRate, f.MaxRate = core.Some(attrs.word(1)), attrs.word(2)
		case functionLinkState:
			states := [...]string{"auto", "enable", "disable"}
			f.LinkState = states[min(attrs.word(1), 2)]
		case functionSpoofCheck:
			f.SpoofCheck = functionSwitch(attrs.word(1))
		case functionQueryRSS:
			f.QueryRSS = functionSwitch(attrs.word(1))
		case functionTrust:
			f.Trusted = functionSwitch(attrs.word(1))
		case functionNodeGUID:
			f.NodeGUID = d.guid(&attrs)
		case functionPortGUID:
			f.PortGUID = d.guid(&attrs)
		case functionStats:
			if d.With&core.WithStats != 0 {
				f.Stats = functionCounters(&attrs)
			}
		}
	}
	return attrs.Err
}

// leading returns the start of the value, or zeros if it is too short.
func (a *Attrs) leading(size int) []byte {
	if !a.Holds(size) {
		return make([]byte, size)
	}
	return a.Data[:size]
}

// word reads a field of a structure of 32-bit numbers.
func (a *Attrs) word(field int) uint32 { return a.order.Uint32(a.leading(4 * (field + 1))[4*field:]) }

// guid reads a struct ifla_vf_guid, whose padding depends on the architecture.
func (d *Decoder) guid(attrs *Attrs) core.HardwareAddr {
	value := attrs.leading(max(len(attrs.Data), 12))
	return core.HardwareAddr(binary.BigEndian.AppendUint64(nil, d.Order.Uint64(value[len(value)-8:])))
}

func functionSwitch(value uint32) core.Optional[bool] {
	if value == math.MaxUint32 { // the driver does not tell
		return core.Optional[bool]{}
	}
	return core.Some(value != 0)
}

func functionTags(nest *Attrs) (tags []core.VirtualFunctionVLAN) {
	attrs := nest.Nested()
	for attrs.Next() { // each is a struct ifla_vf_vlan_info
		tags = append(tags, core.VirtualFunctionVLAN{ID: attrs.word(1), Priority: attrs.word(2), EtherType: binary.BigEndian.Uint16(attrs.leading(14)[12:])})
	}
	nest.Fail(attrs.Err)
	return tags
}

func functionCounters(nest *Attrs) *core.VirtualFunctionStats {
	s := new(core.VirtualFunctionStats)
	// By IFLA_VF_STATS_RX_PACKETS and those that follow it.
	always := [...]*uint64{&s.RxPackets, &s.TxPackets, &s.RxBytes, &s.TxBytes, &s.RxBroadcast, &s.RxMulticast}
	const rxDropped, txDropped = 7, 8 // IFLA_VF_STATS_RX_DROPPED, IFLA_VF_STATS_TX_DROPPED
	attrs := nest.Nested()
	for attrs.Next() {
		switch {
		case int(attrs.Type) < len(always):
			*always[attrs.Type] = attrs.Uint64()
		case attrs.Type == rxDropped:
			s.RxDropped = core.Some(attrs.Uint64())
		case attrs.Type == txDropped:
			s.TxDropped = core.Some(attrs.Uint64())
		}
	}
	nest.Fail(attrs.Err)
	return s
}
