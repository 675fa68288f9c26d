package freebsd

import (
	"context"
	"math"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

type neighborKey struct {
	addr netip.Addr
	link int
}

const ethernetAddrLen = 6

func (w *writer) putNeighbor(ctx context.Context, mode core.PutMode, n *core.Neighbor) error {
	const learned = core.NeighborReachable | core.NeighborStale | core.NeighborDelay | core.NeighborProbe
	proxy := n.Flags&core.NeighborProxy != 0
	lackingFlags := n.Flags &^ (core.NeighborProxy | core.NeighborStatic | core.NeighborOwn)
	err := refuse(
		lacking{n.HardwareAddr == "" && !proxy, "way to set a neighbour without a hardware address"},
		lacking{n.State&^(learned|core.NeighborPermanent) != 0, "way to set a neighbour's state to " + n.State.String()},
		lacking{lackingFlags != 0, "way to set the neighbour flag " + lackingFlags.String()},
		lacking{n.Protocol != 0, "protocol for a neighbour"})
	if err != nil {
		return err
	}
	request := wire.RouteMessage{Type: wire.TypeAdd, Flags: wire.FlagHost | wire.FlagStatic | wire.FlagNeighbor, Sets: wire.SetsExpire}
	if proxy {
		request.Flags |= wire.FlagAnnounce
	}
	if n.Expires.Valid || n.State&learned != 0 {
		request.Expire, err = w.neighborExpiry(n)
		if err != nil {
			return err
		}
	}
	link, err := w.neighborLink(ctx, n, &request)
	if err != nil {
		return err
	}
	link.HardwareAddr, err = w.neighborHardwareAddr(ctx, n, link.Index)
	if err != nil {
		return err
	}
	key := neighborKey{n.Addr.WithZone(""), link.Index}
	if mode != core.Replace {
		if err := w.loadNeighbors(ctx); err != nil {
			return err
		}
		if err := checkMode(mode, w.neighbors[key]); err != nil {
			return err
		}
	}
	return w.sendNeighbor(&request, key, link)
}

func (w *writer) deleteNeighbor(ctx context.Context, n *core.Neighbor) error {
	request := wire.RouteMessage{Type: wire.TypeDelete, Flags: wire.FlagHost | wire.FlagNeighbor}
	link, err := w.neighborLink(ctx, n, &request)
	if err == errNotOnLink && n.Addr.Is4() {
		request.Flags |= wire.FlagAnnounce // it may be published for the far end of a tunnel
		link, err = w.neighborLink(ctx, n, &request)
	}
	if err != nil {
		return err
	}
	return w.sendNeighbor(&request, neighborKey{n.Addr.WithZone(""), link.Index}, link)
}

func (w *writer) sendNeighbor(request *wire.RouteMessage, key neighborKey, link wire.LinkAddr) error {
	request.Sockaddrs[wire.SlotDestination] = w.layout.IPSockaddr(key.addr, key.link)
	request.Sockaddrs[wire.SlotGateway] = w.layout.LinkSockaddr(link)
	err := w.socket(0).send(request)
	if err == nil && w.neighbors != nil {
		w.neighbors[key] = request.Type == wire.TypeAdd
	}
	return err
}

// neighborExpiry is in seconds of uptime, for IPv6 too.
func (w *writer) neighborExpiry(n *core.Neighbor) (int64, error) {
	const ndpLifetime = 20 * time.Minute
	lifetime := n.Expires.Or(ndpLifetime)
	if !n.Expires.Valid && n.Addr.Is4() {
		seconds, err := w.sysctlNumber("net.link.ether.inet.max_age")
		if err != nil {
			return 0, err
		}
		lifetime = time.Duration(seconds) * time.Second
	}
	return min(max(w.kernel.Clock().Uptime+int64(lifetime/time.Second), 1), math.MaxInt32), nil
}

// neighborHardwareAddr checks an unusual length, as the kernel takes as many
// bytes as the link needs whatever it is given. A proxy entry without an
// address gets the link's own.
func (w *writer) neighborHardwareAddr(ctx context.Context, n *core.Neighbor, index int) ([]byte, error) {
	if len(n.HardwareAddr) == ethernetAddrLen {
		return []byte(n.HardwareAddr), nil
	}
	link, err := w.linkAt(ctx, index)
	switch {
	case err != nil:
		return nil, err
	case n.HardwareAddr == "":
		return []byte(link.HardwareAddr), nil
	case len(n.HardwareAddr) != len(link.HardwareAddr):
		return nil, &explained{bsdkernel.EINVAL, "the link's hardware addresses are of another length"}
	}
	return []byte(n.HardwareAddr), nil
}

// The ways in which an address that has a route can still have no link.
var (
	errNotOnLink error = &explained{bsdkernel.ENETUNREACH, "no link with neighbours has this address's network"}
	errOwnRoute  error = &explained{bsdkernel.EHOSTUNREACH, "the address has a route of its own, which leads to no neighbour"}
)

// neighborLink asks the routing table, unless the neighbour names its link.
func (w *writer) neighborLink(ctx context.Context, n *core.Neighbor, request *wire.RouteMessage) (wire.LinkAddr, error) {
	if n.LinkIndex < 0 || n.LinkIndex > math.MaxUint16 {
		return wire.LinkAddr{}, bsdkernel.ENXIO
	} else if n.LinkIndex != 0 {
		return wire.LinkAddr{Index: n.LinkIndex}, nil
	}
	// With FlagAnnounce the kernel looks past a tunnel, to the network of its near end.
	query := wire.RouteMessage{Flags: request.Flags & wire.FlagAnnounce}
	query.Sockaddrs[wire.SlotDestination] = w.layout.IPSockaddr(n.Addr, 0)
	reply, err := w.socket(0).get(ctx, &query)
	if err != nil {
		return wire.LinkAddr{}, err
	}
	var link wire.LinkAddr
	gateway := reply.Sockaddrs[wire.SlotGateway]
	direct := gateway.Family() == bsdkernel.AFLink && reply.Flags&wire.FlagGateway == 0
	if direct {
		if err := w.layout.LinkAddr(gateway, &link); err != nil {
			return link, err
		}
	}
	usable := direct && link.Type.HasNeighbors()
	switch {
	case usable:
	case n.Addr.Is6() && reply.Flags&wire.FlagHost != 0 && (!direct || request.Type == wire.TypeAdd):
		return link, errOwnRoute
	case n.Addr.Is4() || !direct: // IPv6 keeps neighbours on tunnels too
		return link, errNotOnLink
	}
	return wire.LinkAddr{Index: link.Index, Type: link.Type}, nil
}

func (w *writer) loadNeighbors(ctx context.Context) error {
	if w.neighbors != nil {
		return nil
	}
	var all core.NeighborFilter
	dump, err := w.dumpNeighborTables(ctx, &all)
	if err != nil {
		return err
	}
	known := map[neighborKey]bool{}
	err = w.eachNeighbor(ctx, dump, &all, func(n *core.Neighbor) error {
		known[neighborKey{n.Addr, n.LinkIndex}] = true
		return nil
	})
	if err == nil {
		w.neighbors = known
	}
	return err
}
