package freebsd

import (
	"context"
	"errors"
	"iter"
	"net/netip"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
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
		text       blocks.Strings
		message    wire.RouteMessage
		held, next core.Route // a route is held until it is known to have no more next hops
		heldZone   int
		groups     = hopGroups{backend: b, fib: fib}
	)
	release := func() error {
		if !held.Destination.IsValid() {
			return nil
		}
		if err := groups.number(ctx, &held); err != nil {
			return err
		}
		if !yield(held, nil) {
			return errStopped
		}
		return nil
	}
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
		default:
			err = release()
			held, heldZone = next, zone
			held.Table = fib
		}
		return err
	})
	if err != nil {
		return err
	}
	return release()
}

// hopGroups finds the kernel's numbers for sets of next hops, which no route's
// message holds. Only the netlink-based netstat shows them.
type hopGroups struct {
	backend *Backend
	fib     uint32
	// numbers holds those of one family, by wire.Layout.HopGroupKey.
	family  core.Family
	numbers map[string]uint32
}

func (g *hopGroups) number(ctx context.Context, route *core.Route) error {
	b := g.backend
	if len(route.Multipath) == 0 || !b.isSince(bsdkernel.Release14) {
		return nil
	}
	if family := core.FamilyOf(route.Destination.Addr()); family != g.family {
		g.family, g.numbers = family, map[string]uint32{}
		data, err := b.dumpMeasured(ctx, append(bsdkernel.RouteMIB(kernelFamily(family), bsdkernel.OpHopGroups, 0), int32(g.fib)))
		err = errors.Join(err, b.eachMessage(ctx, data, func(m wire.Message) error {
			number, key, err := b.layout.HopGroup(m)
			g.numbers[key] = number
			return err
		}))
		if err != nil {
			return err
		}
	}
	if number, found := g.numbers[b.layout.HopGroupKey(route.Multipath)]; found {
		route.Settings = append(route.Settings, core.Setting{Name: setting.RouteHopGroup.Name, Number: uint64(number)})
	}
	return nil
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
	_, err = b.layout.Route(reply, b.kernel.Clock(), new(blocks.Strings), &route)
	if err != nil {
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

// exactRoute asks for one entry of a FIB. Of several next hops it has the first.
func (b *Backend) exactRoute(ctx context.Context, fib uint32, destination netip.Prefix) (route core.Route, err error) {
	socket := b.newExchange(core.Some(fib))
	defer socket.close()
	var request wire.RouteMessage
	request.Sockaddrs[wire.SlotDestination] = b.layout.IPSockaddr(destination.Addr(), 0)
	request.Sockaddrs[wire.SlotNetmask] = b.layout.MaskSockaddr(destination)
	request.Sockaddrs[wire.SlotInterface] = b.layout.LinkSockaddr(wire.LinkAddr{}) // asks for the link and the source
	reply, err := socket.get(ctx, &request)
	if err == nil {
		_, err = b.layout.Route(reply, b.kernel.Clock(), new(blocks.Strings), &route)
	}
	route.Table = fib
	return route, err
}
