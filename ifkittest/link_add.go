package ifkittest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/vlanset"
)

// The kinds that rest on a parent, and those that carry bare IP packets.
var (
	stackedKinds = []string{"vlan", "macvlan", "macvtap", "ipvlan", "ipvtap", "macsec"}
	bareKinds    = []string{"tun", "wireguard", "ipip", "sit", "ip6tnl", "gre", "ip6gre", "vti", "vti6", "xfrm", "bareudp"}
)

func isKnownKind(kind string) bool {
	return slices.Contains([]string{"veth", "dummy", "ifb", "wireguard"}, kind) ||
		slices.ContainsFunc(setting.Tables(), func(t setting.Table) bool { return t.Group == setting.Group{Place: setting.OfKind, Kind: kind} })
}

// newLink returns a link of that kind with the kernel's defaults, and no name.
func (ns *namespace) newLink(kind string) core.Link {
	ns.lastIndex++
	link := core.Link{
		Index: ns.lastIndex, Kind: kind, MTU: 1500, State: core.LinkStateDown, Qdisc: "noqueue",
		Group: core.Some[uint32](0), QueueLength: core.Some[uint32](1000), Details: new(core.LinkDetails),
	}
	if slices.Contains(bareKinds, kind) {
		link.Type, link.Flags = core.LinkTypeNone, core.LinkPointToPoint|core.LinkNoARP
	} else {
		link.Type, link.Flags = core.LinkTypeEthernet, core.LinkBroadcast|core.LinkMulticast
		link.HardwareAddr, link.BroadcastAddr = ns.machine.newHardwareAddr(), "\xff\xff\xff\xff\xff\xff"
	}
	for _, stack := range ns.stacks.all() {
		link.Details.Device = append(link.Details.Device, forwardingSetting(stack))
	}
	return link
}

func (ns *namespace) register(link core.Link) {
	ns.lastIndex = max(ns.lastIndex, link.Index)
	for _, name := range append([]string{link.Name}, link.AltNames...) {
		ns.indexes[name] = link.Index
	}
	ns.links.add(link)
}

func (ns *namespace) checkName(name string) error {
	const longest = 15
	switch {
	case len(name) > longest:
		return errRange.because("the name is longer than 15 bytes")
	case name == "." || name == ".." || strings.ContainsAny(name, "/: \t\n\v\f\r"):
		return errInvalid.because("not a valid name")
	case ns.indexes[name] != 0:
		return errExists
	}
	return nil
}

// target returns the namespace that a change names, or this one.
func (ns *namespace) target(path string, pid int) (*namespace, error) {
	switch {
	case pid != 0:
		return nil, errUnsupported.because("the machine has no processes")
	case path == "":
		return ns, nil
	case ns.machine.namespaces[path] == nil:
		return nil, errNoEntry.because("no such namespace")
	}
	return ns.machine.namespaces[path], nil
}

// addLink leaves nothing behind if any part of the change is refused.
func (ns *namespace) addLink(c *core.AddLink) error {
	switch {
	case !isKnownKind(c.Kind):
		return errUnsupported.because("Unknown device type")
	case c.Peer != nil && c.Kind != "veth":
		return errUnsupported.because("only a veth has a peer")
	}
	near, index, err := ns.addEnd(c, c.Kind)
	if err != nil {
		return err
	}
	if c.Kind == "veth" {
		peer := cmp.Or(c.Peer, &core.AddLink{})
		far, farIndex, err := ns.addEnd(peer, c.Kind)
		if err != nil {
			near.destroy(index)
			return err
		}
		near.setParent(index, far, farIndex)
		far.setParent(farIndex, near, index)
		far.refresh(farIndex)
	}
	near.refresh(index)
	return nil
}

func (ns *namespace) addEnd(c *core.AddLink, kind string) (*namespace, int, error) {
	home, err := ns.target(c.Namespace, c.NamespacePID)
	if err != nil {
		return nil, 0, err
	}
	link := home.newLink(kind)
	link.Name = c.Name
	for n := 0; link.Name == "" || c.Name == "" && home.indexes[link.Name] != 0; n++ {
		link.Name = kind + strconv.Itoa(n)
	}
	link.Details.Kind, err = merged(nil, c.Settings, setting.Group{Place: setting.OfKind, Kind: kind}, true)
	if err := cmp.Or(home.checkName(link.Name), err, ns.stack(&link, c.Parent)); err != nil {
		return nil, 0, err
	}
	home.register(link)
	if slices.Contains(stackedKinds, kind) {
		home.setParent(link.Index, ns, c.Parent)
	}
	err = home.setLink(&core.SetLink{
		Index: link.Index, HardwareAddr: c.HardwareAddr, QueueLength: c.QueueLength, Up: core.Some(c.Up),
		MTU: core.Optional[uint32]{Value: c.MTU, Valid: c.MTU != 0}, Master: core.Some(c.Master),
	})
	if err != nil {
		home.destroy(link.Index)
	}
	return home, link.Index, err
}

// stack gives a new link what it takes from its parent.
func (ns *namespace) stack(link *core.Link, parentIndex int) error {
	parent := ns.link(parentIndex)
	switch {
	case !slices.Contains(stackedKinds, link.Kind):
		return nil
	case parentIndex == 0:
		return errInvalid.because("a " + link.Kind + " needs a parent")
	case parent == nil:
		return errNoDevice
	}
	link.MTU = parent.MTU
	if link.Kind != "vlan" {
		return nil
	}
	id, given := link.Details.Kind.Lookup(setting.VLANID.Name)
	if !given || id.Number > vlanset.Last {
		return errInvalid.because("a VLAN needs an id of at most 4094")
	}
	for _, sibling := range ns.children(parentIndex) {
		if taken, _ := sibling.link().Details.Kind.Lookup(id.Name); sibling.link().Kind == "vlan" && taken == id {
			return errExists
		}
	}
	link.HardwareAddr = parent.HardwareAddr
	return nil
}

func (ns *namespace) deleteLink(index int) error {
	switch link := ns.link(index); {
	case link == nil:
		return errNoDevice
	case link.Kind == "":
		return errUnsupported
	}
	ns.destroy(index)
	return nil
}

// destroy removes a link with all that rests on it, a veth's peer included.
func (ns *namespace) destroy(index int) {
	if ns.link(index) == nil {
		return
	}
	dependents := ns.children(index)
	for _, other := range ns.links.all() {
		if underlay, _ := other.Details.Kind.Lookup(setting.VXLANUnderlay.Name); other.Kind == "vxlan" && underlay.Number == uint64(index) {
			dependents = append(dependents, place{ns, other.Index})
		}
	}
	ns.unregister(index)
	for _, dependent := range dependents {
		dependent.ns.destroy(dependent.index)
	}
}

// unregister takes a link and its rows out of the namespace, and returns it.
func (ns *namespace) unregister(index int) core.Link {
	ns.setUp(index, false)
	for _, port := range ns.ports(index) {
		ns.release(port.Index)
	}
	ns.release(index)
	for _, a := range slices.Backward(ns.addressesOf(index)) {
		ns.removeAddress(a)
	}
	ns.routes.removeAll(func(r *core.Route) bool { return leavesBy(r, index) })
	ns.neighbors.removeAll(func(n *core.Neighbor) bool { return n.LinkIndex == index })
	ns.entries.removeAll(func(e *core.ForwardingEntry) bool { return e.LinkIndex == index })
	link := ns.link(index)
	for _, name := range append([]string{link.Name}, link.AltNames...) {
		delete(ns.indexes, name)
	}
	ns.links.remove(link)
	return *link
}
