package core

import (
	"iter"
	"net/netip"
	"time"
)

// Route is an entry of a routing table, or the answer to a [RouteQuery].
type Route struct {
	// Destination is 0.0.0.0/0 or ::/0 for a default route.
	Destination netip.Prefix `json:"destination"`
	// Source is set when the route is only for packets from that network.
	Source netip.Prefix `json:"source,omitzero"`
	// Table is the number of the Linux table or the FreeBSD FIB.
	Table    uint32    `json:"table"`
	Type     RouteType `json:"type"`
	Protocol Protocol  `json:"protocol"`
	Scope    Scope     `json:"scope"`
	TOS      uint8     `json:"tos,omitzero"`
	// ImpliedHops is set if the kernel listed only the ID of a [NextHopObject],
	// as Linux does with nexthop_compat_mode=0, and the ways out are that object's.
	ImpliedHops bool `json:"implied_hops,omitzero"`

	// NextHop is the way out of a route that has one. A route with several
	// has them in Multipath, and only its own Flags and ID here.
	NextHop
	Multipath []NextHop `json:"multipath,omitzero"`

	PreferredSource netip.Addr                `json:"preferred_source,omitzero"`
	Metric          Optional[uint32]          `json:"metric,omitzero"`
	Preference      Optional[RoutePreference] `json:"preference,omitzero"`
	Expires         Optional[time.Duration]   `json:"expires,omitzero"`
	// Settings holds the rarer parameters, such as "advmss" and "initcwnd".
	Settings Settings `json:"settings,omitzero"`
	// Omitted names what the kernel has and the model cannot hold, such as a
	// BPF encapsulation.
	Omitted string `json:"omitted,omitzero"`
}

// NextHop is one way out of a route.
type NextHop struct {
	// Gateway is absent on a direct route. Its family need not be the route's.
	Gateway   netip.Addr `json:"gateway,omitzero"`
	LinkIndex int        `json:"link_index,omitzero"`
	LinkName  string     `json:"link,omitzero"`
	Flags     RouteFlags `json:"flags"`
	// ID is the number of the kernel's next-hop object, or 0.
	ID     uint32 `json:"nexthop_id,omitzero"`
	Weight uint32 `json:"weight,omitzero"`
	MTU    uint32 `json:"mtu,omitzero"`
	// Realms holds Linux's source realm above its 16-bit destination realm.
	Realms uint32 `json:"realms,omitzero"`

	Encapsulation Encapsulation `json:"encapsulation,omitzero"`
}

// Hops lists the route's ways out: those of Multipath, or else its own.
func (r *Route) Hops() iter.Seq[NextHop] {
	return func(yield func(NextHop) bool) {
		if len(r.Multipath) == 0 {
			yield(r.NextHop)
			return
		}
		for i := range r.Multipath {
			if !yield(r.Multipath[i]) {
				return
			}
		}
	}
}

// RouteFilter selects routes. Its zero value selects those of every table.
type RouteFilter struct {
	Family    Family
	Table     Optional[uint32]
	LinkIndex int // of any next hop
	Protocol  Optional[Protocol]
	Type      Optional[RouteType]
	// OtherFamilies adds a row for each MPLS or multicast forwarding route. It
	// has no Destination, and Omitted says what it is.
	OtherFamilies bool
	// Verbatim is for a caller that imitates Linux's own tools. A table that was
	// never used is then an error if a Family is given, and no time need be spent
	// on [Route.ImpliedHops].
	Verbatim bool
}

// Match reports whether the filter selects the route.
func (f *RouteFilter) Match(r *Route) bool {
	return f.Family.admits(r.Destination.Addr()) && f.Table.admits(r.Table) &&
		f.Protocol.admits(r.Protocol) && f.Type.admits(r.Type) &&
		(f.LinkIndex == 0 || r.leavesBy(f.LinkIndex))
}

func (r *Route) leavesBy(linkIndex int) bool {
	for hop := range r.Hops() {
		if hop.LinkIndex == linkIndex {
			return true
		}
	}
	return r.LinkIndex == linkIndex
}

// RouteQuery describes a packet, to ask which route it would take. FreeBSD
// routes by Destination and Table alone, and by OutLink for a link-local
// destination.
type RouteQuery struct {
	// Destination may have a zone, which stands for OutLink.
	Destination netip.Addr
	Source      netip.Addr
	InLink      int
	OutLink     int
	Table       Optional[uint32] // FreeBSD's FIB
	Mark        uint32
	TOS         uint8
	UID         Optional[uint32]
	// Rules may choose by these, and so may the hash among several next hops.
	IPProtocol                  uint8
	SourcePort, DestinationPort uint16
	// Entry asks for the table's entry. Otherwise Linux answers with a route
	// made for that one packet.
	Entry bool
}
