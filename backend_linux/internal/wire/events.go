package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// How a route was added.
const (
	flagReplace   = 0x100 // NLM_F_REPLACE
	flagExclusive = 0x200 // NLM_F_EXCL
	flagCreate    = 0x400 // NLM_F_CREATE
	flagAppend    = 0x800 // NLM_F_APPEND
)

// AppendNotices decodes a datagram of announcements. It leaves out those about
// things that the model lacks, and those that only share a group with the objects.
func (d *Decoder) AppendNotices(notices []backend.Notice, datagram []byte, objects core.Objects) ([]backend.Notice, error) {
	for len(datagram) > 0 {
		m, rest, err := d.Order.Cut(datagram)
		if err != nil {
			return notices, err
		}
		n, ok, err := d.notice(m, objects)
		if err != nil {
			return notices, err
		}
		if ok {
			notices = append(notices, n)
		}
		datagram = rest
	}
	return notices, nil
}

func (d *Decoder) notice(m Message, objects core.Objects) (n backend.Notice, ok bool, err error) {
	// The type that deletes follows the one that creates.
	if m.Type&1 != 0 {
		n.Action = backend.Delete
	}
	ofBridge := len(m.Body) > 0 && m.Body[0] == entryFamily
	switch kind := m.Type &^ 1; {
	case kind == TypeNewLink && ofBridge:
		if n.Action == backend.Delete {
			return n, false, nil // an ordinary notice tells that the port has left
		}
		return d.bridgePortNotice(m.Body)
	case kind == TypeNewLink:
		n.Link = new(core.Link)
		ok, err = d.Link(m.Body, n.Link)
		// Wireless extensions send their events as a link with only a name.
		ok = ok && n.Link.Group.Valid
	case kind == TypeNewAddress:
		n.Address = new(core.Address)
		ok, err = d.Address(m.Body, n.Address)
	case kind == TypeNewNeighbor && ofBridge && objects&core.ForwardingObjects != 0:
		n.ForwardingEntry = new(core.ForwardingEntry)
		ok, err = d.ForwardingEntry(m.Body, n.ForwardingEntry)
	case kind == TypeNewNeighbor && !ofBridge && objects&core.NeighborObjects != 0:
		n.Neighbor = new(core.Neighbor)
		ok, err = d.Neighbor(m.Body, n.Neighbor)
	case kind == TypeNewNextHopObject:
		n.NextHopObject = new(core.NextHopObject)
		ok, err = d.NextHopObject(m.Body, n.NextHopObject)
	case kind == TypeNewRule:
		n.Rule = new(core.Rule)
		ok, err = d.Rule(m.Body, n.Rule)
	case kind == TypeNewRoute:
		return d.routeNotice(m, n.Action)
	case m.Type == TypeNewStack:
		return d.forwardingNotice(m.Body, objects)
	}
	return n, ok, err
}

func (d *Decoder) routeNotice(m Message, action backend.Action) (backend.Notice, bool, error) {
	n := backend.Notice{Action: action, Route: new(core.Route)}
	ok, err := d.Route(m.Body, n.Route)
	switch {
	case action == backend.Delete:
	case m.Flags&flagReplace != 0:
		n.Action = backend.Replace
	case m.Flags&flagCreate != 0:
		n.Created = true
		if m.Flags&(flagExclusive|flagAppend) == 0 && n.Route.Destination.Addr().Is4() {
			n.Action = backend.PutFirst
		}
	}
	return n, ok && n.Route.Flags&core.RouteCloned == 0, err
}
