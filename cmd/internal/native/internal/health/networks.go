package health

import (
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
)

// networks is what the routes say about the networks of the host's addresses.
type networks struct {
	own      map[netip.Addr]bool
	byPrefix map[netip.Prefix]*network
	prefixes paths.PrefixSet
	onLink   map[prefixOnLink]bool
	// firstOn holds a network of each link and family.
	firstOn map[familyOnLink]netip.Prefix
	// routedApart holds the links that a table other than the main one uses.
	routedApart map[familyOnLink]bool
	// mainDefault holds a default route of the main table that could work.
	mainDefault map[core.Family]*core.Route
	mainTable   uint32
}

type network struct {
	// tables has a route to the network, and working one that leaves by a sound hop.
	tables, working []uint32
	rejected        bool
}

type prefixOnLink struct {
	prefix netip.Prefix
	link   int
}

type familyOnLink struct {
	family core.Family
	link   int
}

// networkOf is the peer's on a point-to-point address.
func networkOf(a *core.Address) netip.Prefix {
	if a.Peer.IsValid() {
		return netip.PrefixFrom(a.Peer, a.Prefix.Bits()).Masked()
	}
	return a.Prefix.Masked()
}

func newNetworks(addresses []*core.Address) networks {
	n := networks{
		own: make(map[netip.Addr]bool, len(addresses)), byPrefix: map[netip.Prefix]*network{}, onLink: map[prefixOnLink]bool{},
		firstOn: map[familyOnLink]netip.Prefix{}, routedApart: map[familyOnLink]bool{}, mainDefault: map[core.Family]*core.Route{},
	}
	for _, a := range addresses {
		prefix := networkOf(a)
		n.own[a.Prefix.Addr()] = true
		if !prefix.Addr().IsGlobalUnicast() {
			continue
		}
		n.prefixes.Add(prefix)
		n.byPrefix[prefix], n.onLink[prefixOnLink{prefix, a.LinkIndex}] = new(network), true
		if key := (familyOnLink{core.FamilyOf(prefix.Addr()), a.LinkIndex}); !n.firstOn[key].IsValid() && !prefix.IsSingleIP() {
			n.firstOn[key] = prefix
		}
	}
	return n
}

func (n *networks) see(r *core.Route, mainTable uint32) {
	n.mainTable = mainTable
	if r.Table == paths.LocalTable {
		return
	}
	if known := n.byPrefix[r.Destination]; known != nil {
		known.tables, known.rejected = appendTable(known.tables, r.Table), known.rejected || r.Type != core.RouteUnicast
	}
	if r.Table == mainTable {
		return
	}
	for way := range r.Hops() {
		n.routedApart[familyOnLink{core.FamilyOf(r.Destination.Addr()), way.LinkIndex}] = true
	}
}

// seeWorking takes a route that has a sound hop.
func (n *networks) seeWorking(r *core.Route) {
	if known := n.byPrefix[r.Destination]; known != nil {
		known.working = appendTable(known.working, r.Table)
	}
	if r.Destination.Bits() == 0 && r.Table == n.mainTable && !r.Source.IsValid() && r.TOS == 0 {
		n.mainDefault[core.FamilyOf(r.Destination.Addr())] = new(*r)
	}
}

// appendTable relies on a dump's listing one table after another.
func appendTable(tables []uint32, table uint32) []uint32 {
	if len(tables) > 0 && tables[len(tables)-1] == table {
		return tables
	}
	return append(tables, table)
}

func (n *networks) works(prefix netip.Prefix, table uint32) bool {
	known := n.byPrefix[prefix]
	return known != nil && slices.Contains(known.working, table)
}

// implies reports whether a route without a gateway only says what is on its link anyway.
func (n *networks) implies(r *core.Route, link int) bool {
	to := r.Destination
	if to.Bits() == 0 {
		return false
	}
	if r.Protocol == core.ProtocolKernel || r.Protocol == core.ProtocolRouterAdvert || to.Addr().IsLinkLocalUnicast() || to.Addr().IsMulticast() {
		return true
	}
	for prefix := range n.prefixes.Holding(to.Addr()) {
		if prefix.Bits() <= to.Bits() && n.onLink[prefixOnLink{prefix, link}] {
			return true
		}
	}
	return false
}

// neighborOn makes up the address of a host that sends through the link.
func (n *networks) neighborOn(link int, family core.Family) netip.Addr {
	prefix := n.firstOn[familyOnLink{family, link}]
	switch {
	case prefix.IsValid():
		return n.otherHostIn(prefix)
	case family == core.IPv4:
		return netip.MustParseAddr("198.51.100.254")
	}
	return netip.MustParseAddr("2001:db8:fffe::1")
}

// otherHostIn returns an address of the network that is not the host's, if there is one.
func (n *networks) otherHostIn(prefix netip.Prefix) netip.Addr {
	at, last := prefix.Addr(), paths.LastOf(prefix)
	if prefix.Bits() < at.BitLen()-1 {
		at, last = at.Next(), last.Prev()
	}
	for n.own[at] && at != last {
		at = at.Next()
	}
	return at
}
