package wire

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// forwardingNotice decodes an RTM_NEWNETCONF, which is the only word of a change to
// the forwarding switch of the host or of a link.
func (d *Decoder) forwardingNotice(body []byte, objects core.Objects) (backend.Notice, bool, error) {
	stack := new(core.Stack)
	ofHost, err := d.Stack(body, stack)
	if ofHost || err != nil {
		return backend.Notice{Stack: stack}, objects&core.StackObjects != 0, err
	}
	index, told := 0, false
	for attrs := d.Order.Attrs(body[stackHeaderLen:]); attrs.Next(); {
		told = told || attrs.Type == stackForwarding
		if attrs.Type == stackLink {
			index = attrs.Index()
		}
	}
	changed := core.Setting{Name: setting.DeviceIPv4Forwarding.Name}
	if stack.Family == core.IPv6 {
		changed.Name = setting.DeviceIPv6Forwarding.Name
	}
	if stack.Forwarding {
		changed.Number = 1
	}
	edit := amendDetails(func(_ *core.Link, details *core.LinkDetails) {
		if at := slices.IndexFunc(details.Device, func(s core.Setting) bool { return s.Name == changed.Name }); at >= 0 {
			details.Device = slices.Clone(details.Device)
			details.Device[at] = changed
		}
	})
	ok := told && index > 0 && isIP(body[0]) && d.With&core.WithDetails != 0
	return backend.Notice{Action: backend.Amend, LinkIndex: index, Edit: edit}, ok, nil
}

// amendDetails returns a Notice.Edit that gives edit a copy of the link's details.
func amendDetails(edit func(*core.Link, *core.LinkDetails)) func(*core.Link) {
	return func(l *core.Link) {
		if l.Details != nil {
			l.Details = new(*l.Details)
			edit(l, l.Details)
		}
	}
}

// bridgePortNotice decodes a link message of the family AF_BRIDGE, which is the only
// word of most changes to a port's settings, and to the VLANs of a port or a bridge.
func (d *Decoder) bridgePortNotice(body []byte) (backend.Notice, bool, error) {
	const (
		masterAttr = 10 // IFLA_MASTER
		portAttr   = 12 // IFLA_PROTINFO
		vlansAttr  = 26 // IFLA_AF_SPEC
	)
	if len(body) < linkHeaderLen || d.With&core.WithDetails == 0 {
		return backend.Notice{}, false, nil
	}
	var announced core.LinkDetails
	master, fromBridge := 0, true
	attrs := netlink.Order(d.Order).Attrs(body[linkHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case masterAttr:
			master = attrs.Index()
		case portAttr:
			reader := detailsReader{order: netlink.Order(d.Order)}
			announced.Port = reader.readList(&attrs, &bridgePort, "bridge", &announced)
		case vlansAttr:
			announced.VLANs, fromBridge = d.announcedVLANs(&attrs)
		}
	}
	withVLANs := d.With&core.WithBridgeVLANs != 0
	edit := amendDetails(func(l *core.Link, details *core.LinkDetails) {
		isPort := l.Master == master && l.MasterKind == "bridge"
		if isPort && announced.Port != nil {
			details.Port = announced.Port
		}
		if withVLANs && (isPort || l.Kind == "bridge") {
			details.VLANs = announced.VLANs
		}
	})
	index := int(int32(d.Order.Uint32(body[4:])))
	return backend.Notice{Action: backend.Amend, LinkIndex: index, Edit: edit}, fromBridge, attrs.Err
}

// announcedVLANs reports false for a message that would not list them: one from a
// card with a switch of its own, or one about fault management.
func (d *Decoder) announcedVLANs(nest *netlink.Attrs) (vlans []core.BridgeVLAN, listed bool) {
	const (
		cardFlags       = 0 // IFLA_BRIDGE_FLAGS
		vlanInfo        = 2 // IFLA_BRIDGE_VLAN_INFO
		faultManagement = 5 // IFLA_BRIDGE_CFM

		endsRange = 1 << 4 // BRIDGE_VLAN_INFO_RANGE_END
	)
	attrs := nest.Nested()
	for attrs.Next() {
		switch {
		case attrs.Type == cardFlags || attrs.Type == faultManagement:
			return nil, false
		case attrs.Type != vlanInfo || !attrs.Holds(4):
			continue
		}
		flags, id := attrs.Uint16(), d.Order.Uint16(attrs.Data[2:])
		if flags&endsRange != 0 && len(vlans) > 0 {
			vlans[len(vlans)-1].Last = id
		} else {
			vlan := core.BridgeVLAN{First: id, Last: id, Default: flags&bridgeVLANDefault != 0, Untagged: flags&bridgeVLANUntagged != 0}
			vlans = AppendBridgeVLANs(vlans, []core.BridgeVLAN{vlan})
		}
	}
	nest.Fail(attrs.Err)
	return vlans, true
}
