package freebsd

import (
	"context"
	"iter"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/core"
)

func listCounters(ctx context.Context, env *cli.Env, host *ifkit.Host, p *printer.Printer, request netstatRequest) error {
	rows, err := collect(env, host.LinksWithAddresses(ctx,
		core.LinkFilter{Name: request.link, With: core.WithStats},
		core.AddressFilter{Family: request.Family.IP(), With: core.WithStats}))
	if err != nil {
		return err
	}
	if !request.Family.ShowsIP() {
		for i := range rows {
			rows[i].Addresses = nil
		}
	}
	if !request.Numeric {
		p.Names = lookUpWithNetworks(ctx, env, interfaceAddrs(rows))
	}
	return p.Counters(rows, request.NetstatOptions)
}

func interfaceAddrs(rows []core.Interface) (addrs []netip.Addr) {
	for i := range rows {
		for _, a := range rows[i].Addresses {
			addrs = append(addrs, a.Prefix.Addr())
			if a.Prefix.Addr().Is6() {
				addrs = append(addrs, a.Prefix.Masked().Addr())
			}
		}
	}
	return addrs
}

func listRoutes(ctx context.Context, env *cli.Env, host *ifkit.Host, p *printer.Printer, request netstatRequest) error {
	fib := request.table.Or(env.MainTable(host))
	routes := host.Routes(ctx, core.RouteFilter{Family: request.Family.IP(), Table: core.Some(fib)})
	if !request.Numeric {
		all, err := collect(env, routes)
		if err != nil {
			return err
		}
		p.Names = lookUpWithNetworks(ctx, env, routeAddrs(all))
		routes = func(yield func(core.Route, error) bool) {
			for i := 0; i < len(all) && yield(all[i], nil); i++ {
			}
		}
	}
	table, links := p.RouteTable(fib, request.NetstatOptions), host.NewNames()
	empty := true
	for route, err := range routes {
		if err != nil {
			err = env.ListingError(err)
			if err != nil {
				return err
			}
			break
		}
		empty = false
		zone, err := destinationZone(ctx, p, links, &route)
		if err != nil {
			return err
		}
		if err := table.Route(&route, zone); err != nil {
			return err
		}
	}
	if empty && fib != host.MainTable() {
		if err := checkTable(ctx, host, fib); err != nil {
			return err
		}
	}
	table.End()
	return nil
}

// checkTable tells an empty table from one that does not exist, by a lookup in it.
func checkTable(ctx context.Context, host *ifkit.Host, table uint32) error {
	_, err := host.RouteTo(ctx, core.RouteQuery{Destination: netip.IPv4Unspecified(), Table: core.Some(table)})
	if noSuchFIB(err) {
		return cli.Syntax(cli.Exitf(statusUsage, "netstat: %d: invalid fib\n", table))
	}
	return nil
}

func routeAddrs(routes []core.Route) (addrs []netip.Addr) {
	for i := range routes {
		route := &routes[i]
		if addr := route.Destination.Addr(); addr.Is6() || printer.IsHostRoute(route) {
			addrs = append(addrs, addr)
		}
		for hop := range route.Hops() {
			addrs = append(addrs, hop.Gateway)
		}
	}
	return addrs
}

// collect reads a whole listing, for output that depends on all of its rows.
func collect[T core.Interface | core.Route](env *cli.Env, listing iter.Seq2[T, error]) ([]T, error) {
	var rows []T
	for row, err := range listing {
		if err != nil {
			return rows, env.ListingError(err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
