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
	attrs := d.Order.Attrs(body[linkHeaderLen:])
	if attrs.Find(linkName) {
		ref.Name = d.Strings.Copy(attrs.Text())
	}
	return true, identified(ref.Index, ref.Name, attrs.Err)
}

func identified(index int, name string, err error) error {
	if err == nil && (index <= 0 || name == "") {
		return malformed("link has no index or no name")
	}
	return err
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
	t := d.attrsOf(all)
	l.Name, l.MTU, l.State = d.Strings.Copy(t.Text(linkName)), t.Uint32(linkMTU), core.LinkState(t.Uint8(linkOperState))
	l.HardwareAddr = core.HardwareAddr(d.Strings.Copy(t.Value(linkAddress)))
	l.BroadcastAddr = core.HardwareAddr(d.broadcast.string(t.Value(linkBroadcast)))
	l.Qdisc = d.qdisc.string(t.Text(linkQdisc))
	l.Group, l.QueueLength = optional32(t, linkGroup), optional32(t, linkQueueLength)
	l.ProtoDown = t.Uint8(linkProtoDown) != 0
	const dormant = 1 // IF_LINK_MODE_DORMANT
	if mode := t.Uint8(linkMode); mode == dormant {
		l.Dormant = true
	} else {
		l.OtherMode = mode
	}
	if t.Has(linkParent) {
		l.Parent = core.Some(int(int32(t.Uint32(linkParent))))
	}
	if t.Has(linkInfo) {
		d.linkKinds(t, l)
	}
	d.unusualLinkAttrs(t, functions, l)
	if d.With&(core.WithStats|core.WithIPv6Stats) != 0 {
		d.linkCounters(t, l)
	}
	err = identified(l.Index, l.Name, t.Err)
	if err == nil && d.With&core.WithDetails != 0 {
		l.Details, err = d.linkDetails(all, l)
	}
	return true, err
}

// unusualLinkAttrs decodes what most links lack. Functions is the list if it is not in t.
func (d *Decoder) unusualLinkAttrs(t *netlink.Table, functions []byte, l *core.Link) {
	if t.Has(linkParentNamespace) {
		l.ParentNamespaceID = core.Some(int32(t.Uint32(linkParentNamespace)))
	}
	if t.Has(linkMaster) {
		l.Master = int(int32(t.Uint32(linkMaster)))
	}
	if t.Has(linkPermAddress) {
		l.PermanentAddr = core.HardwareAddr(d.Strings.Copy(t.Value(linkPermAddress)))
	}
	if t.Has(linkAlias) {
		l.Alias = d.Strings.Copy(t.Text(linkAlias))
	}
	// Every link has IFLA_XDP, but without a program it holds only a mode of 0.
	const onlyMode = 8
	if xdp := t.Value(linkXDP); len(xdp) > 0 && (len(xdp) != onlyMode || xdp[netlink.AttrHeaderLen] != 0) {
		t.Fail(xdpPrograms(d.Order.Attrs(xdp), l))
	}
	if t.Has(linkProperties) {
		attrs := d.Order.Attrs(t.Value(linkProperties))
		for attrs.Find(linkAltName) {
			l.AltNames = append(l.AltNames, attrs.String())
		}
		t.Fail(attrs.Err)
	}
	if t.Has(linkProtoDownReason) {
		const value = 2 // IFLA_PROTO_DOWN_REASON_VALUE
		attrs := d.Order.Attrs(t.Value(linkProtoDownReason))
		if attrs.Find(value) {
			l.ProtoDownReasons = attrs.Uint32()
		}
		t.Fail(attrs.Err)
	}
	if t.Has(linkVFCount) {
		d.linkFunctions(t, functions, l)
	}
}

func (d *Decoder) linkKinds(t *netlink.Table, l *core.Link) {
	info := t.Value(linkInfo)
	if string(info) == d.plainInfo {
		l.Kind = d.plainKind
		return
	}
	attrs := netlink.Order(d.Order).Attrs(info)
	for attrs.Next() {
		switch attrs.Type {
		case infoKind:
			l.Kind = d.kind.string(attrs.Text())
		case infoMasterKind:
			l.MasterKind = d.masterKind.string(attrs.Text())
		}
	}
	if attrs.Err == nil && len(info) == align(netlink.AttrHeaderLen+len(l.Kind)+1) && l.MasterKind == "" {
		d.plainInfo, d.plainKind = d.Strings.Copy(info), l.Kind
	}
	t.Fail(attrs.Err)
}

// xdpModes is by XDP_ATTACHED_*.
var xdpModes = [...]string{"", "driver", "generic", "offload", "multi"}

func xdpPrograms(attrs Attrs, l *core.Link) error {
	const (
		attached  = 2 // IFLA_XDP_ATTACHED
		onlyID    = 4 // IFLA_XDP_PROG_ID
		driverID  = 5 // IFLA_XDP_DRV_PROG_ID; SKB and HW follow, in the order of xdpModes
		offloadID = 7 // IFLA_XDP_HW_PROG_ID
	)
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
	return attrs.Err
}
