package freebsd

import (
	"context"
	"errors"
	"sync"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
)

// netlinkEvents hears of neighbours and routes. The routing sockets go on beside
// it for links and addresses, and for the routes that the kernel makes itself,
// which netlink never announces.
type netlinkEvents struct {
	*Backend
	socket bsdkernel.Socket
	// echoes is nil unless routes are watched.
	echoes *echoes

	// The caches are emptied whenever a link or an address changes.
	mu    sync.Mutex
	links map[int]core.LinkRef
	hops  map[wire.AnnouncedHop]core.Route
}

// mostRemembered bounds each of the maps.
const mostRemembered = 1 << 16

// listenToNetlink returns nil if the kernel has no netlink, or none is needed.
func (b *Backend) listenToNetlink(objects core.Objects) (*netlinkEvents, error) {
	var groups []int
	if objects&core.NeighborObjects != 0 {
		groups = append(groups, wire.GroupNeighbors)
	}
	if objects&core.RouteObjects != 0 {
		groups = append(groups, wire.GroupRoutes4, wire.GroupRoutes6)
	}
	if groups == nil {
		return nil, nil
	}
	socket, err := b.openNetlink(bsdkernel.NetlinkRoute, groups...)
	if err == errNoNetlink {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	e := &netlinkEvents{Backend: b, socket: socket, links: map[int]core.LinkRef{}, hops: map[wire.AnnouncedHop]core.Route{}}
	if objects&core.RouteObjects == 0 {
		return e, nil
	}
	e.echoes, err = b.newEchoes()
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return e, nil
}

func (e *netlinkEvents) sockets() []bsdkernel.Socket {
	if e.echoes == nil {
		return []bsdkernel.Socket{e.socket}
	}
	return []bsdkernel.Socket{e.socket, e.echoes.socket}
}

func (e *netlinkEvents) listen(ctx context.Context, s *subscription) {
	buf := make([]byte, longestDatagram)
	for ctx.Err() == nil {
		n, err := e.socket.Read(ctx, buf)
		h := heard{err: receiveError(err)}
		if err == nil {
			h = understood(e.notices(ctx, buf[:n]))
		}
		if !s.deliver(ctx, h) {
			return
		}
	}
}

func (e *netlinkEvents) notices(ctx context.Context, datagram []byte) (all []backend.Notice, err error) {
	for len(datagram) > 0 && err == nil {
		var m netlink.Message
		var notices []backend.Notice
		m, datagram, err = e.layout.Order().Cut(datagram)
		switch m.Type {
		case wire.NetlinkNewNeighbor, wire.NetlinkDeleteNeighbor:
			notices, err = e.neighborNotices(ctx, m)
		case wire.NetlinkNewRoute, wire.NetlinkDeleteRoute:
			notices, err = e.routeNotices(ctx, m)
		}
		all = append(all, notices...)
	}
	return all, err
}

func (e *netlinkEvents) neighborNotices(ctx context.Context, m netlink.Message) ([]backend.Notice, error) {
	var text blocks.Strings
	n, err := e.layout.NetlinkNeighbor(m.Body, e.kernel.Clock(), &text)
	if err != nil || m.Type == wire.NetlinkDeleteNeighbor {
		return []backend.Notice{{Action: backend.Delete, Neighbor: &n}}, err
	}
	// The kernel announces an entry before it sets its state and its timer. If
	// the entry is gone when asked for, or has changed again, the notice stands.
	_ = e.request(ctx, &e.routeNetlink, wire.NeighborRequest(n.LinkIndex, n.Addr), func(body []byte) error {
		settled, err := e.layout.NetlinkNeighbor(body, e.kernel.Clock(), &text)
		if err == nil && settled.HardwareAddr == n.HardwareAddr && settled.Flags&^core.NeighborRouter == n.Flags&^core.NeighborRouter {
			n = settled
		}
		return err
	})
	link, err := e.link(ctx, n.LinkIndex)
	if err != nil {
		return []backend.Notice{{Action: backend.Reread, Objects: core.NeighborObjects, LinkIndex: n.LinkIndex}}, nil
	}
	n.LinkType, n.LinkKind = link.Type, link.Kind
	// To the model a published entry is another row. The kernel replaces one by the other in silence.
	replaced := n
	replaced.Flags ^= core.NeighborProxy
	return []backend.Notice{{Action: backend.Delete, Neighbor: &replaced}, {Action: backend.Put, Neighbor: &n}}, nil
}

func (e *netlinkEvents) link(ctx context.Context, index int) (link core.LinkRef, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	link, known := e.links[index]
	if !known {
		link, err = e.refByIndex(ctx, index)
	}
	if err == nil {
		e.links[index] = link
	}
	return link, err
}

func (e *netlinkEvents) routeNotices(ctx context.Context, m netlink.Message) ([]backend.Notice, error) {
	announced, err := e.layout.AnnouncedRoute(m.Body)
	if err != nil {
		return nil, err
	}
	reread := backend.Notice{Action: backend.Reread, Objects: core.RouteObjects}
	// Netlink leaves out a destination's zone, and the numbers and whole weights of several next hops.
	if announced.Multipath || wire.Scoped(announced.Destination.Addr()) {
		return []backend.Notice{reread}, nil
	}
	if m.Type == wire.NetlinkDeleteRoute {
		return []backend.Notice{{Action: backend.Delete, Route: new(announced.Route())}}, nil
	}
	route, whole := e.complete(ctx, &announced)
	notices := []backend.Notice{{Action: backend.Replace, Route: &route}}
	if !whole {
		notices = append(notices, reread)
	}
	return notices, nil
}

// complete adds what netlink leaves out of a next hop. It asks for the first
// route that has that hop, and copies the answer for the others.
func (e *netlinkEvents) complete(ctx context.Context, announced *wire.AnnouncedRoute) (route core.Route, whole bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	route, known := e.hops[announced.Hop]
	if !known {
		var err error
		route, err = e.exactRoute(ctx, announced.Hop.Table, announced.Destination)
		if err != nil || route.ID != announced.Hop.ID || route.Gateway != announced.Hop.Gateway || route.LinkIndex != announced.Hop.Link {
			return announced.Route(), false // it has changed again
		}
		if len(e.hops) == mostRemembered {
			clear(e.hops)
		}
		// The next hop's number may return with another MTU or expiry.
		if route.Flags&core.RouteFixedMTU == 0 && !route.Expires.Valid {
			e.hops[announced.Hop] = route
		}
	}
	route.Destination, route.Weight, route.LinkName = announced.Destination, announced.Weight, ""
	return route, true
}

// covers reports whether netlink tells what a routing socket in the FIB heard.
func (e *netlinkEvents) covers(data []byte, fib uint32) bool {
	m, _, err := e.layout.Next(data)
	if err != nil {
		return false
	}
	switch m.Type() {
	case wire.TypeAnnouncement, wire.TypeInterface, wire.TypeNewAddress, wire.TypeDeleteAddress:
		e.mu.Lock()
		defer e.mu.Unlock()
		clear(e.links)
		clear(e.hops)
	case wire.TypeAdd, wire.TypeDelete, wire.TypeChange:
		var message wire.RouteMessage
		var route core.Route
		if e.layout.RouteMessage(m, &message) != nil {
			return false
		}
		if message.Flags&wire.FlagNeighbor != 0 || e.echoes == nil {
			return true
		}
		_, err := e.layout.Route(&message, bsdkernel.Clock{}, new(blocks.Strings), &route)
		e.echoes.catchUp()
		return message.PID != 0 || err == nil && e.echoes.take(routeChange{fib, route.Destination, message.Type == wire.TypeDelete})
	}
	return false
}
