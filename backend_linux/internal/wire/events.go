package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

const typeNewNextHop = 104

// How a route was added.
const (
	flagReplace   = 0x100
	flagExclusive = 0x200
	flagCreate    = 0x400
	flagAppend    = 0x800
)

// AppendNotices decodes a datagram of announcements, leaving out those about
// things that the model lacks.
func (d *Decoder) AppendNotices(notices []backend.Notice, datagram []byte) ([]backend.Notice, error) {
	for len(datagram) > 0 {
		m, rest, err := d.Order.Cut(datagram)
		if err != nil {
			return notices, err
		}
		n, ok, err := d.notice(m)
		if err != nil {
			return notices, err
		}
		if datagram = rest; ok {
			notices = append(notices, n)
		}
	}
	return notices, nil
}

func (d *Decoder) notice(m Message) (n backend.Notice, ok bool, err error) {
	// The type that deletes follows the one that creates.
	if m.Type&1 != 0 {
		n.Action = backend.Delete
	}
	switch m.Type &^ 1 {
	case TypeNewLink:
		n.Link = new(core.Link)
		ok, err = d.Link(m.Body, n.Link)
		// Wireless extensions send their events as a link with only a name.
		ok = ok && n.Link.Group.Valid
	case TypeNewAddress:
		n.Address = new(core.Address)
		ok, err = d.Address(m.Body, n.Address)
	case TypeNewNeighbor:
		n.Neighbor = new(core.Neighbor)
		ok, err = d.Neighbor(m.Body, n.Neighbor)
	case TypeNewRoute:
		n.Route = new(core.Route)
		ok, err = d.Route(m.Body, n.Route)
		ok = ok && n.Route.Flags&core.RouteCloned == 0
		switch {
		case n.Action == backend.Delete:
		case m.Flags&flagReplace != 0:
			n.Action = backend.Replace
		case m.Flags&(flagCreate|flagExclusive|flagAppend) == flagCreate && n.Route.Destination.Addr().Is4():
			n.Action = backend.PutFirst
		}
	case typeNewNextHop:
		// A new next hop has no routes yet.
		ok = n.Action == backend.Delete || m.Flags&flagExclusive == 0
		n.Action = backend.NextHopChanged
	}
	return n, ok, err
}

// CountDumped returns how many rows a datagram of a dump holds.
func (o Order) CountDumped(datagram []byte) (rows int) {
	const flagPartOfDump = 0x2
	for {
		m, rest, err := o.Cut(datagram)
		if err != nil {
			return rows
		}
		// A kernel without strict checking adds its cached exceptions to the routes.
		cached := m.Type == TypeNewRoute && len(m.Body) >= routeHeaderLen && core.RouteFlags(o.Uint32(m.Body[8:]))&core.RouteCloned != 0
		if datagram = rest; m.Flags&flagPartOfDump != 0 && m.Type >= TypeNewLink && !cached {
			rows++
		}
	}
}
