package mirror

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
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
	// room is how many notices a subscription holds, or 0 for any number.
	room  int
	dumps map[core.Objects]int
}

// Rows on links above volatileLinks never change. They come last, so that a
// change shifts them.
const volatileLinks, stableLinks = 6, 60

func newFakeKernel(seed uint64) *fakeKernel {
	k := &fakeKernel{random: rand.New(rand.NewPCG(seed, 0)), dumps: map[core.Objects]int{}}
	for index := volatileLinks + 1; index <= volatileLinks+stableLinks; index++ {
		k.tables.Links = append(k.tables.Links, core.Link{Index: index, Name: fmt.Sprint("stable", index), Flags: core.LinkUp})
		k.tables.Addresses = append(k.tables.Addresses, core.Address{LinkIndex: index, Prefix: fakePrefix(index, 1)})
		k.tables.Neighbors = append(k.tables.Neighbors, core.Neighbor{LinkIndex: index, Addr: fakePrefix(index, 2).Addr()})
		k.tables.Routes = append(k.tables.Routes, core.Route{Destination: fakePrefix(index, 0), NextHop: core.NextHop{LinkIndex: index}})
	}
	return k
}

func fakePrefix(network, host int) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 0, byte(network), byte(host)}), 24)
}

func (*fakeKernel) System() core.System { return core.Linux }
func (*fakeKernel) MainTable() uint32   { return 254 }

// truth returns the tables with their names.
func (k *fakeKernel) truth() *core.Snapshot {
	k.mu.Lock()
	defer k.mu.Unlock()
	t := &k.tables
	s := &core.Snapshot{Links: slices.Clone(t.Links), Addresses: slices.Clone(t.Addresses), Neighbors: slices.Clone(t.Neighbors), Routes: slices.Clone(t.Routes)}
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
	switch n := k.random.IntN(40); {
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
	k.announce(backend.Notice{Action: action, Route: &r})
}

type fakeQueue struct {
	kernel        *fakeKernel
	notices       []backend.Notice
	lost          bool
	ready, closed chan struct{}
}

func (k *fakeKernel) announce(n backend.Notice) {
	for _, q := range k.queues {
		if q.lost = q.lost || k.room > 0 && len(q.notices) >= k.room; !q.lost {
			q.notices = append(q.notices, n)
		}
		select {
		case q.ready <- struct{}{}:
		default:
		}
	}
}

func (k *fakeKernel) Subscribe(context.Context, core.Objects, core.LinkParts) (backend.Subscription, error) {
	q := &fakeQueue{kernel: k, ready: make(chan struct{}, 1), closed: make(chan struct{})}
	k.locked(func() { k.queues = append(k.queues, q) })
	return q, nil
}

func (q *fakeQueue) Wait() error {
	select {
	case <-q.ready:
		return nil
	case <-q.closed:
		return fs.ErrClosed
	}
}

func (q *fakeQueue) Read(notices []backend.Notice) (_ []backend.Notice, more bool, err error) {
	q.kernel.locked(func() {
		if more = q.lost || len(q.notices) > 0; q.lost {
			q.lost, err = false, backend.ErrOverflow
		} else if more {
			notices, q.notices = append(notices, q.notices[0]), q.notices[1:]
		}
	})
	return notices, more, err
}

func (*fakeQueue) Settle(ctx context.Context) error { return ctx.Err() }

func (q *fakeQueue) Close() error {
	k := q.kernel
	k.locked(func() { k.queues = slices.DeleteFunc(k.queues, func(o *fakeQueue) bool { return o == q }) })
	close(q.closed)
	return nil
}

type fakePages struct {
	*fakeKernel
	attempt int
	turn    func()
}

func (k *fakeKernel) Paged(attempt int, turn func()) backend.Backend {
	return fakePages{k, attempt, turn}
}

func paginate[T row](p fakePages, object core.Objects, rows *[]T, match func(*T) bool) iter.Seq2[T, error] {
	const pageLen = 24
	return func(yield func(T, error) bool) {
		p.locked(func() { p.dumps[object]++ })
		size := [...]int{24, 12, 6, 18, 9, 15, 21, 3}[p.attempt]
		for position, more := 0, true; more; size = pageLen {
			var page []T
			changes := 0
			p.locked(func() {
				for ; position < len(*rows) && len(page) < size; position++ {
					if match(&(*rows)[position]) {
						page = append(page, (*rows)[position])
					}
				}
				more, changes = position < len(*rows), p.betweenPages
			})
			p.change(changes)
			if len(page) > 0 {
				p.turn()
			}
			for _, r := range page {
				if !yield(r, nil) {
					return
				}
			}
		}
	}
}

func (p fakePages) Links(_ context.Context, f core.LinkFilter) iter.Seq2[core.Link, error] {
	return paginate(p, core.LinkObjects, &p.tables.Links, f.Match)
}

func (p fakePages) Addresses(_ context.Context, f core.AddressFilter) iter.Seq2[core.Address, error] {
	return paginate(p, core.AddressObjects, &p.tables.Addresses, f.Match)
}

func (p fakePages) Neighbors(_ context.Context, f core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return paginate(p, core.NeighborObjects, &p.tables.Neighbors, f.Match)
}

func (p fakePages) Routes(_ context.Context, f core.RouteFilter) iter.Seq2[core.Route, error] {
	return paginate(p, core.RouteObjects, &p.tables.Routes, f.Match)
}
