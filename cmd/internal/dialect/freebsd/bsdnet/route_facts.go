package bsdnet

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"syscall"

	"github.com/ifkit/ifkit/core"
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

var routeFlagLetters = []flagName{
	{flagUp, "U"}, {flagGateway, "G"}, {uint64(core.RouteHost), "H"}, {flagReject, "R"}, {flagDynamic, "D"},
	{uint64(core.RouteModified), "M"}, {flagResolve, "X"}, {flagStatic, "S"},
	{uint64(core.RouteDaemon1), "1"}, {uint64(core.RouteDaemon2), "2"}, {uint64(core.RouteDaemon3), "3"},
	{flagBlackhole, "B"}, {flagBroadcast, "b"},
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

// hopOf returns a route's nth next hop, or its only one.
func hopOf(route *core.Route, n int) *core.NextHop {
	if len(route.Multipath) == 0 {
		return &route.NextHop
	}
	return &route.Multipath[n]
}

func routeFlagWord(route *core.Route, n int) uint64 {
	hop := hopOf(route, n)
	flags := flagUp | uint64(route.Flags|hop.Flags)>>32<<32
	if hop.Gateway.IsValid() {
		flags |= flagGateway
	}
	if hops, mixed := route.Settings.Lookup("static_hops"); hops.Number>>n&1 != 0 || !mixed && route.Protocol == core.ProtocolStatic {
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

func isHostRoute(route *core.Route) bool { return route.Flags&core.RouteHost != 0 }

// gatewayLink is the link of a direct route. The host's own addresses are
// reached through the loopback, and name the link that they are on.
func gatewayLink(route *core.Route, hop *core.NextHop) int {
	if link, set := route.Settings.Lookup("gateway_link"); set {
		return int(link.Number)
	}
	return hop.LinkIndex
}

// destinationZone names the link of a link-local destination.
func destinationZone(ctx context.Context, links *core.Names, route *core.Route) (string, error) {
	index := int(numberOf(route.Settings, "zone"))
	switch index {
	case 0:
		return "", nil
	case route.LinkIndex:
		return route.LinkName, nil
	}
	link, err := links.ByIndex(ctx, index)
	if errors.Is(err, fs.ErrNotExist) {
		return strconv.Itoa(index), nil
	}
	return link.Name, err
}

// noSuchFIB knows the kernel's answer to a table number that is too high.
func noSuchFIB(err error) bool { return errors.Is(err, syscall.EINVAL) }
