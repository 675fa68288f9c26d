package snapshot

import (
	"cmp"
	"iter"
	"net/netip"
	"slices"
	"strconv"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/routestore"
	"github.com/ifkit/ifkit/internal/setting"
)

// index lets thousands of lookups share one pass over the snapshot.
type index struct {
	snapshot    *core.Snapshot
	links       map[int]*core.Link
	linksByName map[string]*core.Link // alternative names too

	rules               map[core.Family][]core.Rule
	hasInitialIPv4Rules bool

	// These cost more, and are built on first use.
	routes       func() *routeIndex
	addressLinks func() map[netip.Addr]*core.Link
	neighbors    func() map[addrOnLink]core.NeighborState
}

type addrOnLink struct {
	addr netip.Addr
	link int
}

func newIndex(s *core.Snapshot, store *routestore.Store) *index {
	x := &index{snapshot: s, links: map[int]*core.Link{}, linksByName: map[string]*core.Link{}, rules: map[core.Family][]core.Rule{}}
	hasVRF := false
	for i := range s.Links {
		link := &s.Links[i]
		x.links[link.Index], x.linksByName[link.Name] = link, link
		for _, name := range link.AltNames {
			x.linksByName[name] = link
		}
		hasVRF = hasVRF || link.Kind == "vrf"
	}
	for _, rule := range s.Rules {
		x.rules[rule.Family] = append(x.rules[rule.Family], rule)
	}
	if len(s.Rules) == 0 && !s.Contents.Has(core.RuleObjects) {
		x.rules[core.IPv4], x.rules[core.IPv6] = initialRules(core.IPv4, hasVRF), initialRules(core.IPv6, hasVRF)
	}
	x.hasInitialIPv4Rules = slices.EqualFunc(x.rules[core.IPv4], initialRules(core.IPv4, false), func(held, initial core.Rule) bool {
		held.Protocol = initial.Protocol
		return core.Delta[core.Rule]{Old: &held, New: &initial}.Fields() == nil
	})

	x.routes = sync.OnceValue(func() *routeIndex {
		if store == nil {
			store = routestore.Of(s.Routes)
		}
		return &routeIndex{store: store, byDestination: store.Index(), crowded: map[netip.Prefix]map[int][]int32{}}
	})
	x.addressLinks = sync.OnceValue(func() map[netip.Addr]*core.Link {
		links := make(map[netip.Addr]*core.Link, len(s.Addresses))
		for i := range s.Addresses {
			links[s.Addresses[i].Prefix.Addr()] = x.links[s.Addresses[i].LinkIndex]
		}
		return links
	})
	x.neighbors = sync.OnceValue(func() map[addrOnLink]core.NeighborState {
		states := make(map[addrOnLink]core.NeighborState, len(s.Neighbors))
		for i := range s.Neighbors {
			if n := &s.Neighbors[i]; n.Flags&core.NeighborProxy == 0 {
				states[addrOnLink{n.Addr, n.LinkIndex}] = n.State
			}
		}
		return states
	})
	return x
}

// linkOfZone takes a name or an index.
func (x *index) linkOfZone(zone string) *core.Link {
	number, _ := strconv.Atoi(zone)
	return cmp.Or(x.linksByName[zone], x.links[number])
}

func (x *index) gatewayState(hop core.NextHop) (state core.NeighborState, known bool) {
	if !hop.Gateway.IsValid() {
		return 0, false
	}
	state, known = x.neighbors()[addrOnLink{hop.Gateway, hop.LinkIndex}]
	return state, known
}

// matches yields the tables' routes to each prefix that holds the destination,
// longest first. With a link, it may leave out routes that are only for others.
func (l *lookup) matches(link int, tables ...uint32) iter.Seq[[]core.Route] {
	return func(yield func([]core.Route) bool) {
		for bits := l.Destination.BitLen(); bits >= 0; bits-- {
			prefix, _ := l.Destination.Prefix(bits) // the length fits
			if routes := l.routesTo(prefix, link, tables...); len(routes) > 0 && !yield(routes) {
				return
			}
		}
	}
}

// routesTo returns a new slice, in the kernel's order.
func (x *index) routesTo(destination netip.Prefix, link int, tables ...uint32) []core.Route {
	index := x.routes()
	var routes []core.Route
	var r core.Route
	for _, at := range index.positions(destination, link) {
		index.store.Get(int(at), &r)
		if slices.Contains(tables, r.Table) {
			routes = append(routes, r)
		}
	}
	return routes
}

type routeIndex struct {
	store         *routestore.Store
	byDestination routestore.Index

	mu sync.Mutex
	// crowded files by link the routes to a destination that every link has, such as fe80::/64.
	crowded map[netip.Prefix]map[int][]int32
}

func (x *routeIndex) positions(destination netip.Prefix, link int) []int32 {
	const crowd = 64
	all := x.byDestination.To(destination)
	if link == 0 || len(all) < crowd {
		return all
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	byLink := x.crowded[destination]
	if byLink == nil {
		byLink = map[int][]int32{}
		var r core.Route
		for _, at := range all {
			x.store.Get(int(at), &r)
			byLink[soleLink(&r)] = append(byLink[soleLink(&r)], at)
		}
		x.crowded[destination] = byLink
	}
	return slices.Sorted(slices.Values(slices.Concat(byLink[link], byLink[0])))
}

// soleLink is the only link whose packets a route bears on, or 0.
func soleLink(r *core.Route) int {
	if r.Source.Bits() > 0 {
		return 0
	}
	return cmp.Or(zoneOf(r), r.LinkIndex)
}

// zoneOf is the link that FreeBSD files a link-local destination under, or 0.
func zoneOf(r *core.Route) int {
	zone, _ := r.Settings.Lookup(setting.RouteZone.Name)
	return int(zone.Number)
}
