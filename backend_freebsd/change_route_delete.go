package freebsd

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

func (w *writer) deleteRoute(ctx context.Context, r *core.Route) error {
	x, err := w.routeWriter(r)
	if err != nil {
		return err
	}
	hops := slices.Collect(r.Hops())
	gateways := make([]wire.Sockaddr, len(hops))
	for i := range hops {
		if hops[i].Gateway.IsValid() {
			gateways[i] = x.gateway(&hops[i])
		}
		found, err := x.find(ctx, gateways[i])
		if err != nil {
			return err
		}
		if !x.agrees(r.Type, &hops[i], &found) {
			return bsdkernel.ESRCH
		}
		gateways[i] = found.Sockaddrs[wire.SlotGateway]
	}
	if len(hops) == 1 && !hops[0].Gateway.IsValid() && hops[0].LinkIndex == 0 {
		_, err = x.removeAll(ctx)
		return err
	}
	for _, gateway := range gateways {
		if err := x.remove(gateway); err != nil {
			return err
		}
	}
	return nil
}

func (x routeWriter) agrees(kind core.RouteType, hop *core.NextHop, found *wire.RouteMessage) bool {
	gateway, _, _ := x.layout.IP(found.Sockaddrs[wire.SlotGateway]) // a malformed one agrees with none
	return (kind == 0 || kind == wire.RouteType(found.Flags)) &&
		(hop.LinkIndex == 0 || hop.LinkIndex == found.Index) &&
		(!hop.Gateway.IsValid() || hop.Gateway.WithZone("") == gateway)
}
