package health

import (
	"context"
	"errors"
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// hop is a way out that routes share.
type hop struct {
	Gateway
	linkName string
	fault    fault
	// routes is those that lead through it, kept only if it has a fault.
	routes []deadRoute
}

type deadRoute struct {
	destination, source netip.Prefix
	table               uint32
	// shared is set if the route has other hops too, and avoided if the kernel
	// knows that this one is dead.
	shared, avoided bool
	// implied is set for a route that comes with the link's addresses. An idle
	// bridge has such routes, and is no fault.
	implied bool
}

// readRoutes starts again if the table changes, but takes the last attempt as it is.
func (e *examination) readRoutes(ctx context.Context) error {
	const attempts = 3
	for range attempts {
		if err := e.readRoutesOnce(ctx); !errors.Is(err, core.ErrInterrupted) {
			return err
		}
	}
	return nil
}

func (e *examination) readRoutesOnce(ctx context.Context) error {
	e.hops, e.networks = map[Gateway]*hop{}, newNetworks(e.Addresses)
	for route, err := range e.Paths.Host.Routes(ctx, core.RouteFilter{Table: e.Paths.FIB}) {
		if err != nil {
			return err
		}
		e.networks.see(&route, e.Paths.Host.MainTable())
		if route.Type != core.RouteUnicast { // FreeBSD gives its reject routes a gateway too
			continue
		}
		for way := range route.Hops() {
			e.seeHop(&route, &way)
		}
	}
	return nil
}

func (e *examination) seeHop(r *core.Route, way *core.NextHop) {
	key := Gateway{way.Gateway, way.LinkIndex}
	h := e.hops[key]
	if h == nil {
		h = &hop{Gateway: key, linkName: way.LinkName, fault: e.faultOf(key)}
		e.hops[key] = h
	}
	avoided := way.Flags&core.RouteDead != 0
	// Linux leaves a hop dead after its link has lost the address that led to it.
	if h.fault == sound && avoided && way.Flags&core.RouteLinkDown == 0 {
		h.fault = markedDead
	}
	if h.fault == sound || h.fault == markedDead && !avoided {
		e.networks.seeWorking(r)
		return
	}
	h.routes = append(h.routes, deadRoute{
		destination: r.Destination, source: r.Source, table: r.Table, shared: len(r.Multipath) > 1, avoided: avoided,
		implied: !way.Gateway.IsValid() && e.networks.implies(r, way.LinkIndex),
	})
}
