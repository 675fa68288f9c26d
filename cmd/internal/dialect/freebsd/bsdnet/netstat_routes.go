package bsdnet

import (
	"cmp"
	"context"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

type routeTable struct {
	printer
	netstatRequest
	env   *cli.Env
	names hostNames
	links *core.Names

	section                                   core.Family
	destinationWidth, gatewayWidth, linkWidth int
}

const flagsWidth = 6

func listRoutes(ctx context.Context, env *cli.Env, host *ifkit.Host, request netstatRequest) error {
	table := request.table.Or(env.MainTable(host))
	routes := host.Routes(ctx, core.RouteFilter{Family: request.family.ip(), Table: core.Some(table)})
	t := routeTable{printer: printer{env.Out}, netstatRequest: request, env: env, links: host.NewNames()}
	if !request.numeric {
		all, err := collect(env, routes)
		if err != nil {
			return err
		}
		t.names = lookUp(ctx, env, routeAddrs(all))
		t.names.readNetworks(env)
		routes = func(yield func(core.Route, error) bool) {
			for i := 0; i < len(all) && yield(all[i], nil); i++ {
			}
		}
	}
	titled := false
	for route, err := range routes {
		if err != nil {
			if err = env.ListingError(err); err != nil {
				return err
			}
			break
		}
		if !titled {
			t.title(table)
			titled = true
		}
		if err := t.route(ctx, &route); err != nil {
			return err
		}
	}
	if titled {
		return nil
	}
	if table != host.MainTable() {
		if err := checkTable(ctx, host, table); err != nil {
			return err
		}
	}
	t.title(table)
	return nil
}

// checkTable tells an empty table from one that does not exist, by a lookup in it.
func checkTable(ctx context.Context, host *ifkit.Host, table uint32) error {
	_, err := host.RouteTo(ctx, core.RouteQuery{Destination: netip.IPv4Unspecified(), Table: core.Some(table)})
	if noSuchFIB(err) {
		return cli.Exitf(statusUsage, "netstat: %d: invalid fib\n", table)
	}
	return nil
}

func routeAddrs(routes []core.Route) (addrs []netip.Addr) {
	for i := range routes {
		route := &routes[i]
		if addr := route.Destination.Addr(); addr.Is6() || isHostRoute(route) {
			addrs = append(addrs, addr)
		}
		addrs = append(addrs, route.Gateway)
		for _, hop := range route.Multipath {
			addrs = append(addrs, hop.Gateway)
		}
	}
	return addrs
}

func (t *routeTable) title(table uint32) {
	t.Str("Routing tables")
	if table != 0 {
		t.number(" (fib: ", uint64(table))
		t.Byte(')')
	}
	t.Byte('\n')
}

func (t *routeTable) beginSection(family core.Family) {
	t.section = family
	t.destinationWidth, t.gatewayWidth, t.linkWidth = 18, 18, 8
	if family == core.IPv4 {
		t.Str("\nInternet:\n")
		if t.wide {
			t.linkWidth = 10
		}
	} else {
		t.Str("\nInternet6:\n")
		if t.numeric {
			t.destinationWidth, t.gatewayWidth = 33, 29
		}
	}
	t.leftText("Destination", t.destinationWidth+1)
	t.leftText("Gateway", t.gatewayWidth+1)
	t.leftText("Flags", flagsWidth+1)
	if t.wide {
		t.Str(" Nhop#    Mtu ")
	}
	t.rightText("Netif", t.linkWidth)
	t.Str(" Expire\n")
}

func (t *routeTable) route(ctx context.Context, route *core.Route) error {
	if family := core.FamilyOf(route.Destination.Addr()); family != t.section {
		t.beginSection(family)
	}
	if route.Omitted != "" {
		t.env.Omit(route.Omitted)
	}
	zone, err := destinationZone(ctx, t.links, route)
	if err != nil {
		return err
	}
	for n := range max(len(route.Multipath), 1) {
		t.row(route, n, zone)
	}
	return t.EndRow()
}

// row takes what one column sticks out by from the next.
func (t *routeTable) row(route *core.Route, n int, zone string) {
	hop, cut := hopOf(route, n), !t.wide && !t.numeric
	start := t.Mark()
	if isHostRoute(route) {
		t.names.writeHost(t.printer, route.Destination.Addr(), zone)
	} else {
		t.names.writeNetwork(t.printer, route.Destination, zone)
	}
	width := t.gatewayWidth - t.endColumn(start, t.destinationWidth, cut)

	start = t.Mark()
	if hop.Gateway.IsValid() {
		t.names.writeHost(t.printer, hop.Gateway, hop.LinkName)
	} else {
		t.number("link#", uint64(gatewayLink(route, hop)))
	}
	excess := t.endColumn(start, width, cut)
	if width < 0 {
		excess = 0
	}

	start = t.Mark()
	flags := routeFlagWord(route, n)
	for _, flag := range routeFlagLetters {
		if flags&flag.bit != 0 {
			t.Str(flag.name)
		}
	}
	t.endColumn(start, flagsWidth-excess, false)

	name := cmp.Or(hop.LinkName, "---")
	if t.wide {
		t.right(uint64(hop.ID), 6)
		t.Byte(' ')
		if hop.MTU != 0 {
			t.right(uint64(hop.MTU), 6)
		} else {
			t.rightText("", 6)
		}
		t.Byte(' ')
	} else {
		name = name[:min(len(name), t.linkWidth)]
	}
	t.rightText(name, t.linkWidth)
	if seconds := route.Expires.Value / time.Second; seconds > 0 {
		t.Byte(' ')
		t.right(uint64(seconds), 6)
	}
	t.Byte('\n')
}
