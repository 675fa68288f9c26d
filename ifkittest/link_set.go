package ifkittest

import (
	"cmp"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func (ns *namespace) setLink(c *core.SetLink) error {
	link := ns.link(c.Index)
	if link == nil {
		return errNoDevice
	}
	home, err := ns.target(c.Namespace, c.NamespacePID)
	if err := cmp.Or(err, ns.checkAttributes(link, c)); err != nil {
		return err
	}
	name := cmp.Or(c.Name, link.Name)
	if home != ns || name != link.Name {
		if err := home.checkName(name); err != nil {
			return err
		}
	}
	index := c.Index
	if home != ns {
		if link.Type == core.LinkTypeLoopback || link.Kind == "bridge" {
			return errInvalid.because("the link cannot leave its namespace")
		}
		index = ns.move(index, home, name)
	}
	home.setAttributes(index, name, c)
	if master, given := c.Master.Get(); given {
		if err := home.setMaster(index, master); err != nil {
			return err
		}
	}
	if up, given := c.Up.Get(); given {
		if parent := home.parent(home.link(index)).link(); up && link.Kind == "vlan" && parent != nil && !isUp(parent) {
			return errLinkDown
		}
		home.setUp(index, up)
	}
	return nil
}

func (ns *namespace) checkAttributes(link *core.Link, c *core.SetLink) error {
	const leastMTU, mostMTU = 68, 65535
	parent := ns.parent(link).link()
	switch mtu, mac := c.MTU, c.HardwareAddr; {
	case mtu.Valid && link.Type == core.LinkTypeEthernet && (mtu.Value < leastMTU || mtu.Value > mostMTU):
		return errInvalid.because("the MTU is outside the device's range")
	case mtu.Valid && parent != nil && link.Kind != "veth" && mtu.Value > parent.MTU:
		return errRange.because("the MTU is greater than the parent's")
	case mac != "" && len(mac) != len(link.HardwareAddr):
		return errInvalid.because("the link's hardware addresses are of another length")
	case mac != "" && link.Type == core.LinkTypeEthernet && (mac[0]&1 != 0 || mac == "\x00\x00\x00\x00\x00\x00"):
		return refusal{number: errNoAddress.number, means: errInvalid.means, reason: "not a unicast address"}
	}
	return nil
}

func (ns *namespace) setAttributes(index int, name string, c *core.SetLink) {
	old := ns.link(index)
	delete(ns.indexes, old.Name)
	ns.indexes[name] = index
	ns.edit(index, func(l *core.Link) {
		l.Name, l.MTU, l.Alias = name, c.MTU.Or(l.MTU), c.Alias.Or(l.Alias)
		l.HardwareAddr = cmp.Or(c.HardwareAddr, l.HardwareAddr)
		l.QueueLength, l.Group = cmp.Or(c.QueueLength, l.QueueLength), cmp.Or(c.Group, l.Group)
		l.Flags = l.Flags&^(c.FlagsOff&^core.LinkUp) | c.FlagsOn&^core.LinkUp
	})
	for _, a := range ns.addressesOf(index) {
		if name != old.Name && a.Label == old.Name {
			relabelled := *a
			relabelled.Label = name
			ns.addresses.put(a, relabelled)
		}
	}
	if c.HardwareAddr != "" {
		ns.neighbors.removeAll(func(n *core.Neighbor) bool { return n.LinkIndex == index && n.Flags&core.NeighborProxy == 0 })
	}
	if c.MTU.Valid {
		ns.lowerChildrensMTU(index)
	}
}

func (ns *namespace) lowerChildrensMTU(index int) {
	mtu := ns.link(index).MTU
	for _, child := range ns.children(index) {
		if l := child.link(); l.Kind != "veth" && l.MTU > mtu {
			child.ns.edit(child.index, func(l *core.Link) { l.MTU = mtu })
			child.ns.lowerChildrensMTU(child.index)
		}
	}
}

// move returns the link's index in its new home. It arrives down, with no rows.
func (ns *namespace) move(index int, home *namespace, name string) int {
	children, parent := ns.children(index), ns.parent(ns.link(index))
	link := ns.unregister(index)
	if home.link(index) != nil {
		link.Index = home.lastIndex + 1
	}
	link.Name = name
	home.register(link)
	if parent.link() != nil {
		home.setParent(link.Index, parent.ns, parent.index)
	}
	for _, child := range children {
		child.ns.setParent(child.index, home, link.Index)
	}
	return link.Index
}

func (ns *namespace) setMaster(index, masterIndex int) error {
	link, master := ns.link(index), ns.link(masterIndex)
	switch {
	case link.Master == masterIndex:
		return nil
	case masterIndex == 0:
		ns.release(index)
		return nil
	case master == nil:
		return errInvalid.because("no such master")
	case !slices.Contains([]string{"bridge", "bond", "vrf"}, master.Kind):
		return errUnsupported.because("a " + cmp.Or(master.Kind, "physical link") + " takes no ports")
	case link.Kind == master.Kind && link.Kind != "bond", ns.restsOn(index, masterIndex), ns.restsOn(masterIndex, index):
		return errLoop
	case master.Kind == "bridge" && link.Type != core.LinkTypeEthernet:
		return errInvalid.because("a bridge's port must be Ethernet")
	}
	ns.release(index)
	ns.edit(index, func(l *core.Link) {
		l.Master, l.MasterKind = masterIndex, master.Kind
		if master.Kind == "bridge" {
			l.Details.Port = core.Settings{
				{Name: setting.BridgePortHairpin.Name}, {Name: setting.BridgePortIsolated.Name},
				{Name: setting.BridgePortLearning.Name, Number: 1}, {Name: setting.BridgePortUnicastFlood.Name, Number: 1},
			}
			l.Details.VLANs = []core.BridgeVLAN{{First: 1, Last: 1, Untagged: true, Default: true}}
		}
	})
	ns.refresh(masterIndex)
	return nil
}

// restsOn reports whether a link's packets pass through another, or it is that one.
func (ns *namespace) restsOn(index, lower int) bool {
	link := ns.link(index)
	if link == nil || index == lower {
		return link != nil
	}
	return link.Kind != "veth" && !link.ParentNamespaceID.Valid && ns.restsOn(link.Parent.Value, lower) ||
		slices.ContainsFunc(ns.ports(index), func(port *core.Link) bool { return ns.restsOn(port.Index, lower) })
}

func (ns *namespace) release(index int) {
	master := ns.link(index).Master
	if master == 0 {
		return
	}
	ns.entries.removeAll(func(e *core.ForwardingEntry) bool { return e.LinkIndex == index && e.Master != 0 })
	ns.edit(index, func(l *core.Link) { l.Master, l.MasterKind, l.Details.Port, l.Details.VLANs = 0, "", nil, nil })
	ns.refresh(master)
}

func (ns *namespace) addAltName(c core.AddAltName) error {
	switch {
	case ns.link(c.Index) == nil:
		return errNoDevice
	case ns.indexes[c.Name] != 0:
		return errExists
	}
	ns.indexes[c.Name] = c.Index
	ns.edit(c.Index, func(l *core.Link) { l.AltNames = append(slices.Clip(l.AltNames), c.Name) })
	return nil
}

func (ns *namespace) deleteAltName(c core.DeleteAltName) error {
	switch link := ns.link(c.Index); {
	case link == nil:
		return errNoDevice
	case !slices.Contains(link.AltNames, c.Name):
		return errNoEntry
	}
	delete(ns.indexes, c.Name)
	ns.edit(c.Index, func(l *core.Link) {
		l.AltNames = slices.DeleteFunc(slices.Clone(l.AltNames), func(name string) bool { return name == c.Name })
	})
	return nil
}
