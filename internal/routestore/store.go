// Package routestore holds a full routing table in a ninth of the memory that a
// slice of core.Route takes.
//
// A million routes go through a few next hops and differ in little but their
// destination. So a record holds the destination and the metric, and points to
// two values that it shares with others: its way out, and all the rest.
package routestore

import (
	"hash/maphash"
	"iter"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
)

// Store is a list of routes. Its zero value is empty. It keeps the lists inside
// the routes that it is given and hands them out again, so nobody may modify
// those. Any number of goroutines may read it while none changes it.
type Store struct {
	records blocks.Queue[record]
	ways    pool[way]
	rests   pool[core.Route]
	seed    maphash.Seed
}

// record has no pointer, so the collector never reads a table.
type record struct {
	addr      [16]byte
	metric    uint32
	way, rest poolID
	bits      uint8
	family    core.Family
}

// way is kept apart from the rest because each link has ways of its own.
type way struct {
	gateway, preferredSource netip.Addr
	linkIndex                int
	linkName                 string
}

// Len returns the number of routes.
func (s *Store) Len() int { return s.records.Len() }

// Append adds a route at the end.
func (s *Store) Append(r *core.Route) {
	packed := s.pack(r)
	s.records.Add(&packed)
}

// Set replaces the route at a position.
func (s *Store) Set(at int, r *core.Route) {
	held := s.records.At(at)
	old := *held
	*held = s.pack(r)
	s.ways.release(old.way)
	s.rests.release(old.rest)
}

// Get writes the route at a position to r.
func (s *Store) Get(at int, r *core.Route) {
	held := s.records.At(at)
	*r = *s.rests.get(held.rest)
	w := s.ways.get(held.way)
	r.Gateway, r.PreferredSource, r.LinkIndex, r.LinkName = w.gateway, w.preferredSource, w.linkIndex, w.linkName
	r.Metric.Value = held.metric
	switch held.family {
	case core.IPv4:
		r.Destination = netip.PrefixFrom(netip.AddrFrom16(held.addr).Unmap(), int(held.bits))
	case core.IPv6:
		r.Destination = netip.PrefixFrom(netip.AddrFrom16(held.addr), int(held.bits))
	}
}

// All lists the routes. Each is overwritten by the next.
func (s *Store) All() iter.Seq[*core.Route] {
	return func(yield func(*core.Route) bool) {
		r := new(core.Route)
		for at := range s.Len() {
			s.Get(at, r)
			if !yield(r) {
				return
			}
		}
	}
}

func (s *Store) pack(r *core.Route) record {
	if s.seed == (maphash.Seed{}) {
		s.seed = maphash.MakeSeed()
	}
	to := r.Destination.Addr()
	packed := record{addr: to.As16(), bits: uint8(r.Destination.Bits()), family: core.FamilyOf(to), metric: r.Metric.Value}

	w := wayOf(r)
	packed.way = s.ways.share(
		func(held *way) bool { return *held == w },
		func() uint32 { return uint32(maphash.Comparable(s.seed, w)) },
		func(fresh *way) { *fresh = w })
	packed.rest = s.rests.share(
		func(held *core.Route) bool { return sameRest(held, r) },
		func() uint32 { return s.hashRest(r) },
		func(fresh *core.Route) {
			*fresh = *r
			fresh.Destination, fresh.Metric.Value = netip.Prefix{}, 0
			fresh.Gateway, fresh.PreferredSource, fresh.LinkIndex, fresh.LinkName = netip.Addr{}, netip.Addr{}, 0, ""
		})
	return packed
}

// Equal reports whether two routes agree in every field.
func Equal(a, b *core.Route) bool {
	return a.Destination == b.Destination && a.Metric == b.Metric && wayOf(a) == wayOf(b) && sameRest(a, b)
}

func wayOf(r *core.Route) way { return way{r.Gateway, r.PreferredSource, r.LinkIndex, r.LinkName} }

// sameRest compares what neither a record nor a way holds. A test fails if a new
// field of core.Route is missing here.
func sameRest(a, b *core.Route) bool {
	return a.Table == b.Table && a.Type == b.Type && a.Protocol == b.Protocol && a.Scope == b.Scope && a.TOS == b.TOS &&
		a.Flags == b.Flags && a.ID == b.ID && a.Weight == b.Weight && a.MTU == b.MTU && a.Realms == b.Realms &&
		a.Metric.Valid == b.Metric.Valid && a.Preference == b.Preference && a.Expires == b.Expires &&
		a.ImpliedHops == b.ImpliedHops && a.Source == b.Source && a.Encapsulation == b.Encapsulation && a.Omitted == b.Omitted &&
		slices.Equal(a.Multipath, b.Multipath) && slices.Equal(a.Settings, b.Settings)
}

// hashRest may leave a field out: routes that differ only there just share less.
func (s *Store) hashRest(r *core.Route) uint32 {
	hash := maphash.Comparable(s.seed, [...]uint64{
		uint64(r.Table)<<32 | uint64(r.ID), uint64(r.MTU)<<32 | uint64(r.Realms), uint64(r.Flags), uint64(r.Expires.Value),
		uint64(r.Type)<<32 | uint64(r.Protocol)<<24 | uint64(r.Scope)<<16 | uint64(r.TOS)<<8 | uint64(r.Preference.Value),
		uint64(r.Destination.Addr().BitLen()), uint64(min(r.Metric.Or(0), 1)),
	})
	if r.Source.IsValid() || r.Encapsulation != (core.Encapsulation{}) {
		hash ^= maphash.Comparable(s.seed, r.Source) + maphash.Comparable(s.seed, r.Encapsulation)
	}
	for _, hop := range r.Multipath {
		hash = 31*hash + maphash.Comparable(s.seed, hop)
	}
	for _, setting := range r.Settings {
		hash = 31*hash + maphash.Comparable(s.seed, setting)
	}
	return uint32(hash)
}
