package ifkittest

import (
	"cmp"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// place is a link anywhere on the machine.
type place struct {
	ns    *namespace
	index int
}

// link is nil for a link that is gone, or that a snapshot only mentions.
func (p place) link() *core.Link {
	if p.ns == nil {
		return nil
	}
	return p.ns.link(p.index)
}

func (ns *namespace) link(index int) *core.Link { return ns.links.find(&core.Link{Index: index}, nil) }

func (ns *namespace) sortedLinks() []*core.Link {
	links := ns.links.all()
	slices.SortFunc(links, func(a, b *core.Link) int { return cmp.Compare(a.Index, b.Index) })
	return links
}

// edit changes a copy of a link, and stores it if that made a difference.
func (ns *namespace) edit(index int, change func(*core.Link)) {
	old := ns.link(index)
	link := copyOf(old)
	change(&link)
	if !same(old, &link) {
		ns.links.put(old, link)
	}
}

func isUp(l *core.Link) bool { return l.Flags&core.LinkUp != 0 }

func hasCarrier(l *core.Link) bool {
	return isUp(l) && (l.State == core.LinkStateUp || l.State == core.LinkStateUnknown)
}

func (ns *namespace) parent(l *core.Link) place {
	if !l.ParentNamespaceID.Valid {
		return place{ns, l.Parent.Value}
	}
	for _, other := range ns.machine.namespaces {
		if other.id == l.ParentNamespaceID.Value {
			return place{other, l.Parent.Value}
		}
	}
	return place{}
}

func (ns *namespace) setParent(index int, parentHome *namespace, parentIndex int) {
	ns.edit(index, func(l *core.Link) {
		l.Parent, l.ParentNamespaceID, l.ParentNamespace = core.Some(parentIndex), core.Optional[int32]{}, ""
		if parentHome != ns {
			l.ParentNamespaceID, l.ParentNamespace = core.Some(parentHome.id), parentHome.name
		}
	})
}

// children lists the links whose parent this one is, in any namespace.
func (ns *namespace) children(index int) (children []place) {
	for _, other := range ns.machine.namespaces {
		for _, group := range other.links.groups {
			if l := group[0]; l.Parent.Value == index && other.parent(l).ns == ns {
				children = append(children, place{other, l.Index})
			}
		}
	}
	slices.SortFunc(children, func(a, b place) int { return cmp.Or(cmp.Compare(a.ns.id, b.ns.id), a.index-b.index) })
	return children
}

func (ns *namespace) ports(index int) []*core.Link {
	return slices.DeleteFunc(ns.sortedLinks(), func(l *core.Link) bool { return l.Master != index })
}

// setUp switches a link, and the VLANs on it.
func (ns *namespace) setUp(index int, up bool) {
	if isUp(ns.link(index)) == up {
		return
	}
	if !up {
		ns.dropRowsOfDownLink(index)
	}
	ns.edit(index, func(l *core.Link) {
		l.Flags ^= core.LinkUp
		ns.fillState(l)
	})
	if up {
		ns.addRowsOfUpLink(index)
	}
	for _, child := range ns.children(index) {
		if child.link().Kind == "vlan" {
			child.ns.setUp(child.index, up)
		}
	}
	ns.carrierChanged(index)
}

// fillState works out a link's carrier from the links around it.
func (ns *namespace) fillState(l *core.Link) {
	state := core.LinkStateUp
	switch parent := ns.parent(l).link(); {
	case !isUp(l):
		state = core.LinkStateDown
	case l.Kind == "veth" && parent != nil && !isUp(parent), l.Kind != "veth" && parent != nil && !hasCarrier(parent):
		state = core.LinkStateLowerLayerDown
	case parent != nil:
	case l.Kind == "bridge" || l.Kind == "bond":
		if ports := ns.ports(l.Index); len(ports) == 0 && l.Kind == "bridge" {
			state = core.LinkStateUnknown
		} else if !slices.ContainsFunc(ports, hasCarrier) {
			state = core.LinkStateDown
		}
	case ns.unplugged[l.Index]:
		state = core.LinkStateDown
	case l.Type == core.LinkTypeLoopback || l.Kind != "" && l.Kind != "veth":
		state = core.LinkStateUnknown // such a driver does not tell
	}
	l.State, l.Flags = state, l.Flags&^(core.LinkRunning|core.LinkLowerUp)
	if hasCarrier(l) {
		l.Flags |= core.LinkRunning | core.LinkLowerUp
	}
}

// refresh brings a link's carrier up to date.
func (ns *namespace) refresh(index int) {
	if ns.link(index) == nil {
		return
	}
	had := hasCarrier(ns.link(index))
	ns.edit(index, ns.fillState)
	if had != hasCarrier(ns.link(index)) {
		ns.carrierChanged(index)
	}
}

func (ns *namespace) carrierChanged(index int) {
	link := ns.link(index)
	if hasCarrier(link) {
		ns.addLinkLocalAddress(link)
	} else {
		ns.dropNextHopsOn(index)
	}
	ns.flagRoutesOn(index)
	for _, child := range ns.children(index) {
		child.ns.refresh(child.index)
	}
	ns.refresh(link.Master)
}

func (ns *namespace) dropRowsOfDownLink(index int) {
	ns.dropNextHopsOn(index)
	ns.routes.removeAll(func(r *core.Route) bool {
		// The host still takes packets for the IPv4 addresses of a link that is down.
		return (r.Type != core.RouteLocal || !r.Destination.Addr().Is4()) && ns.hasNoOtherWay(r, index)
	})
	for _, a := range ns.addressesOf(index) {
		if a.Prefix.Addr().Is6() {
			ns.removeAddress(a)
		}
	}
	ns.neighbors.removeAll(func(n *core.Neighbor) bool { return n.LinkIndex == index })
}

func (ns *namespace) addRowsOfUpLink(index int) {
	if ns.link(index).Type == core.LinkTypeLoopback {
		ns.addLoopbackAddresses(index)
	}
	ns.addKernelRoutes(index)
}
