package wire

import (
	"math"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Neighbor fills in a neighbour, but not its link's name, from an entry of a
// dump or from an event. Now is when the kernel wrote the message.
func (l Layout) Neighbor(r *RouteMessage, now bsdkernel.Clock, text *blocks.Strings, n *core.Neighbor) error {
	addr, _, err := l.IP(r.Sockaddrs[SlotDestination])
	if err != nil {
		return err
	}
	if !addr.IsValid() {
		return malformed("a neighbour's address is of family %d", r.Sockaddrs[SlotDestination].Family())
	}
	var link LinkAddr
	if err := l.LinkAddr(r.Sockaddrs[SlotGateway], &link); err != nil {
		return err
	}
	*n = core.Neighbor{}
	n.Addr, n.LinkIndex, n.HardwareAddr = addr, link.Index, core.HardwareAddr(text.Copy(link.HardwareAddr))
	n.LinkType, n.LinkKind = link.Type.Model()
	if r.Flags&FlagAnnounce != 0 {
		n.Flags |= core.NeighborProxy
	}
	if r.Flags&FlagStatic != 0 {
		n.Flags |= core.NeighborStatic
	}
	if r.Flags&FlagPinned != 0 {
		n.Flags |= core.NeighborOwn
	}
	if r.Flags&FlagGateway != 0 {
		n.Flags |= core.NeighborRouter
	}
	if addr.Is6() {
		setDiscovery(n, discoveryState(r.Weight), r.Probes, remaining(r.Expire, now.Unix))
	} else {
		setARPState(n, remaining(r.Expire, now.Uptime))
	}
	return nil
}

func setDiscovery(n *core.Neighbor, state core.NeighborState, probes uint32, expires core.Optional[time.Duration]) {
	n.State, n.Probes, n.Expires = state, core.Some(probes), expires
	if !expires.Valid {
		n.State, n.Discovery = core.NeighborPermanent, state
	}
}

// setARPState infers a state, which the routing sysctl does not tell.
func setARPState(n *core.Neighbor, expires core.Optional[time.Duration]) {
	n.Expires = expires
	switch {
	case !expires.Valid:
		n.State = core.NeighborPermanent
	case n.HardwareAddr == "":
		n.State = core.NeighborIncomplete
	case expires.Value > 0:
		n.State = core.NeighborReachable
	default:
		n.State = core.NeighborStale
	}
}

func discoveryState(state uint32) core.NeighborState {
	states := [...]core.NeighborState{core.NeighborIncomplete, core.NeighborReachable, core.NeighborStale, core.NeighborDelay, core.NeighborProbe}
	if state < uint32(len(states)) {
		return states[state]
	}
	return core.NeighborNone
}

// remaining is the time until a deadline, of which 0 means never.
func remaining(deadline, now int64) core.Optional[time.Duration] {
	if deadline == 0 {
		return core.Optional[time.Duration]{}
	}
	const longest = math.MaxInt64 / int64(time.Second)
	return core.Some(time.Duration(min(max(deadline-now, -longest), longest)) * time.Second)
}
