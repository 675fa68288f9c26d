package printer

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// The route flags that the model keeps elsewhere than in core.RouteFlags, whose
// lower half is Linux's and free to use here.
const (
	flagUp uint64 = 1 << iota
	flagGateway
	flagReject
	flagDynamic
	flagDone
	flagResolve
	flagStatic
	flagBlackhole
	flagBroadcast
)

var routeFlagLetters = [...]struct {
	bit    uint64
	letter byte
	word   string
}{
	{flagUp, 'U', "up"}, {flagGateway, 'G', "gateway"}, {uint64(core.RouteHost), 'H', "host"}, {flagReject, 'R', "reject"},
	{flagDynamic, 'D', "dynamic"}, {uint64(core.RouteModified), 'M', "modified"}, {flagResolve, 'X', "xresolve"},
	{flagStatic, 'S', "static"}, {uint64(core.RouteDaemon1), '1', "proto1"}, {uint64(core.RouteDaemon2), '2', "proto2"},
	{uint64(core.RouteDaemon3), '3', "proto3"}, {flagBlackhole, 'B', "blackhole"}, {flagBroadcast, 'b', "broadcast"},
}

var routeFlagNames = []flagName{
	{flagUp, "UP"}, {flagGateway, "GATEWAY"}, {uint64(core.RouteHost), "HOST"}, {flagReject, "REJECT"},
	{flagDynamic, "DYNAMIC"}, {uint64(core.RouteModified), "MODIFIED"}, {flagDone, "DONE"},
	{flagResolve, "XRESOLVE"}, {flagStatic, "STATIC"}, {flagBlackhole, "BLACKHOLE"}, {uint64(core.RouteDaemon2), "PROTO2"},
	{uint64(core.RouteDaemon1), "PROTO1"}, {uint64(core.RouteDaemon3), "PROTO3"},
	{uint64(core.RouteFixedMTU), "FIXEDMTU"}, {uint64(core.RoutePinned), "PINNED"},
	{flagBroadcast, "BROADCAST"}, {uint64(core.RouteSticky), "STICKY"},
}

const routeResolvedExternally core.RouteType = 11

// routeFlagWord is for the route's nth next hop.
func routeFlagWord(route *core.Route, hop *core.NextHop, n int) uint64 {
	flags := flagUp | uint64(route.Flags|hop.Flags)>>32<<32
	if hop.Gateway.IsValid() {
		flags |= flagGateway
	}
	if hops, mixed := route.Settings.Lookup(setting.RouteStaticHops.Name); hops.Number>>n&1 != 0 || !mixed && route.Protocol == core.ProtocolStatic {
		flags |= flagStatic
	}
	if route.Protocol == core.ProtocolRedirect {
		flags |= flagDynamic
	}
	switch route.Type {
	case core.RouteUnreachable, core.RouteProhibit:
		flags |= flagReject
	case core.RouteBlackhole:
		flags |= flagBlackhole
	case core.RouteBroadcast:
		flags |= flagBroadcast
	case routeResolvedExternally:
		flags |= flagResolve
	}
	return flags
}

// IsHostRoute reports whether a destination is written without a length.
func IsHostRoute(route *core.Route) bool { return route.Flags&core.RouteHost != 0 }

// destinationZone knows that netlink sends no zone. The tools of 14 and later
// give a link-local unicast destination that of the way out, and others none.
func (p *Printer) destinationZone(route *core.Route, hop *core.NextHop, zone string) string {
	switch {
	case !p.Since(Release14):
		return zone
	case route.Destination.Addr().IsLinkLocalUnicast():
		return hop.LinkName
	}
	return ""
}
