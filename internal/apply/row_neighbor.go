package apply

import (
	"fmt"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

type neighbors struct{ plain[core.Neighbor] }

func (neighbors) Links(n *core.Neighbor, visit func(string, *int, *string)) {
	visit("link", &n.LinkIndex, &n.LinkName)
}

func (neighbors) Complete(_ *resolver, w *wish[core.Neighbor]) *fieldError {
	n := &w.row
	isResolved := n.Flags&(core.NeighborProxy|core.NeighborManaged) == 0
	if !w.given.has("state") && isResolved {
		n.State, w.given = core.NeighborPermanent, w.given.with("state")
	}
	switch {
	case !n.Addr.IsValid():
		return mistake("address", "a neighbour needs one")
	case n.LinkIndex == 0 && n.Flags&core.NeighborProxy == 0:
		return mistake("link", "a neighbour needs one")
	case w.given.isAll():
	case n.HardwareAddr == "" && n.State == core.NeighborPermanent && isResolved:
		return mistake("mac", "a permanent neighbour needs one")
	case n.HardwareAddr != "" && len(n.HardwareAddr) != ethernetAddrLen && !w.given.has("link_type"):
		return mistake("mac", "%v has %d bytes, not %d", n.HardwareAddr, len(n.HardwareAddr), ethernetAddrLen)
	}
	return checkAddr("address", n.Addr, core.AnyFamily)
}

func (neighbors) OwnerOf(n *core.Neighbor, linkOf func(int) *core.Link) owner {
	link := linkOf(n.LinkIndex)
	// The kernel makes "noarp" entries for groups, and on a link that resolves nothing.
	needsNoResolution := link != nil && link.Flags&(core.LinkNoARP|core.LinkLoopback|core.LinkPointToPoint) != 0 ||
		n.Addr.IsMulticast() || n.HardwareAddr == "" || n.HardwareAddr[0]&1 != 0
	switch {
	case n.Flags&core.NeighborOwn != 0:
		return kernel
	case n.Flags&core.NeighborExternallyLearned != 0, n.Flags&core.NeighborStatic != 0 && n.State != core.NeighborPermanent:
		return daemon
	case n.Flags&(core.NeighborProxy|core.NeighborManaged) != 0, n.State == core.NeighborPermanent, n.State == core.NeighborNoARP && !needsNoResolution:
		return ownerOf(n.Protocol, false)
	}
	return learned
}

func (neighbors) Slot(n *core.Neighbor) row.Key   { return kind.Neighbors.Key(n) }
func (neighbors) Family(n *core.Neighbor) row.Key { return kind.Neighbors.Key(n) }

func (neighbors) Essence(n *core.Neighbor) core.Neighbor {
	const settable = core.NeighborProxy | core.NeighborRouter | core.NeighborManaged | core.NeighborExternallyLearned
	e := core.Neighbor{
		Addr: n.Addr, LinkIndex: n.LinkIndex, LinkName: n.LinkName, HardwareAddr: n.HardwareAddr,
		State: n.State, Flags: n.Flags & settable, Protocol: n.Protocol,
	}
	switch {
	case e.Flags&core.NeighborManaged != 0:
		e.HardwareAddr, e.State, e.Flags = "", core.NeighborNone, e.Flags&^core.NeighborRouter
	case e.State != core.NeighborPermanent && e.State != core.NeighborNoARP && e.State != core.NeighborNone:
		e.State = core.NeighborReachable // and the kernel ages it from there
	}
	return e
}

func (t neighbors) AddOps(s *slot[core.Neighbor]) {
	remove := func(n core.Neighbor) core.Change { return core.DeleteNeighbor{Neighbor: t.Essence(&n)} }
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target == nil || s.isTaken(p) {
			continue
		}
		step := s.stepOf(p)
		if p.partner >= 0 {
			// A kernel clears neither a protocol nor most flags.
			if h := &s.rows[p.partner]; h.row.Protocol != p.target.Protocol || t.Essence(h.row).Flags != t.Essence(p.target).Flags {
				step.Anew = true
				s.add(s.remove(stageNeighbors, step, h, remove))
			}
		}
		s.add(s.put(stageNeighbors, step, p, func(n core.Neighbor) core.Change {
			return core.PutNeighbor{Mode: core.Replace, Neighbor: t.Essence(&n)}
		}))
	}
	for i := range s.rows {
		if h := &s.rows[i]; h.isSurplus {
			s.add(s.remove(stageOldNeighbors, nil, h, remove))
		}
	}
}

func (neighbors) Describe(n *core.Neighbor) string {
	return fmt.Sprintf("neighbour %v on %q", n.Addr, n.LinkName)
}
