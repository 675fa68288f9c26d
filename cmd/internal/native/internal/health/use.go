package health

import (
	"cmp"
	"context"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
)

// use is whether traffic takes a route.
type use uint8

const (
	spare  use = iota
	untold     // as by a snapshot that holds no rules
	inUse
)

func (e *examination) useOf(ctx context.Context, h *hop, r *deadRoute) use {
	queries, complete := e.trafficFor(ctx, r.table, r.destination, r.source)
	var doubt error
	for _, packets := range queries {
		taken, err := e.Paths.Explore(ctx, packets.RouteQuery, packets.within, func(at netip.Addr, answer paths.Answer) bool {
			if answer.Route == nil { // the kernel avoids the route, and nothing takes its place
				return (r.avoided || !e.PolicyRouting) && answer.Refusal == paths.NoRoute
			}
			packets.Destination = at
			return h.carries(answer.Route) && (!r.shared || h.fault == linkDown || e.isEverChosen(ctx, h, packets))
		})
		if taken && complete {
			return inUse
		}
		if taken {
			return untold
		}
		doubt = cmp.Or(doubt, err)
	}
	if doubt != nil {
		return untold
	}
	return spare
}

func (h *hop) carries(r *core.Route) bool {
	for way := range r.Hops() {
		if way.Gateway == h.Addr && way.LinkIndex == h.Link && way.Flags&core.RouteDead == 0 {
			return true
		}
	}
	return false
}

// isEverChosen tries many destinations on a route with several hops, as a kernel may
// be set to pass over a gateway that does not answer.
func (e *examination) isEverChosen(ctx context.Context, h *hop, p packets) bool {
	const flows, fewestBits = 250, 6
	if p.Destination.BitLen()-p.within.Bits() < fewestBits { // too few destinations to spread over the hops
		return true
	}
	for tried := 0; tried < flows && p.within.Contains(p.Destination); tried++ {
		answer := e.Paths.Ask(ctx, p.RouteQuery)
		if answer.Doubt != nil || answer.Route != nil && h.carries(answer.Route) {
			return true
		}
		p.Destination = p.Destination.Next()
	}
	return false
}
