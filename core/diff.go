package core

import (
	"net/netip"
	"slices"
)

// Diff returns the events that lead from one snapshot to another, in linear
// time. It ignores the order of rows and what [Delta.Fields] ignores. A link is
// known by its index, so a new name is a change.
//
// Removals come first, routes before links, and then the rest, links before
// routes: no event refers to a link that is not there. The events point into
// the snapshots.
func Diff(before, after *Snapshot) []Event {
	var removed, rest []Event
	collect := func(event Event, isNew, isGone bool) {
		switch {
		case isGone:
			event.Type = EventRemoved
			removed = append(removed, event)
			return
		case isNew:
			event.Type = EventAdded
		default:
			event.Type = EventChanged
		}
		rest = append(rest, event)
	}
	for _, d := range deltas(before.Links, after.Links, func(l *Link) int { return l.Index }) {
		collect(Event{Link: d}, d.Old == nil, d.New == nil)
	}
	for _, d := range deltas(before.Addresses, after.Addresses, exactAddress, addressOnLink) {
		collect(Event{Address: d}, d.Old == nil, d.New == nil)
	}
	for _, d := range deltas(before.Neighbors, after.Neighbors, neighborOnLink) {
		collect(Event{Neighbor: d}, d.Old == nil, d.New == nil)
	}
	for _, d := range deltas(before.Routes, after.Routes, routeByHop, routeByDestination) {
		collect(Event{Route: d}, d.Old == nil, d.New == nil)
	}
	slices.Reverse(removed)
	return append(removed, rest...)
}

// deltas pairs each row of after with one of before: an equal row if there is
// one, or else one with the same key, trying the keys in turn. The first key
// must tell nearly all rows apart.
func deltas[T Link | Address | Neighbor | Route, K comparable](before, after []T, keys ...func(*T) K) []Delta[T] {
	taken, partners := make([]bool, len(before)), make([]*T, len(after))
	pair := func(key func(*T) K, accept func(Delta[T]) bool) {
		free := map[K][]int{}
		for i := range before {
			if !taken[i] {
				k := key(&before[i])
				free[k] = append(free[k], i)
			}
		}
		for j := range after {
			if partners[j] != nil {
				continue
			}
			k := key(&after[j])
			candidates := free[k]
			if at := slices.IndexFunc(candidates, func(i int) bool { return accept(Delta[T]{&before[i], &after[j]}) }); at >= 0 {
				taken[candidates[at]], partners[j] = true, &before[candidates[at]]
				candidates[at], free[k] = candidates[0], candidates[1:]
			}
		}
	}
	pair(keys[0], func(d Delta[T]) bool { return d.Fields() == nil })
	unchanged := slices.Clone(partners)
	for _, key := range keys {
		pair(key, func(Delta[T]) bool { return true })
	}

	var found []Delta[T]
	// Backwards, since Diff reverses the removals.
	for i := range slices.Backward(before) {
		if !taken[i] {
			found = append(found, Delta[T]{Old: &before[i]})
		}
	}
	for j := range after {
		if unchanged[j] == nil {
			found = append(found, Delta[T]{partners[j], &after[j]})
		}
	}
	return found
}

// rowKey is what some rows are known by.
type rowKey struct {
	link           int
	addr           netip.Addr
	prefix, source netip.Prefix
	table, metric  uint32
	tos            uint8
	proxy          bool
}

func exactAddress(a *Address) rowKey {
	return rowKey{link: a.LinkIndex, prefix: a.Prefix, addr: a.Peer}
}

func addressOnLink(a *Address) rowKey { return rowKey{link: a.LinkIndex, addr: a.Prefix.Addr()} }

func neighborOnLink(n *Neighbor) rowKey {
	return rowKey{link: n.LinkIndex, addr: n.Addr, proxy: n.Flags&NeighborProxy != 0}
}

func routeByHop(r *Route) rowKey {
	key := routeByDestination(r)
	key.link, key.addr = r.LinkIndex, r.Gateway
	return key
}

// routeByDestination keeps the link of a route that the kernel makes for each
// link, such as fe80::/64: one link's is no new version of another's.
func routeByDestination(r *Route) rowKey {
	key := rowKey{prefix: r.Destination, source: r.Source, table: r.Table, metric: r.Metric.Value, tos: r.TOS}
	if r.Protocol == ProtocolKernel {
		key.link = r.LinkIndex
	}
	return key
}
