package ifkittest

import (
	"cmp"

	"github.com/ifkit/ifkit/core"
)

func (ns *namespace) putNeighbor(c *core.PutNeighbor) error {
	n, link := c.Neighbor, ns.link(c.Neighbor.LinkIndex)
	isProxy := n.Flags&core.NeighborProxy != 0
	switch {
	case link == nil && (n.LinkIndex != 0 || !isProxy):
		return errNoDevice
	case link != nil && n.HardwareAddr != "" && len(n.HardwareAddr) != len(link.HardwareAddr):
		return errInvalid.because("the link's hardware addresses are of another length")
	}
	old := ns.neighbors.find(&n, nil)
	if err := checkMode(c.Mode, old != nil); err != nil && !isProxy {
		return err
	}
	n.LinkName = ""
	if link != nil {
		n.LinkType = link.Type
	}
	if n.State == core.NeighborNone || n.State == core.NeighborIncomplete || n.State == core.NeighborFailed {
		n.HardwareAddr = ""
	}
	ns.neighbors.put(old, n)
	return nil
}

func (ns *namespace) deleteNeighbor(like *core.Neighbor) error {
	old := ns.neighbors.find(like, nil)
	if old == nil {
		return errNoEntry
	}
	ns.neighbors.remove(old)
	return nil
}

// placeEntry gives an entry the bridge of its port, unless it is for a VXLAN link's own table.
func (ns *namespace) placeEntry(e *core.ForwardingEntry) error {
	if err := unname(ns, e); err != nil {
		return err
	}
	link := ns.link(e.LinkIndex)
	switch {
	case e.Master == 0 && link.Kind == "vxlan":
	case link.Kind == "bridge":
		e.Master = link.Index
	case link.MasterKind == "bridge" && agrees(e.Master, link.Master):
		e.Master = link.Master
	default:
		return errUnsupported.because("neither a bridge's port nor a VXLAN link")
	}
	return nil
}

func (ns *namespace) putEntry(c *core.PutForwardingEntry) error {
	e := c.Entry
	if err := ns.placeEntry(&e); err != nil {
		return err
	}
	if e.Master == 0 && !e.Remote.IsValid() && e.NextHopID == 0 {
		return errInvalid.because("a VXLAN link's entry needs a remote")
	}
	e.State = cmp.Or(e.State, core.ForwardingStateStatic)
	old := ns.entries.find(&e, func(old *core.ForwardingEntry) bool { return c.Mode != core.Append || old.Remote == e.Remote })
	if err := checkMode(c.Mode, old != nil); err != nil {
		return err
	}
	if old != nil && old.Remote != e.Remote {
		ns.entries.remove(old)
		old = nil
	}
	ns.entries.put(old, e)
	return nil
}

func (ns *namespace) deleteEntry(like *core.ForwardingEntry) error {
	if err := ns.placeEntry(like); err != nil {
		return err
	}
	var err error = errNoEntry
	for _, e := range ns.entries.group(like) {
		if e.LinkIndex == like.LinkIndex && agrees(like.Remote, e.Remote) {
			ns.entries.remove(e)
			err = nil
		}
	}
	return err
}
