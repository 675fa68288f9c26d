package core

import (
	"net/netip"
	"time"
)

// WatchOptions says what a watch reports. Its zero value is every link,
// address, neighbour and route, without the parts that cost extra.
//
// Family, LinkIndex, Table, Within and DefaultRoutes each narrow the kinds that
// they name, and leave the others whole. A row that changes into or out of the
// selection is reported as added or removed.
type WatchOptions struct {
	// Objects selects the kinds of row; see [Objects] for none. A watch holds only
	// the selected rows, and the links and next-hop objects that they may refer to.
	Objects Objects
	With    LinkParts

	// Family narrows every kind but links and forwarding entries. A group of
	// next-hop objects belongs to both families.
	Family Family
	// LinkIndex narrows every kind but rules and stacks to one link, and to the
	// rows that refer to it, such as a route with any next hop on it.
	LinkIndex int
	// Table narrows routes, and rules by the table that they look in.
	Table Optional[uint32]
	// Within narrows addresses and neighbours to a network, and routes to those
	// whose destination is that network or a part of it.
	Within netip.Prefix
	// DefaultRoutes narrows routes to those for 0.0.0.0/0 and ::/0.
	DefaultRoutes bool
	// Learned includes the forwarding entries that traffic makes, of which a busy
	// bridge has a steady stream.
	Learned bool

	// ChangesOnly leaves out [EventPresent]. In its place come the changes that
	// the kernel announces while the watch reads the host, which would otherwise
	// be hidden among those rows. What such a row was before is unknown, so each
	// comes as [EventAdded] or [EventRemoved].
	ChangesOnly bool

	// Names, if set, holds the host's links as of the latest event, whether or
	// not the watch selects them. Start with an empty one: new(core.Names).
	Names *Names
	// Backlog is how many changes may wait for a slow consumer before the watch
	// drops them and reports [EventOverflow]. The default is 65,536.
	Backlog int
	// PollInterval is the least time between two readings of the neighbours, in
	// search of changes that the kernel does not announce. Other tables are
	// read a fifth as often, and large ones more rarely. The default is 1 s.
	PollInterval time.Duration
}
