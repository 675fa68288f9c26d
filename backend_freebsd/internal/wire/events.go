package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Notices decodes what a routing socket in the FIB heard. Most messages lack
// part of their row, and many changes bring others that no message tells of,
// so most notices only say what to read again.
func (l Layout) Notices(data []byte, fib uint32, now bsdkernel.Clock) ([]backend.Notice, error) {
	m, _, err := l.Next(data)
	if err != nil {
		return nil, err
	}
	const dependents = core.AddressObjects | core.NeighborObjects | core.RouteObjects | core.ForwardingObjects
	switch m.Type() {
	case TypeAnnouncement: // a rename is a departure and an arrival
		a, err := l.Announcement(m)
		return reread(core.LinkObjects|dependents, a.Index), err
	case TypeInterface:
		var link Interface
		err := l.Interface(m, false, &link)
		return reread(core.LinkObjects|dependents, link.Index), err
	case TypeNewAddress, TypeDeleteAddress:
		var address InterfaceAddress
		err := l.InterfaceAddress(m, false, &address)
		// A first address brings its link up.
		return reread(core.LinkObjects|dependents, address.Index), err
	case TypeAdd, TypeDelete, TypeChange, TypeRedirect:
		return l.routeNotices(m, fib, now)
	}
	return nil, nil
}

func reread(objects core.Objects, link int) []backend.Notice {
	return []backend.Notice{{Action: backend.Reread, Objects: objects, LinkIndex: link}}
}

func (l Layout) routeNotices(m Message, fib uint32, now bsdkernel.Clock) ([]backend.Notice, error) {
	var message RouteMessage
	if err := l.RouteMessage(m, &message); err != nil || message.Errno != 0 {
		return nil, err
	}
	if message.Flags&FlagNeighbor != 0 {
		return reread(core.NeighborObjects, 0), nil
	}
	// The answer to a request for a route through a gateway is whole. That is
	// what a routing daemon makes by the million, and costs no dump.
	route := new(core.Route)
	zone, err := l.Route(&message, now, new(blocks.Strings), route)
	whole := err == nil && message.PID != 0 && zone == 0 && route.Omitted == "" &&
		route.Destination.IsValid() && route.Gateway.IsValid() && route.LinkIndex != 0 && route.ID != 0
	route.Table, route.LinkName = fib, ""
	switch {
	case whole && message.Type == TypeAdd:
		return []backend.Notice{{Action: backend.Put, Route: route}}, nil
	case whole && message.Type == TypeDelete:
		return []backend.Notice{{Action: backend.Delete, Route: route}}, nil
	}
	return reread(core.RouteObjects, 0), nil
}
