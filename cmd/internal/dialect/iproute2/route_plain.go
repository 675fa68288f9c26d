package iproute2

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// plainRoute is the routeWords of the usual line of a large batch, in a third of
// the room. A batch holds every line before it runs the first.
type plainRoute struct {
	destination   netip.Prefix
	gateway       netip.Addr
	link          string
	metric        core.Optional[uint32]
	table, object uint32
	flags         core.RouteFlags
	mode          core.Optional[core.PutMode]
	routeType     core.RouteType
	protocol      core.Protocol
	scope         core.Scope
}

// plain reports whether the words fit a plainRoute.
func (w *routeWords) plain() (plainRoute, bool) {
	const held = routeTo | routeVia | routeDev | routeMetric | routeTable | routeObject | routeProtocol | routeScope
	fits := w.seen&^held == 0 && w.vrf == "" && w.MTU == 0 && w.Settings == nil && w.Multipath == nil
	return plainRoute{w.Destination, w.Gateway, w.LinkName, w.Metric, w.Table, w.ID, w.Flags, w.mode, w.Type, w.Protocol, w.Scope}, fits
}

func (p plainRoute) change(s *session) (core.Change, error) {
	w := routeWords{mode: p.mode, Route: core.Route{
		Destination: p.destination, Table: p.table, Type: p.routeType, Protocol: p.protocol, Scope: p.scope, Metric: p.metric,
		NextHop: core.NextHop{Gateway: p.gateway, LinkName: p.link, ID: p.object, Flags: p.flags},
	}}
	return w.change(s)
}
