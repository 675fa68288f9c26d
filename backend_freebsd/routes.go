package freebsd

import (
	"context"
	"iter"
	"net/netip"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Routes implements backend.Backend. A route's message names its link.
func (b *Backend) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return func(yield func(core.Route, error) bool) {
		fibs, err := b.sysctlNumber("net.fibs")
		if err == nil {
			_, err = b.processFIB()
		}
		for fib := uint32(0); fib < fibs && err == nil; fib++ {
			if filter.Table.Or(fib) == fib {
				err = b.listRoutes(ctx, filter.Family, fib, yield)
			}
		}
		endWith(yield, "list routes", err)
	}
}

func (b *Backend) listRoutes(ctx context.Context, family core.Family, fib uint32, yield func(core.Route, error) bool) error {
	// A route dump does not stop at a full buffer, so a guess would save nothing.
	data, err := b.dumpMeasured(ctx, append(bsdkernel.RouteMIB(kernelFamily(family), bsdkernel.OpRoutes, 0), int32(fib)))
	if err == bsdkernel.EAFNOSUPPORT {
		return nil
	} else if err != nil {
		return err
	}
	var (
		now        = b.kernel.Clock()
		text       wire.Strings
		message    wire.RouteMessage
		held, next core.Route // a route is held until it is known to have no more next hops
		heldZone   int
	)
	err = b.eachMessage(ctx, data, func(m wire.Message) error {
		if m.Type() != wire.TypeGet {
			return nil
		}
		if err := b.layout.RouteMessage(m, &message); err != nil {
			return err
		}
		zone, err := b.layout.Route(&message, now, &text, &next)
		switch {
		case err != nil || !next.Destination.IsValid():
			return err
		case next.Destination == held.Destination && zone == heldZone && next.Omitted == "" && held.Omitted == "":
			wire.AddNextHop(&held, &next)
		case held.Destination.IsValid() && !yield(held, nil):
			return errStopped
		default:
			held, heldZone = next, zone
			held.Table = fib
		}
		return nil
	})
	if err == nil && held.Destination.IsValid() && !yield(held, nil) {
		return errStopped
	}
	return err
}

// RouteTo implements backend.Backend. Of several next hops the kernel tells
// the first.
func (b *Backend) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	route, err := b.routeTo(ctx, query)
	if err != nil {
		return core.Route{}, &core.Error{Op: "find route to", Object: query.Destination.String(), Err: err}
	}
	return route, nil
}

func (b *Backend) routeTo(ctx context.Context, query core.RouteQuery) (route core.Route, err error) {
	fib, err := b.processFIB()
	if err != nil {
		return route, err
	}
	socket := b.newExchange(query.Table)
	defer socket.close()
	request := wire.RouteMessage{Flags: wire.FlagUp}
	request.Sockaddrs[wire.SlotDestination] = b.layout.IPSockaddr(query.Destination, query.OutLink)
	request.Sockaddrs[wire.SlotInterface] = b.layout.LinkSockaddr(wire.LinkAddr{}) // asks for the link and the source
	reply, err := socket.get(ctx, &request)
	if err != nil {
		return route, err
	}
	if _, err = b.layout.Route(reply, b.kernel.Clock(), new(wire.Strings), &route); err != nil {
		return route, err
	}
	if !route.Destination.IsValid() {
		return route, wire.ErrMalformed
	}
	route.Table = query.Table.Or(fib)
	if !query.Entry {
		route.Destination = netip.PrefixFrom(query.Destination, query.Destination.BitLen())
		route.PreferredSource, _, err = b.layout.IP(reply.Sockaddrs[wire.SlotAddress])
	}
	return route, err
}
