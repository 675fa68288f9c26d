package mirror

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/backend_linux/behavior"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
)

// fakeKernel is as treacherous as Linux: it resumes a dump at a position, lets
// the tables change between pages, and drops routes in silence.
type fakeKernel struct {
	backend.Backend // what a mirror does not call

	mu     sync.Mutex
	random *rand.Rand
	tables core.Snapshot
	queues []*fakeQueue
	// betweenPages is how many changes each page break brings.
	betweenPages int
	// afterPage, if set, makes chosen changes at each page break.
	afterPage func(of core.Objects, position int)
	// room is how many notices a subscription holds, or 0 for any number.
	room  int
	dumps map[core.Objects]int
	// refusals ends the dumps of some kinds with an error.
	refusals map[core.Objects]error
}

// Rows on links above volatileLinks never change. They come last, so that a
// change shifts them.
const volatileLinks, stableLinks = 6, 60

// fakeObjects is the kinds that change at random.
const fakeObjects = kind.Default | core.RuleObjects

func newFakeKernel(seed uint64) *fakeKernel {
	k := &fakeKernel{random: rand.New(rand.NewPCG(seed, 0)), dumps: map[core.Objects]int{}}
	for index := volatileLinks + 1; index <= volatileLinks+stableLinks; index++ {
		k.tables.Links = append(k.tables.Links, core.Link{Index: index, Name: fmt.Sprint("stable", index), Flags: core.LinkUp})
		k.tables.Addresses = append(k.tables.Addresses, core.Address{LinkIndex: index, Prefix: fakePrefix(index, 1)})
		k.tables.Neighbors = append(k.tables.Neighbors, core.Neighbor{LinkIndex: index, Addr: fakePrefix(index, 2).Addr()})
		k.tables.Routes = append(k.tables.Routes, core.Route{Destination: fakePrefix(index, 0), NextHop: core.NextHop{LinkIndex: index}})
		k.tables.Rules = append(k.tables.Rules, core.Rule{Family: core.IPv4, Priority: core.Some(uint32(index)), Table: 1})
	}
	return k
}

func fakePrefix(network, host int) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 0, byte(network), byte(host)}), 24)
}

func (*fakeKernel) Behavior() *backend.Behavior { return &behavior.Kernel }

func (*fakeKernel) NeighborTables(context.Context) ([]core.NeighborTable, error) { return nil, nil }

func (*fakeKernel) System() core.System { return core.Linux }
func (*fakeKernel) MainTable() uint32   { return 254 }

// truth returns the tables with their names.
func (k *fakeKernel) truth() *core.Snapshot {
	k.mu.Lock()
	defer k.mu.Unlock()
	t := &k.tables
	s := &core.Snapshot{Links: slices.Clone(t.Links), Addresses: slices.Clone(t.Addresses), Neighbors: slices.Clone(t.Neighbors), Routes: slices.Clone(t.Routes)}
	s.Rules, s.Contents.Objects = slices.Clone(t.Rules), fakeObjects
	names := map[int]string{}
	for _, l := range s.Links {
		names[l.Index] = l.Name
	}
	for i, a := range s.Addresses {
		s.Addresses[i].LinkName = names[a.LinkIndex]
	}
	for i, n := range s.Neighbors {
		s.Neighbors[i].LinkName = names[n.LinkIndex]
	}
	for i, r := range s.Routes {
		s.Routes[i].LinkName = names[r.LinkIndex]
	}
	return s
}

func (k *fakeKernel) locked(f func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	f()
}

func (k *fakeKernel) change(times int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for range times {
		k.changeOnce()
	}
}

func (k *fakeKernel) changeOnce() {
	t, index := &k.tables, 1+k.random.IntN(volatileLinks)
	at := slices.IndexFunc(t.Links, func(l core.Link) bool { return l.Index == index })
	dropRoutes := func() {
		t.Routes = slices.DeleteFunc(t.Routes, func(r core.Route) bool { return r.LinkIndex == index })
	}
	name := fmt.Sprintf("v%d.%d", index, k.random.IntN(100))
	switch n := k.random.IntN(44); {
	case at < 0:
		t.Links = slices.Insert(t.Links, 0, core.Link{Index: index, Name: name, Flags: core.LinkUp})
		k.announce(backend.Notice{Link: new(t.Links[0])})
	case n < 3:
		k.announce(backend.Notice{Action: backend.Delete, Link: new(t.Links[at])})
		t.Links = slices.Delete(t.Links, at, at+1)
		t.Addresses = slices.DeleteFunc(t.Addresses, func(a core.Address) bool { return a.LinkIndex == index })
		t.Neighbors = slices.DeleteFunc(t.Neighbors, func(n core.Neighbor) bool { return n.LinkIndex == index })
		dropRoutes()
	case n < 5:
		t.Links[at].Flags ^= core.LinkUp
		k.announce(backend.Notice{Link: new(t.Links[at])})
		dropRoutes()
	case n < 7:
		t.Links[at].Name = name
		k.announce(backend.Notice{Link: new(t.Links[at])})
	case n < 17:
		a := core.Address{LinkIndex: index, Prefix: fakePrefix(index, k.random.IntN(2))}
		k.announce(backend.Notice{Action: toggle(&t.Addresses, a), Address: &a})
	case n < 27:
		n := core.Neighbor{LinkIndex: index, Addr: fakePrefix(index, k.random.IntN(2)).Addr()}
		k.announce(backend.Notice{Action: toggle(&t.Neighbors, n), Neighbor: &n})
	case n < 31:
		k.changeRule(core.Rule{Family: core.IPv4, Priority: core.Some(uint32(k.random.IntN(2))), Table: uint32(index % 3)})
	case t.Links[at].Flags&core.LinkUp != 0:
		k.changeRoute(core.Route{Destination: fakePrefix(k.random.IntN(volatileLinks), 0), NextHop: core.NextHop{LinkIndex: index}})
	}
}

func toggle[T core.Address | core.Neighbor](rows *[]T, row T) backend.Action {
	if at := slices.Index(*rows, row); at >= 0 {
		*rows = slices.Delete(*rows, at, at+1)
		return backend.Delete
	}
	*rows = slices.Insert(*rows, 0, row)
	return backend.Put
}

// changeRoute keeps the routes sorted, with several to one destination.
func (k *fakeKernel) changeRoute(r core.Route) {
	routes := &k.tables.Routes
	first := slices.IndexFunc(*routes, func(o core.Route) bool { return !o.Destination.Addr().Less(r.Destination.Addr()) })
	end := slices.IndexFunc(*routes, func(o core.Route) bool { return r.Destination.Addr().Less(o.Destination.Addr()) })
	action := backend.Action(k.random.IntN(int(backend.Delete)))
	switch at := slices.IndexFunc((*routes)[first:end], func(o core.Route) bool { return o.LinkIndex == r.LinkIndex }); {
	case at >= 0:
		action, *routes = backend.Delete, slices.Delete(*routes, first+at, first+at+1)
	case action == backend.Replace && first < end:
		(*routes)[first] = r
	case action == backend.PutFirst:
		*routes = slices.Insert(*routes, first, r)
	default:
		action, *routes = backend.Put, slices.Insert(*routes, end, r)
	}
	k.announce(backend.Notice{Action: action, Created: action == backend.Put || action == backend.PutFirst, Route: &r})
}

// changeRule removes the first rule like r, or adds one even if there is another.
func (k *fakeKernel) changeRule(r core.Rule) {
	rules := &k.tables.Rules
	at := slices.IndexFunc(*rules, func(o core.Rule) bool { return o.Priority == r.Priority && o.Table == r.Table })
	if at >= 0 && k.random.IntN(3) > 0 {
		*rules = slices.Delete(*rules, at, at+1)
		k.announce(backend.Notice{Action: backend.Delete, Rule: &r})
		return
	}
	*rules = slices.Insert(*rules, slices.IndexFunc(*rules, func(o core.Rule) bool { return o.Priority.Value > r.Priority.Value }), r)
	k.announce(backend.Notice{Rule: &r})
}
