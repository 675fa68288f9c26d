package wire

import (
	"math"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

const linkHeaderLen = 16 // struct ifinfomsg

// Link attributes.
const (
	linkAddress         = 1  // IFLA_ADDRESS
	linkBroadcast       = 2  // IFLA_BROADCAST
	linkName            = 3  // IFLA_IFNAME
	linkMTU             = 4  // IFLA_MTU
	linkParent          = 5  // IFLA_LINK
	linkQdisc           = 6  // IFLA_QDISC
	linkMaster          = 10 // IFLA_MASTER
	linkQueueLength     = 13 // IFLA_TXQLEN
	linkOperState       = 16 // IFLA_OPERSTATE
	linkMode            = 17 // IFLA_LINKMODE
	linkInfo            = 18 // IFLA_LINKINFO
	linkAlias           = 20 // IFLA_IFALIAS
	linkVFCount         = 21 // IFLA_NUM_VF
	linkFunctions       = 22 // IFLA_VFINFO_LIST
	linkStats64         = 23 // IFLA_STATS64
	linkPerFamily       = 26 // IFLA_AF_SPEC
	linkGroup           = 27 // IFLA_GROUP
	linkCarrierChanges  = 35 // IFLA_CARRIER_CHANGES
	linkParentNamespace = 37 // IFLA_LINK_NETNSID
	linkProtoDown       = 39 // IFLA_PROTO_DOWN
	linkXDP             = 43 // IFLA_XDP
	linkProperties      = 52 // IFLA_PROP_LIST
	linkAltName         = 53 // IFLA_ALT_IFNAME
	linkPermAddress     = 54 // IFLA_PERM_ADDRESS
	linkProtoDownReason = 55 // IFLA_PROTO_DOWN_REASON

	infoKind       = 1 // IFLA_INFO_KIND
	infoMasterKind = 4 // IFLA_INFO_SLAVE_KIND
)

// linkAttrs are those that a link with no optional parts is made of.
const linkAttrs netlink.Set = 1<<linkAddress | 1<<linkBroadcast | 1<<linkName | 1<<linkMTU | 1<<linkParent | 1<<linkQdisc |
	1<<linkMaster | 1<<linkQueueLength | 1<<linkOperState | 1<<linkMode | 1<<linkInfo | 1<<linkAlias | 1<<linkVFCount |
	1<<linkFunctions | 1<<linkGroup | 1<<linkParentNamespace | 1<<linkProtoDown | 1<<linkXDP | 1<<linkProperties |
	1<<linkPermAddress | 1<<linkProtoDownReason

// linkHeader reports false for a message about a link's role in one protocol,
// such as a bridge port's.
func (d *Decoder) linkHeader(body []byte) (ref core.LinkRef, flags core.LinkFlags, ok bool, err error) {
	if len(body) < linkHeaderLen {
		return ref, 0, false, malformed("short link header")
	}
	flags = core.LinkFlags(d.Order.Uint32(body[8:]))
	ref = core.LinkRef{
		Index: int(int32(d.Order.Uint32(body[4:]))),
		Type:  core.LinkType(d.Order.Uint16(body[2:])),
		Up:    flags&core.LinkUp != 0,
	}
	return ref, flags, body[0] == familyUnspecified, nil
}

// LinkRef decodes no more of a link than its name.
func (d *Decoder) LinkRef(body []byte, ref *core.LinkRef) (ok bool, err error) {
	*ref, _, ok, err = d.linkHeader(body)
	if !ok {
		return false, err
	}
	attrs, wanted := d.Order.Attrs(body[linkHeaderLen:]), netlink.Set(1<<linkName)
	if attrs.NextOf(&wanted) {
		ref.Name = d.Strings.Copy(attrs.Text())
	}
	return true, identified(ref.Index, ref.Name, &attrs)
}

func identified(index int, name string, attrs *Attrs) error {
	if index <= 0 || name == "" {
		attrs.Fail(malformed("link has no index or no name"))
	}
	return attrs.Err
}

// Link decodes a link.
func (d *Decoder) Link(body []byte, l *core.Link) (bool, error) {
	ref, flags, ok, err := d.linkHeader(body)
	if !ok {
		return false, err
	}
	*l = core.Link{}
	l.Index, l.Type, l.Flags = ref.Index, ref.Type, flags
	all, functions := body[linkHeaderLen:], []byte(nil)
	if len(all) > math.MaxUint16 {
		all, functions = d.cutFunctions(all)
	}
	wanted := linkAttrs
	if d.With&core.WithStats != 0 {
		wanted |= 1<<linkStats64 | 1<<linkCarrierChanges
	}
	if d.With&core.WithIPv6Stats != 0 {
		wanted |= 1 << linkPerFamily
	}
	var carrierChanges core.Optional[uint32]
	var ipv6Stats *core.LinkStats
	attrs := d.Order.Attrs(all)
	for attrs.NextOf(&wanted) {
		switch attrs.Type {
		case linkName:
			l.Name = d.Strings.Copy(attrs.Text())
		case linkAddress:
			l.HardwareAddr = core.HardwareAddr(d.Strings.Copy(attrs.Data))
		case linkBroadcast:
			l.BroadcastAddr = core.HardwareAddr(d.broadcast.string(attrs.Data))
		case linkPermAddress:
			l.PermanentAddr = core.HardwareAddr(d.Strings.Copy(attrs.Data))
		case linkMTU:
			l.MTU = attrs.Uint32()
		case linkParent:
			l.Parent = core.Some(attrs.Index())
		case linkParentNamespace:
			l.ParentNamespaceID = core.Some(int32(attrs.Uint32()))
		case linkMaster:
			l.Master = attrs.Index()
		case linkQdisc:
			l.Qdisc = d.qdisc.string(attrs.Text())
		case linkQueueLength:
			l.QueueLength = core.Some(attrs.Uint32())
		case linkOperState:
			l.State = core.LinkState(attrs.Uint8())
		case linkMode:
			const dormant = 1 // IF_LINK_MODE_DORMANT
			if mode := attrs.Uint8(); mode == dormant {
				l.Dormant = true
			} else {
				l.OtherMode = mode
			}
		case linkGroup:
			l.Group = core.Some(attrs.Uint32())
		case linkAlias:
			l.Alias = d.Strings.Copy(attrs.Text())
		case linkVFCount:
			l.VirtualFunctions = attrs.Uint32()
		case linkFunctions:
			functions = attrs.Data
		case linkProtoDown:
			l.ProtoDown = attrs.Uint8() != 0
		case linkCarrierChanges:
			carrierChanges = core.Some(attrs.Uint32())
		case linkStats64:
			l.Stats = d.linkStats(&attrs)
		case linkPerFamily:
			ipv6Stats = d.inet6Counters(&attrs)
		case linkInfo:
			d.linkKinds(&attrs, l)
		case linkXDP:
			xdpPrograms(&attrs, l)
		case linkProperties, linkProtoDownReason:
			linkLists(&attrs, l)
		}
	}
	if l.Stats != nil {
		l.Stats.CarrierChanges = carrierChanges
	}
	err = identified(l.Index, l.Name, &attrs)
	l.FunctionsUnlisted = functions == nil && l.VirtualFunctions > 0
	if err == nil && functions != nil {
		l.Functions, err = d.functions(functions, l.Type)
	}
	if err == nil && d.With&core.WithDetails != 0 {
		l.Details, err = d.linkDetails(all, l)
	}
	l.IPv6Stats = ipv6Stats
	return true, err
}

func (d *Decoder) linkKinds(nest *Attrs, l *core.Link) {
	attrs, wanted := nest.Nested(), netlink.Set(1<<infoKind|1<<infoMasterKind)
	for attrs.NextOf(&wanted) {
		if attrs.Type == infoKind {
			l.Kind = d.kind.string(attrs.Text())
		} else {
			l.MasterKind = d.masterKind.string(attrs.Text())
		}
	}
	nest.Fail(attrs.Err)
}

// linkLists decodes the alternative names, or the reasons to hold the port down.
func linkLists(nest *Attrs, l *core.Link) {
	const protoDownValue = 2 // IFLA_PROTO_DOWN_REASON_VALUE
	attrs := nest.Nested()
	for attrs.Next() {
		switch {
		case nest.Type == linkProperties && attrs.Type == linkAltName:
			l.AltNames = append(l.AltNames, attrs.String())
		case nest.Type == linkProtoDownReason && attrs.Type == protoDownValue:
			l.ProtoDownReasons = attrs.Uint32()
		}
	}
	nest.Fail(attrs.Err)
}

// xdpModes is by XDP_ATTACHED_*.
var xdpModes = [...]string{"", "driver", "generic", "offload", "multi"}

func xdpPrograms(nest *Attrs, l *core.Link) {
	const (
		attached  = 2 // IFLA_XDP_ATTACHED
		onlyID    = 4 // IFLA_XDP_PROG_ID
		driverID  = 5 // IFLA_XDP_DRV_PROG_ID; SKB and HW follow, in the order of xdpModes
		offloadID = 7 // IFLA_XDP_HW_PROG_ID
	)
	attrs := nest.Nested()
	for attrs.Next() {
		switch {
		case attrs.Type == attached && int(attrs.Uint8()) < len(xdpModes):
			l.XDPMode = xdpModes[attrs.Uint8()]
		case attrs.Type == attached:
			l.XDPMode = strconv.Itoa(int(attrs.Uint8()))
		case attrs.Type == onlyID:
			l.XDPProgram = attrs.Uint32()
		case attrs.Type >= driverID && attrs.Type <= offloadID:
			l.XDPPrograms = append(l.XDPPrograms, core.XDPProgram{Mode: xdpModes[attrs.Type-driverID+1], ID: attrs.Uint32()})
		}
	}
	if l.XDPPrograms == nil && l.XDPProgram != 0 { // before Linux 4.19
		l.XDPPrograms = []core.XDPProgram{{Mode: l.XDPMode, ID: l.XDPProgram}}
	}
	nest.Fail(attrs.Err)
}
