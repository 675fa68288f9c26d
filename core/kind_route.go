package core

import (
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

var routeKind = kind[Route]{
	shared: row.Kind[Route, Snapshot, Event]{
		Bit: uint8(RouteObjects), Name: "route", Plural: "routes",
		Rows:  func(s *Snapshot) *[]Route { return &s.Routes },
		Sides: func(e *Event) (_, _ **Route) { return &e.Route.Old, &e.Route.New },
		Key:   (*Route).key, Links: (*Route).links, Renumber: (*Route).renumber,
		Align: (*Route).alignWith,
	},
	trim:       (*Route).trim,
	identities: []func(*Route) identity{(*Route).byHop, (*Route).byDestination},
	competes:   (*Route).competes,
}

var routeSettings = setting.Group{Place: setting.OfRoute}

func (r *Route) trim(held Contents) {
	r.Settings = r.Settings.knownTo(routeSettings, held.Revision)
	// The first release listed the gateway that FreeBSD 14 keeps for such a route and does not use.
	if held.Revision < 1 && (r.Type == RouteBlackhole || r.Type == RouteUnreachable) {
		r.Gateway = netip.Addr{}
	}
}

func (r *Route) key() row.Key {
	k := row.Key{
		Addr: r.Destination.Addr(), Bits: uint8(r.Destination.Bits()),
		Other: r.Source.Addr(), OtherBits: uint8(r.Source.Bits()),
		Scope: r.Table, Metric: r.Metric.Value, Variant: r.TOS,
	}
	// FreeBSD files a link-local destination once for each link, and gives those routes no metric.
	if zone, zoned := r.Settings.Lookup(setting.RouteZone.Name); zoned {
		k.Metric = uint32(zone.Number)
	}
	return k
}

func (r *Route) byHop() identity { return identity{r.key(), r.LinkIndex, r.Gateway} }

// byDestination keeps the link of a route that the kernel makes for each link,
// such as fe80::/64: one link's is no new version of another's.
func (r *Route) byDestination() identity {
	if r.Protocol == ProtocolKernel {
		return identity{key: r.key(), link: r.LinkIndex}
	}
	return identity{key: r.key()}
}

// competes is false of the routes that a packet reaches only by naming their
// link, and of those that all deliver to the host itself.
func (r *Route) competes() bool {
	switch r.Type {
	case RouteLocal, RouteBroadcast, RouteAnycast, RouteMulticast:
		return false
	}
	to := r.Destination.Addr()
	return to.Is4() || to.IsValid() && !to.IsLinkLocalUnicast() && !to.IsMulticast()
}

func (r *Route) links(visit func(*int, *string)) {
	visitLink(&r.LinkIndex, &r.LinkName, visit)
	for i := range r.Multipath {
		visitLink(&r.Multipath[i].LinkIndex, &r.Multipath[i].LinkName, visit)
	}
}

func (r *Route) renumber(to func(int) int) {
	r.Multipath = slices.Clone(r.Multipath)
	renumberBy(r, (*Route).links, to)
	r.Settings = r.Settings.renumbered(routeSettings, to)
}

func (r *Route) alignWith(other *Route) {
	alignTimer(&r.Expires, other.Expires)
	r.Settings, other.Settings = r.Settings.steady(routeSettings), other.Settings.steady(routeSettings)
	r.fillUnread(other)
	other.fillUnread(r)
	r.ImpliedHops = other.ImpliedHops
}

// fillUnread takes from another reading what the first release could not read:
// the way behind a next-hop object, and an encapsulation.
func (r *Route) fillUnread(other *Route) {
	if r.ID != 0 && r.ID == other.ID && r.LinkIndex == 0 && len(r.Multipath) == 0 && r.Type == other.Type {
		r.NextHop, r.Multipath = other.NextHop, other.Multipath
	}
	if r.Omitted == "" || other.Omitted != "" || r.isEncapsulated() || !other.isEncapsulated() {
		return
	}
	r.Omitted, r.Encapsulation, r.Multipath = "", other.Encapsulation, slices.Clone(r.Multipath)
	for i := range min(len(r.Multipath), len(other.Multipath)) {
		r.Multipath[i].Encapsulation = other.Multipath[i].Encapsulation
	}
}

func (r *Route) isEncapsulated() bool {
	for hop := range r.Hops() {
		if hop.Encapsulation != (Encapsulation{}) {
			return true
		}
	}
	return false
}
