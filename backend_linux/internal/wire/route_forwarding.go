package wire

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// A forwarding entry travels as a neighbour of the family AF_BRIDGE.
const (
	entryFamily    = 7  // AF_BRIDGE
	entryHeaderLen = 12 // struct ndmsg

	entryRemote         = 1  // NDA_DST
	entryHardwareAddr   = 2  // NDA_LLADDR
	entryAges           = 3  // NDA_CACHEINFO
	entryVLAN           = 5  // NDA_VLAN
	entryRemotePort     = 6  // NDA_PORT
	entryRemoteVNI      = 7  // NDA_VNI
	entryUnderlay       = 8  // NDA_IFINDEX
	entryMaster         = 9  // NDA_MASTER
	entryOtherNamespace = 10 // NDA_LINK_NETNSID
	entryVNI            = 11 // NDA_SRC_VNI
	entryNextHopID      = 13 // NDA_NH_ID
	entryMoreFlags      = 15 // NDA_FLAGS_EXT

	entryInOwnTable     = 1 << 1 // NTF_SELF
	entryInMastersTable = 1 << 2 // NTF_MASTER

	entryReachable = 0x02 // NUD_REACHABLE
	entryStatic    = 0x40 // NUD_NOARP
	entryPermanent = 0x80 // NUD_PERMANENT

	settableEntryFlags = core.ForwardingFlagsExternallyLearned | core.ForwardingFlagsSticky | core.ForwardingFlagsRouter
)

// ForwardingEntry decodes an entry of a bridge or of a VXLAN link. The kernel
// lists every link's address filters among them, which are none.
func (d *Decoder) ForwardingEntry(body []byte, e *core.ForwardingEntry) (bool, error) {
	if len(body) < entryHeaderLen {
		return false, malformed("short header of a forwarding entry")
	}
	if body[0] != entryFamily {
		return false, nil
	}
	*e = core.ForwardingEntry{
		LinkIndex: int(int32(d.Order.Uint32(body[4:]))),
		Flags:     core.ForwardingFlags(body[10] &^ (entryInOwnTable | entryInMastersTable)),
	}
	e.State = entryState(d.Order.Uint16(body[8:]), e.Flags)
	underlayIsElsewhere := false
	attrs := d.Order.Attrs(body[entryHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case entryRemote:
			e.Remote = attrs.IP()
		case entryHardwareAddr:
			e.HardwareAddr = core.HardwareAddr(attrs.Data)
		case entryAges:
			if attrs.Holds(12) {
				e.Updated = core.Some(time.Duration(d.Order.Uint32(attrs.Data[8:])) * tick)
			}
		case entryVLAN:
			e.VLAN = attrs.Uint16()
		case entryRemotePort:
			e.RemotePort = uint16(networkNumber(&attrs, 2))
		case entryRemoteVNI:
			e.RemoteVNI = core.Some(attrs.Uint32())
		case entryUnderlay:
			e.Underlay = attrs.Index()
		case entryMaster:
			e.Master = attrs.Index()
		case entryOtherNamespace:
			underlayIsElsewhere = true
		case entryVNI:
			e.VNI = core.Some(attrs.Uint32())
		case entryNextHopID:
			e.NextHopID = attrs.Uint32()
		case entryMoreFlags:
			e.Flags |= core.ForwardingFlags(uint16(attrs.Uint32())) << 8
		}
	}
	if underlayIsElsewhere {
		e.Underlay = 0 // it would be named after a link of this namespace
	}
	// An address filter has neither a master nor an age.
	return e.HardwareAddr != "" && (e.Master != 0 || e.Updated.Valid), attrs.Err
}

func entryState(state uint16, flags core.ForwardingFlags) core.ForwardingState {
	switch {
	case state&entryPermanent != 0:
		return core.ForwardingStatePermanent
	case state&entryStatic != 0, flags&core.ForwardingFlagsExternallyLearned != 0:
		return core.ForwardingStateStatic
	}
	return core.ForwardingStateLearned
}

func addEntryHeader(b *netlink.Builder, link int, state uint16, flags uint8) {
	*b = binary.NativeEndian.AppendUint32(append(*b, entryFamily, 0, 0, 0), uint32(link))
	*b = append(binary.NativeEndian.AppendUint16(*b, state), flags, 0)
}

// AddForwardingFilter writes the body of a dump's RTM_GETNEIGH.
func AddForwardingFilter(b *netlink.Builder, filter *core.ForwardingFilter) {
	switch {
	case filter.LinkIndex > 0 && filter.LinkIndex <= math.MaxInt32:
		addEntryHeader(b, filter.LinkIndex, 0, 0)
	case filter.Master > 0 && filter.Master <= math.MaxInt32:
		addEntryHeader(b, 0, 0, 0)
		b.Uint32(entryMaster, uint32(filter.Master))
	default:
		addEntryHeader(b, 0, 0, 0)
	}
}

// AddForwardingEntry writes the body of an RTM_NEWNEIGH or an RTM_DELNEIGH.
func AddForwardingEntry(b *netlink.Builder, e *core.ForwardingEntry) error {
	var state uint16
	switch e.State {
	case core.ForwardingStateLearned:
		state = entryReachable
	case 0, core.ForwardingStateStatic:
		state = entryReachable | entryStatic // VXLAN refuses the second alone
	case core.ForwardingStatePermanent:
		state = entryPermanent
	default:
		return unwritable("%v is not a state of a forwarding entry", e.State)
	}
	table := uint8(entryInOwnTable)
	if e.Master != 0 && e.Master != e.LinkIndex {
		table = entryInMastersTable
	}
	addEntryHeader(b, e.LinkIndex, state, table|uint8(e.Flags&settableEntryFlags))
	b.Bytes(entryHardwareAddr, []byte(e.HardwareAddr))
	if e.VLAN != 0 {
		b.Uint16(entryVLAN, e.VLAN)
	}
	tunnelStart := len(*b)
	b.Addr(entryRemote, e.Remote)
	if e.RemotePort != 0 {
		addNetworkNumber(b, entryRemotePort, 2, uint64(e.RemotePort))
	}
	addPresent(b, entryRemoteVNI, e.RemoteVNI)
	addPresent(b, entryVNI, e.VNI)
	b.NonZero(entryUnderlay, uint32(e.Underlay))
	b.NonZero(entryNextHopID, e.NextHopID)
	switch {
	case e.Master != 0 && len(*b) > tunnelStart:
		return unwritable("a bridge's entry leads to no remote: leave Master 0 for the VXLAN link's own table")
	case e.Master == 0 && e.VLAN != 0:
		return unwritable("only a bridge's entry has a VLAN: set Master")
	}
	return cmp.Or(needIndexOfName(e.Master, e.MasterName), needIndexOfName(e.Underlay, e.UnderlayName))
}
