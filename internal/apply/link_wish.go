package apply

import (
	"cmp"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/vlanset"
)

// linkWish is a link as it should be. What is absent is left alone.
type linkWish struct {
	id   int
	name string
	kind string
	// position is the link's in the file, or -1.
	position       int
	parent, master core.Optional[int]
	// foreign is set if the link leads to another namespace, and so cannot be made.
	foreign            bool
	mtu, queue, group  core.Optional[uint32]
	alias              core.Optional[string]
	mac                core.HardwareAddr
	on, off            core.LinkFlags
	altNames           []string
	vlans              []core.BridgeVLAN
	hasNames, hasVLANs bool

	device, ofKind, port settingsWish
	// depth counts the links that it rests on, one on another.
	depth int
}

const zeroMAC = "\x00\x00\x00\x00\x00\x00"

// wishOf returns a wish for all of a link of a reading.
func (g *goal) wishOf(v *view, l *core.Link) *linkWish {
	modes := g.kernel.Modes | core.LinkUp
	w := &linkWish{
		id: l.Index, name: l.Name, kind: l.Kind, position: -1,
		parent: core.Some(localParent(l)), master: core.Some(l.Master), foreign: l.ParentNamespaceID.Valid,
		mtu: core.Some(l.MTU), queue: l.QueueLength, group: l.Group, alias: core.Some(l.Alias), mac: g.settableAddress(l),
		on: l.Flags & modes, off: modes &^ l.Flags, altNames: l.AltNames, hasNames: true,
	}
	if d := l.Details; d != nil {
		exactly := func(list core.Settings, group settingGroup) settingsWish {
			return settingsWish{list: writable(list, group), exact: true, revision: setting.Revision}
		}
		w.device = exactly(d.Device, g.group(setting.OfDevice, ""))
		w.ofKind = exactly(d.Kind, g.group(setting.OfKind, l.Kind))
		w.port = exactly(d.Port, g.group(setting.OfPort, l.MasterKind))
		w.vlans, w.hasVLANs = d.VLANs, v.asked.With&core.WithBridgeVLANs != 0
	}
	return w
}

// settableAddress is empty where the address only follows from something else:
// a tunnel's end, a parent, or the last port of a bridge that has none left.
func (g *goal) settableAddress(l *core.Link) core.HardwareAddr {
	if l.Type != core.LinkTypeEthernet || l.HardwareAddr == zeroMAC || slices.Contains(g.kernel.SharesAddress, l.Kind) {
		return ""
	}
	return l.HardwareAddr
}

// inherit fills in what the wish leaves alone from one for the link as it is,
// since a link that is made anew would lose that.
func (w *linkWish) inherit(old *linkWish) {
	w.master, w.alias, w.mac = cmp.Or(w.master, old.master), cmp.Or(w.alias, old.alias), cmp.Or(w.mac, old.mac)
	w.mtu, w.queue, w.group = cmp.Or(w.mtu, old.mtu), cmp.Or(w.queue, old.queue), cmp.Or(w.group, old.group)
	if !w.hasNames {
		w.altNames, w.hasNames = old.altNames, true
	}
	merge := func(into *settingsWish, from settingsWish) {
		if !into.exact {
			into.list = mergeSettings(from.list, into.list)
		}
	}
	if w.master == old.master {
		merge(&w.port, old.port)
		if !w.hasVLANs {
			w.vlans, w.hasVLANs = old.vlans, old.hasVLANs && (w.master.Value != 0 || w.kind == old.kind)
		}
	}
	kept := core.LinkUp
	if w.kind == old.kind {
		w.parent, kept = cmp.Or(w.parent, old.parent), old.on|old.off
		merge(&w.device, old.device)
		merge(&w.ofKind, old.ofKind)
	}
	kept &^= w.on | w.off
	w.on, w.off = w.on|old.on&kept, w.off|old.off&kept
}

// lower returns the link that must be there first, or 0.
func (g *goal) lower(w *linkWish) int {
	if w.kind == g.kernel.PeerKind {
		return 0
	}
	underlay, _ := underlayIn(w.ofKind.list)
	return cmp.Or(underlay, w.parent.Value)
}

// isTunnel reports whether a link's parent only mirrors a setting.
func isTunnel(kind string) bool {
	return setting.Group{Place: setting.OfKind, Kind: kind}.Find(setting.VXLANUnderlay.Name) != nil
}

// linkChanges is what differs between a link and the wish for it.
type linkChanges struct {
	// set has neither Index, Up nor Master.
	set                  core.SetLink
	up                   core.Optional[bool]
	master               core.Optional[int]
	device, kind, port   core.Settings
	newNames, oldNames   []string
	putVLANs, takenVLANs []core.BridgeVLAN
	// readdresses is set if the link's addresses must go first, and be added again.
	readdresses bool
}

func differing[T comparable](wanted core.Optional[T], have T) core.Optional[T] {
	if wanted.Value == have {
		return core.Optional[T]{}
	}
	return wanted
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func (c *comparison) changesOf(w *linkWish, have *core.Link) (d linkChanges) {
	d.set = core.SetLink{
		MTU: differing(w.mtu, have.MTU), Alias: differing(w.alias, have.Alias),
		FlagsOn: w.on &^ have.Flags &^ core.LinkUp, FlagsOff: w.off & have.Flags &^ core.LinkUp,
	}
	if have.QueueLength.Valid {
		d.set.QueueLength = differing(w.queue, have.QueueLength.Value)
	}
	if have.Group.Valid {
		d.set.Group = differing(w.group, have.Group.Value)
	}
	if w.mac != have.HardwareAddr {
		d.set.HardwareAddr = w.mac
	}
	if (w.on|w.off)&core.LinkUp != 0 {
		d.up = differing(core.Some(w.on&core.LinkUp != 0), isUp(have))
	}
	d.master = differing(w.master, have.Master)
	if w.master.Value != 0 && c.link(w.master.Value) == nil {
		d.master = w.master // it is made anew
	}
	masterKind := have.MasterKind
	if d.master.Valid {
		masterKind = c.kindOf(d.master.Value)
	}
	if master := c.kernel.Masters[masterKind]; master.SetsAddress {
		d.set.HardwareAddr = ""
	}
	if master := c.kernel.Masters[masterKind]; master.HoldsMTU && !d.master.Valid {
		d.set.MTU = core.Optional[uint32]{}
	}
	details := detailsOf(have)
	d.device, _ = w.device.differences(details.Device, c.group(setting.OfDevice, ""))
	d.readdresses = slices.ContainsFunc(d.device, func(s core.Setting) bool { return slices.Contains(c.kernel.BeforeAddresses, s.Name) })
	d.kind, _ = w.ofKind.differences(details.Kind, c.group(setting.OfKind, have.Kind))
	if !d.master.Valid {
		d.port, _ = w.port.differences(details.Port, c.group(setting.OfPort, masterKind))
	}
	if w.hasNames {
		d.newNames, d.oldNames = without(w.altNames, have.AltNames), without(have.AltNames, w.altNames)
	}
	if w.hasVLANs && !d.master.Valid && !slices.Equal(w.vlans, details.VLANs) {
		d.putVLANs, d.takenVLANs = vlanChanges(details.VLANs, w.vlans)
	}
	return d
}

func vlanChanges(have, want []core.BridgeVLAN) (put, taken []core.BridgeVLAN) {
	old, now, gone := vlanset.Of(have...), vlanset.Of(want...), new(vlanset.Set)
	for id := range now {
		gone[id].Carried = old[id].Carried && !now[id].Carried
		if now[id] == old[id] {
			now[id] = vlanset.Membership{}
		}
	}
	return now.Ranges(), gone.Ranges()
}

// shapes reports whether the links on this one must wait for it.
func (d *linkChanges) shapes() bool {
	return d.set != core.SetLink{} || d.up.Valid || len(d.device)+len(d.kind) > 0
}

func (d *linkChanges) isEmpty() bool {
	return !d.shapes() && !d.master.Valid && len(d.port)+len(d.newNames)+len(d.oldNames)+len(d.putVLANs)+len(d.takenVLANs) == 0
}

// dropsRows reports whether the kernel may drop rows of the link meanwhile.
func (d *linkChanges) dropsRows() bool {
	const leastIPv6MTU = 1280
	return d.up == core.Some(false) || d.master.Valid || d.set.HardwareAddr != "" || d.set.MTU.Valid && d.set.MTU.Value < leastIPv6MTU ||
		(d.set.FlagsOn|d.set.FlagsOff)&core.LinkNoARP != 0 || len(d.kind)+len(d.takenVLANs) > 0 || d.readdresses
}

// shown returns the link as the plan shows it afterwards.
func (c *comparison) shown(w *linkWish, have *core.Link) *core.Link {
	l, d := *have, c.changesOf(w, have)
	l.Kind, l.MTU, l.Alias, l.HardwareAddr = w.kind, d.set.MTU.Or(l.MTU), d.set.Alias.Or(l.Alias), cmp.Or(d.set.HardwareAddr, l.HardwareAddr)
	l.QueueLength, l.Group, l.Flags = cmp.Or(d.set.QueueLength, l.QueueLength), cmp.Or(d.set.Group, l.Group), l.Flags&^w.off|w.on
	if w.parent.Valid && w.parent.Value != localParent(have) {
		l.Parent, l.ParentName = differing(w.parent, 0), c.ids.names[w.parent.Value]
		l.ParentNamespaceID, l.ParentNamespace = core.Optional[int32]{}, ""
	}
	if len(d.newNames)+len(d.oldNames) > 0 {
		l.AltNames = w.altNames
	}
	details := *detailsOf(have)
	details.Device, details.Kind = mergeSettings(details.Device, d.device), mergeSettings(details.Kind, d.kind)
	details.Port = mergeSettings(details.Port, d.port)
	if w.kind != have.Kind {
		details.Kind = w.ofKind.list
	}
	if d.master.Valid && d.master.Value != have.Master {
		l.Master, l.MasterName, l.MasterKind = d.master.Value, c.ids.names[d.master.Value], c.kindOf(d.master.Value)
		details.Port, details.VLANs = w.port.list, nil
	}
	if w.hasVLANs {
		details.VLANs = w.vlans
	}
	if have.Details != nil || len(details.Device)+len(details.Kind)+len(details.Port)+len(details.VLANs) > 0 {
		l.Details = new(details)
	}
	return &l
}
