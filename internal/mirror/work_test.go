package mirror

import (
	"net/netip"
	"runtime"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func hostPrefix(network byte, n int) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{network, byte(n >> 16), byte(n >> 8), byte(n)}), 32)
}

func kernelWithRoutes(count int) *fakeKernel {
	k := newFakeKernel(1)
	k.tables.Routes = make([]core.Route, count)
	for n := range count {
		k.tables.Routes[n] = core.Route{Destination: hostPrefix(11, n), NextHop: core.NextHop{LinkIndex: uplink, Gateway: hostPrefix(12, n%4).Addr()}}
	}
	return k
}

func synced(t *testing.T, k *fakeKernel, options core.WatchOptions) *mirror {
	m, err := open(t.Context(), k, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.inbox.close)
	if _, err := m.sync(t.Context()); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAddressesCostTheSameBesideAnyNumberOfRoutes(t *testing.T) {
	visits := func(routeCount int) int {
		m := synced(t, kernelWithRoutes(routeCount), core.WatchOptions{})
		routes := copyIn[core.Route](m)
		routes.buildIndexes()
		before := routes.kept.visits
		for _, action := range []backend.Action{backend.Put, backend.Delete} {
			for n := range 100 {
				m.apply(&backend.Notice{Action: action, Address: &core.Address{LinkIndex: uplink, Prefix: hostPrefix(13, n)}})
			}
		}
		if len(routes.stale) > 0 {
			t.Errorf("got stale routes on %v, want none", routes.stale)
		}
		return routes.kept.visits - before
	}
	if small, large := visits(500), visits(5000); large != small {
		t.Errorf("got %d visits beside 5,000 routes, want the %d beside 500", large, small)
	}
}

func TestRowsWithOneKeyAreReadAgainInLinearTime(t *testing.T) {
	visits := func(count int) int {
		k := newFakeKernel(1)
		k.tables.Routes, k.tables.Rules = nil, nil
		for n := range count {
			k.tables.Links = append(k.tables.Links, core.Link{Index: 100 + n})
			k.tables.Routes = append(k.tables.Routes, core.Route{Destination: netip.MustParsePrefix("fe80::/64"), NextHop: core.NextHop{LinkIndex: 100 + n}})
			k.tables.Rules = append(k.tables.Rules, core.Rule{Family: core.IPv4, Source: hostPrefix(11, n)})
		}
		m := synced(t, k, core.WatchOptions{Objects: fakeObjects})
		m.markStale(core.AllObjects, everyLink, backend.Outdated)
		if _, err := m.sync(t.Context()); err != nil {
			t.Fatal(err)
		}
		return copyIn[core.Route](m).kept.visits + copyIn[core.Rule](m).kept.visits
	}
	if small, large := visits(300), visits(3000); large > 11*small {
		t.Errorf("got %d visits for ten times the rows, want at most 11 × %d", large, small)
	}
}

func TestRouteTakesUnderAHundredBytes(t *testing.T) {
	const count, limit = 50_000, 100
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	k := kernelWithRoutes(count)
	before := inUse()
	routes := copyIn[core.Route](synced(t, k, core.WatchOptions{}))
	routes.buildIndexes()
	if got := (inUse() - before) / count; got > limit {
		t.Errorf("got %d bytes for a route with its indexes, want at most %d", got, limit)
	}
	if routes.count() != count {
		t.Errorf("got %d routes, want %d", routes.count(), count)
	}
}

func TestNarrowedMirrorHoldsOnlyTheSelectedRoutes(t *testing.T) {
	k := kernelWithRoutes(1000)
	k.tables.Routes = append(k.tables.Routes, defaultRoute)
	k.tables.Routes[0].Table = 52
	for want, options := range map[int]core.WatchOptions{
		0: {Family: core.IPv6}, 1: {DefaultRoutes: true}, 256: {Within: netip.MustParsePrefix("11.0.1.0/24")}, 1000: {Table: core.Some[uint32](0)},
	} {
		if got := copyIn[core.Route](synced(t, k, options)).count(); got != want {
			t.Errorf("%+v: got %d routes, want %d", options, got, want)
		}
	}
}
