package freebsd

import (
	"cmp"
	"context"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// mostNextHops is RIB_MAX_MPATH_WIDTH.
const mostNextHops = 64

// routeWriter changes one destination of one FIB. To the kernel each next hop
// is a route of its own.
type routeWriter struct {
	*exchange
	destination, netmask wire.Sockaddr
}

func (w *writer) routeWriter(r *core.Route) (routeWriter, error) {
	foreignSetting := slices.ContainsFunc(r.Settings, func(s core.Setting) bool {
		// These are the kernel's own, in a route that was read.
		return !slices.Contains([]string{setting.RouteGatewayLink.Name, setting.RouteZone.Name, setting.RouteStaticHops.Name, setting.RouteHopGroup.Name}, s.Name)
	})
	err := refuse(
		lacking{r.Source.IsValid() && r.Source.Bits() > 0, "routes by source"},
		lacking{r.TOS != 0, "routes by type of service"},
		lacking{r.Metric.Value != 0, "route metrics"},
		lacking{r.Preference.Value != core.PreferenceMedium, "route preferences"},
		lacking{foreignSetting, "such route settings"},
		lacking{len(r.Multipath) > mostNextHops, "routes of more than 64 next hops"})
	return routeWriter{
		exchange:    w.socket(r.Table),
		destination: w.layout.IPSockaddr(r.Destination.Masked().Addr(), r.LinkIndex),
		netmask:     w.layout.MaskSockaddr(r.Destination),
	}, err
}

func (x routeWriter) message(kind wire.Type, gateway wire.Sockaddr) wire.RouteMessage {
	return wire.RouteMessage{Type: kind, Sockaddrs: wire.Sockaddrs{
		wire.SlotDestination: x.destination, wire.SlotGateway: gateway, wire.SlotNetmask: x.netmask,
	}}
}

// find returns the request that would add an existing next hop again: the one
// through the gateway, or with nil the first. A route of one next hop is found
// whatever the gateway. The kernel does not tell the weight of one of several.
func (x routeWriter) find(ctx context.Context, gateway wire.Sockaddr) (wire.RouteMessage, error) {
	query := x.message(wire.TypeGet, gateway)
	reply, err := x.get(ctx, &query)
	if err != nil {
		return wire.RouteMessage{}, err
	}
	hop := x.message(wire.TypeAdd, slices.Clone(reply.Sockaddrs[wire.SlotGateway]))
	hop.Index, hop.Flags, hop.MTU, hop.Weight, hop.Sets = reply.Index, reply.Flags&^wire.FlagDone, reply.MTU, max(reply.Weight, 1), wire.SetsWeight
	if hop.Flags&wire.FlagFixedMTU != 0 {
		hop.Sets |= wire.SetsMTU
	}
	return hop, nil
}

// removeAll removes every next hop, and returns those that it removed.
func (x routeWriter) removeAll(ctx context.Context) (removed []wire.RouteMessage, err error) {
	for range mostNextHops {
		hop, err := x.find(ctx, nil)
		if err == bsdkernel.ESRCH && len(removed) > 0 {
			break
		}
		if err == nil {
			err = x.remove(hop.Sockaddrs[wire.SlotGateway])
		}
		if err != nil {
			return removed, err
		}
		removed = append(removed, hop)
	}
	return removed, nil
}

func (x routeWriter) remove(gateway wire.Sockaddr) error {
	request := x.message(wire.TypeDelete, gateway)
	return x.send(&request)
}

// addAll adds every next hop, or none.
func (x routeWriter) addAll(hops []wire.RouteMessage) error {
	for i := range hops {
		if err := x.send(&hops[i]); err != nil {
			for _, added := range hops[:i] {
				err = alsoFailed(err, x.remove(added.Sockaddrs[wire.SlotGateway]))
			}
			return err
		}
	}
	return nil
}

// alsoFailed adds the failure of an attempt to undo a change.
func alsoFailed(err, undoErr error) error {
	if undoErr == nil {
		return err
	}
	return &explained{err, "and the change could not be undone: " + undoErr.Error()}
}

func (w *writer) putRoute(ctx context.Context, mode core.PutMode, r *core.Route) error {
	x, err := w.routeWriter(r)
	err = cmp.Or(err, refuse(lacking{mode > core.Replace, "order among the routes to one destination"}))
	if err != nil {
		return err
	}
	hops, err := x.requests(r)
	if err != nil {
		return err
	}
	// The kernel would add a next hop to a route that exists.
	old, err := x.find(ctx, nil)
	exists := err == nil
	if !exists && err != bsdkernel.ESRCH {
		return err
	}
	if err := checkMode(mode, exists); err != nil {
		return err
	}
	if !exists {
		return x.addAll(hops)
	}
	// RTM_CHANGE leaves no moment without a route, but cannot change its nature.
	const nature = wire.FlagGateway | wire.FlagBlackhole | wire.FlagReject | wire.FlagFixedMTU
	if len(hops) == 1 && old.Flags&nature == hops[0].Flags&nature && old.Flags&wire.FlagGateway != 0 {
		noGateway := x.layout.IPSockaddr(netip.IPv4Unspecified(), 0)
		if _, err := x.find(ctx, noGateway); err == nil {
			hops[0].Type = wire.TypeChange
			return x.send(&hops[0])
		}
	}
	removed, err := x.removeAll(ctx)
	if err == nil {
		err = x.addAll(hops)
	}
	if err != nil {
		return alsoFailed(err, x.addAll(removed))
	}
	return nil
}

func (x routeWriter) requests(r *core.Route) ([]wire.RouteMessage, error) {
	flags := uint32(wire.FlagUp | wire.FlagStatic)
	switch r.Type {
	case 0, core.RouteUnicast:
	case core.RouteBlackhole:
		flags |= wire.FlagBlackhole
	case core.RouteUnreachable:
		flags |= wire.FlagReject
	default:
		return nil, lacks("way to add a route of type " + r.Type.String())
	}
	hops := slices.Collect(r.Hops())
	requests := make([]wire.RouteMessage, len(hops))
	for i, hop := range hops {
		if flags&(wire.FlagBlackhole|wire.FlagReject) != 0 { // the kernel wants a gateway, and puts the loopback's in its place
			hop.Gateway, hop.LinkIndex = r.Destination.Addr(), 0
		}
		request, err := x.request(&hop, r.Flags)
		if err != nil {
			return nil, err
		}
		request.Flags |= flags
		if r.PreferredSource.IsValid() {
			request.Sockaddrs[wire.SlotAddress] = x.layout.IPSockaddr(r.PreferredSource, hop.LinkIndex)
		}
		if r.Expires.Valid {
			request.Sets |= wire.SetsExpire
			request.Expire = x.kernel.Clock().Unix + int64(r.Expires.Value/time.Second)
		}
		requests[i] = request
	}
	return requests, nil
}

func (x routeWriter) request(hop *core.NextHop, routeFlags core.RouteFlags) (wire.RouteMessage, error) {
	request := x.message(wire.TypeAdd, x.gateway(hop))
	flags, lackingFlags := wire.KernelRouteFlags(hop.Flags | routeFlags)
	switch {
	case hop.LinkIndex < 0 || hop.LinkIndex > math.MaxUint16:
		return request, bsdkernel.ENXIO
	case hop.Gateway.IsValid():
		flags |= wire.FlagGateway
	case hop.LinkIndex == 0 && hop.ID != 0:
		return request, lacks("next-hop objects that ifkit can route by")
	case hop.LinkIndex == 0:
		return request, &explained{bsdkernel.EINVAL, "a route needs a gateway or a link"}
	}
	if hop.LinkIndex != 0 {
		request.Sockaddrs[wire.SlotInterface] = x.layout.LinkSockaddr(wire.LinkAddr{Index: hop.LinkIndex})
	}
	// A route that was read has its link's MTU and the number of its next hop.
	if hop.MTU != 0 && (hop.ID == 0 || flags&wire.FlagFixedMTU != 0) {
		request.Sets, request.MTU = wire.SetsMTU, hop.MTU
		flags |= wire.FlagFixedMTU
	}
	request.Sets, request.Weight = request.Sets|wire.SetsWeight, max(hop.Weight, 1)
	request.Flags = flags &^ (wire.FlagPinned | wire.FlagHost) // the netmask says whether it is a host's
	return request, refuse(
		lacking{lackingFlags != 0, "route flag " + lackingFlags.String()},
		lacking{hop.Realms != 0, "realms"},
		lacking{hop.Encapsulation != core.Encapsulation{}, "encapsulating routes"})
}

func (x routeWriter) gateway(hop *core.NextHop) wire.Sockaddr {
	if hop.Gateway.IsValid() {
		return x.layout.IPSockaddr(hop.Gateway, hop.LinkIndex)
	}
	return x.layout.LinkSockaddr(wire.LinkAddr{Index: hop.LinkIndex})
}
