package setting

import "slices"

// The settings of FreeBSD's routes. Here and for its links, what ifkit cannot write is Reported.
var (
	// RouteZone is the link of a link-local destination.
	RouteZone = &Definition{Name: "zone", Type: LinkIndex, Role: Reported}
	// RouteGatewayLink is the N of the gateway link#N, if that is not the route's
	// own link: the link that has the address, on a route through lo0.
	RouteGatewayLink = &Definition{Name: "gateway_link", Type: LinkIndex, Role: Reported}
	// RouteStaticHops has a bit for each static next hop, if only some are.
	RouteStaticHops = &Definition{Name: "static_hops", Role: Reported}
	// RouteHopGroup is the kernel's number for a set of next hops, which it hands out as they come.
	RouteHopGroup = &Definition{Name: "nexthop_group", Role: Volatile, Since: 1}
)

func freebsdTables() []Table {
	routes := []Table{{Group{Place: OfRoute}, []*Definition{RouteZone, RouteGatewayLink, RouteStaticHops, RouteHopGroup}}}
	return slices.Concat(routes, freebsdLinkTables(), freebsdBridgeTables(), freebsdLaggTables(), freebsdTunnelTables())
}
