package snapshot

import (
	"cmp"
	"net/netip"
	"slices"
	"syscall"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var limitedBroadcast = netip.AddrFrom4([4]byte{255, 255, 255, 255})

// ipv4 is Linux's lookup of an IPv4 packet.
func (l *lookup) ipv4() (core.Route, error) {
	if l.InLink != 0 {
		return l.incomingIPv4()
	}
	out, sourceLink := l.links[l.OutLink], l.linkWithAddress(l.Source)
	switch {
	case l.Source.IsMulticast() || l.Source == limitedBroadcast:
		return core.Route{}, refusal{syscall.EINVAL, "the source is no host's address"}
	case l.Source.IsValid() && !l.Source.IsUnspecified() && sourceLink == nil:
		return core.Route{}, refusal{syscall.ENETUNREACH, "the source is not an address of the host"}
	case out != nil && out.Flags&core.LinkUp == 0:
		return core.Route{}, refusal{syscall.ENETUNREACH, "the link is down"}
	case l.Destination == limitedBroadcast && cmp.Or(out, sourceLink) != nil:
		return l.onLink(cmp.Or(out, sourceLink), core.RouteBroadcast)
	case l.Destination.IsMulticast() && out == nil && sourceLink != nil, l.Destination.IsLinkLocalMulticast() && out != nil:
		return l.onLink(cmp.Or(out, sourceLink), core.RouteMulticast)
	case l.Destination.IsUnspecified() && l.links[loopbackIndex] != nil:
		return l.onLink(l.links[loopbackIndex], core.RouteLocal)
	}
	l.enterVRF()
	route, err := l.followIPv4Rules()
	switch {
	case err != nil && l.OutLink != 0 && l.vrf == nil:
		// The kernel trusts a program that names a link to know that the host is on it.
		return l.onLink(out, core.RouteUnicast)
	case err == nil && l.OutLink == 0:
		return l.liveDefault(route), nil
	}
	return route, err
}

func (l *lookup) incomingIPv4() (core.Route, error) {
	l.OutLink = 0
	l.enterVRF()
	route, err := l.followIPv4Rules()
	if route.Type != core.RouteLocal && route.Type != core.RouteBroadcast && !l.forwardsIPv4(l.links[l.InLink]) {
		return core.Route{}, refusal{syscall.EHOSTUNREACH, "the link does not forward"}
	}
	return route, err
}

// forwardsIPv4 is true unless the snapshot says otherwise.
func (l *lookup) forwardsIPv4(link *core.Link) bool {
	if link.Details != nil {
		if forwarding, ok := link.Details.Device.Lookup(setting.DeviceIPv4Forwarding.Name); ok {
			return forwarding.Number != 0
		}
	}
	return !slices.Contains(l.snapshot.Stacks, core.Stack{Family: core.IPv4})
}

// linkWithAddress returns the link that has a local address, or nil.
func (l *lookup) linkWithAddress(addr netip.Addr) *core.Link {
	if link := l.addressLinks()[addr]; link != nil || !addr.IsValid() {
		return link
	}
	// A local route can give the host a whole prefix.
	owner := lookup{index: l.index, RouteQuery: core.RouteQuery{Destination: addr}, policy: true}
	if route, found := owner.searchIPv4(l.localTables()...); found && route.Type == core.RouteLocal {
		return l.links[route.LinkIndex]
	}
	return nil
}

// localTables has the main table too while the rules are the initial ones. Until
// a rule is added or deleted, Linux keeps the two as one, and the longer prefix wins.
func (l *lookup) localTables() []uint32 {
	if l.hasInitialIPv4Rules {
		return []uint32{localTable, mainTable}
	}
	return []uint32{localTable}
}

func (l *lookup) followIPv4Rules() (core.Route, error) {
	if l.Table.Valid || !l.hasInitialIPv4Rules {
		return l.followRules(l.searchIPv4)
	}
	route, found := l.searchIPv4(l.localTables()...)
	if !found {
		route, found = l.searchIPv4(defaultTable)
	}
	if !found {
		return core.Route{}, errNoRoute
	}
	return route, rejection(&route)
}

func (l *lookup) searchIPv4(tables ...uint32) (core.Route, bool) {
	for routes := range l.matches(l.OutLink, tables...) {
		slices.SortStableFunc(routes, func(a, b core.Route) int {
			return cmp.Or(cmp.Compare(b.Table, a.Table), cmp.Compare(b.TOS, a.TOS), cmp.Compare(a.Metric.Value, b.Metric.Value))
		})
		for i := range routes {
			switch r := &routes[i]; {
			case r.TOS != 0 && r.TOS != l.tos():
			case r.Type == core.RouteThrow:
				return core.Route{}, false
			case rejection(r) != nil || l.hasUsableHop(r):
				return *r, true
			}
		}
	}
	return core.Route{}, false
}

func (l *lookup) hasUsableHop(r *core.Route) bool {
	for hop := range r.Hops() {
		if l.usable(&hop) {
			return true
		}
	}
	return false
}

// usable need not ask for a carrier: where the kernel does, it lists a hop without one as dead.
func (l *lookup) usable(hop *core.NextHop) bool {
	return hop.Flags&core.RouteDead == 0 && (l.OutLink == 0 || l.OutLink == hop.LinkIndex || l.Destination.Is6())
}

// liveDefault passes over a default route whose gateway does not answer, for
// the next one with its metric.
func (l *lookup) liveDefault(first core.Route) core.Route {
	if first.Destination.Bits() != 0 || !l.isSilent(first.NextHop) {
		return first
	}
	for _, r := range l.routesTo(first.Destination, 0, first.Table) {
		if r.Metric == first.Metric && r.TOS == first.TOS && r.Type == core.RouteUnicast && r.Gateway.IsValid() && l.usable(&r.NextHop) && !l.isSilent(r.NextHop) {
			return r
		}
	}
	return first
}

// isSilent reports whether the hop's gateway has an entry without a valid hardware address.
func (l *lookup) isSilent(hop core.NextHop) bool {
	state, known := l.gatewayState(hop)
	return known && (state == core.NeighborFailed || state == core.NeighborIncomplete || state == core.NeighborNone)
}
