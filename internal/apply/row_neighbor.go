package apply

import (
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

type neighbors struct {
	plain[core.Neighbor]
	goal *goal
}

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

func (t neighbors) piles(n *core.Neighbor) bool { return n.Addr.Is6() && t.goal.kernel.PilesNeighbors }

func (t neighbors) Slot(n *core.Neighbor) row.Key {
	key := kind.Neighbors.Key(n)
	if t.piles(n) {
		key.Variant = 0
	}
	return key
}

func (t neighbors) Family(n *core.Neighbor) row.Key { return t.Slot(n) }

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
	if len(s.pairs) > 0 && t.piles(&s.pairs[0].row) {
		t.pileAnew(s)
		return
	}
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
				s.add(s.remove(stageNeighbors, step, h, t.deletion))
			}
		}
		s.add(s.put(stageNeighbors, step, p, t.replacement))
	}
	for i := range s.rows {
		if h := &s.rows[i]; h.isSurplus {
			s.add(s.remove(stageOldNeighbors, nil, h, t.deletion))
		}
	}
}

// pileAnew takes all the entries of an address away and adds the wished ones,
// as none but the newest can be reached.
func (t neighbors) pileAnew(s *slot[core.Neighbor]) {
	differs := slices.ContainsFunc(s.rows, func(h held[core.Neighbor]) bool { return h.isSurplus })
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target != nil && s.isTaken(p) {
			return
		}
		differs = differs || p.target != nil || s.ordered && i > 0 && p.partner < s.pairs[i-1].partner
	}
	if !differs {
		return
	}
	steps, replaced := make([]*Step, len(s.pairs)), make([]*Step, len(s.rows))
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target == nil {
			p.target = new(t.Merge(s.rows[p.partner].row, p.wish))
		}
		steps[i] = s.stepOf(p)
		if p.partner >= 0 {
			steps[i].Anew, replaced[p.partner] = true, steps[i]
		}
	}
	for i := range s.rows {
		s.add(s.remove(stageNeighbors, replaced[i], &s.rows[i], t.deletion))
	}
	for i := range slices.Backward(s.pairs) {
		s.add(s.put(stageNeighbors, steps[i], &s.pairs[i], t.replacement))
	}
}

func (t neighbors) deletion(n core.Neighbor) core.Change {
	return core.DeleteNeighbor{Neighbor: t.Essence(&n)}
}

func (t neighbors) replacement(n core.Neighbor) core.Change {
	return core.PutNeighbor{Mode: core.Replace, Neighbor: t.Essence(&n)}
}

func (neighbors) Describe(n *core.Neighbor) string {
	return fmt.Sprintf("neighbour %v on %q", n.Addr, n.LinkName)
}
