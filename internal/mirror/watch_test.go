package mirror

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

// startWatch runs a watch in a synctest bubble until the test ends.
func startWatch(t *testing.T, k *fakeKernel, options core.WatchOptions, see func(core.Event)) *tally.Tally {
	state := tally.New(tally.Rows{})
	go func() {
		for event, err := range Watch(t.Context(), k, options) {
			if err == nil {
				see(event)
				err = state.Apply(event)
			}
			if err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		}
	}()
	synctest.Wait()
	return state
}

func TestWatchAddsUpToTheKernelsState(t *testing.T) {
	overflows := 0
	for seed := range uint64(60) {
		synctest.Test(t, func(t *testing.T) {
			k, names := newFakeKernel(seed), new(core.Names)
			k.betweenPages, k.room = int(seed%3), 20
			// Most watches never poll, which would hide a fault.
			options := core.WatchOptions{Objects: fakeObjects, Names: names, PollInterval: time.Hour}
			if seed%4 == 0 {
				options.PollInterval = 5 * time.Millisecond
			}
			state := startWatch(t, k, options, func(e core.Event) {
				if r := e.Route.Row(); r != nil {
					if link, _ := names.Cached(r.LinkIndex); link.Name != r.LinkName || link.Name == "" {
						t.Errorf("seed %d: a route on %q, which the cache calls %q", seed, r.LinkName, link.Name)
					}
					if r.LinkIndex > volatileLinks && e.Type != core.EventPresent {
						t.Errorf("seed %d: %v a route that never changed", seed, e.Type)
					}
				}
			})
			for round := range 40 {
				k.change(1 + round*round%31)
				time.Sleep(3 * time.Millisecond)
			}
			k.locked(func() { k.betweenPages = 0 })
			time.Sleep(100 * time.Millisecond)
			if difference := tally.Difference(tally.Of(k.truth()), state.Rows()); difference != "" {
				t.Fatalf("seed %d:\n%s", seed, difference)
			}
			overflows += state.Count(core.EventOverflow)
		})
	}
	if overflows == 0 {
		t.Error("no watch overflowed")
	}
}

func TestWatchOfLinksReadsNothingElseAndNothingForAChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newFakeKernel(1)
		state := startWatch(t, k, core.WatchOptions{Objects: core.LinkObjects}, func(core.Event) {})
		k.change(1000)
		synctest.Wait()
		if difference := tally.Difference(tally.Of(&core.Snapshot{Links: k.truth().Links}), state.Rows()); difference != "" {
			t.Error(difference)
		}
		if want := map[core.Objects]int{core.LinkObjects: 1}; !reflect.DeepEqual(k.dumps, want) {
			t.Errorf("dumps: %v, want %v", k.dumps, want)
		}
	})
}

func TestStalledConsumerCostsNoMoreThanTheBacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newFakeKernel(1)
		in, err := openInbox(t.Context(), k, core.AllObjects, new(core.WatchOptions))
		if err != nil {
			t.Fatal(err)
		}
		defer in.close()
		in.setLimit(10)
		for range 100 {
			k.change(7)
			synctest.Wait()
			if held := len(in.notices) + len(k.queues[0].notices); held > 10 {
				t.Fatalf("%d notices are held", held)
			}
		}
		if _, _, err := in.take(); !errors.Is(err, backend.ErrOverflow) {
			t.Errorf("got %v, want an overflow", err)
		}
	})
}

func TestSlowConsumerGetsTheNetEffectOnAHostThatNeverRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newFakeKernel(1)
		state, overflowed := tally.New(tally.Rows{}), false
		var atOverflow tally.Rows
		for event, err := range Watch(t.Context(), k, core.WatchOptions{Objects: fakeObjects, Backlog: 10}) {
			if err == nil {
				err = state.Apply(event)
			}
			if err != nil {
				t.Fatal(err)
			}
			if event.Type == core.EventSynced && overflowed {
				break
			}
			k.change(20)
			if event.Type == core.EventOverflow {
				overflowed, atOverflow = true, tally.Of(k.truth())
			}
		}
		if difference := tally.Difference(atOverflow, state.Rows()); difference != "" {
			t.Error(difference)
		}
	})
}

func TestWatchEnds(t *testing.T) {
	k := newFakeKernel(1)
	for range Watch(t.Context(), k, core.WatchOptions{}) {
		break
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for event, err := range Watch(ctx, k, core.WatchOptions{}) {
		last = err
		if event.Type == core.EventSynced {
			cancel()
		}
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("got %v, want %v", last, context.Canceled)
	}
	if len(k.queues) > 0 {
		t.Errorf("got %d open subscriptions, want none", len(k.queues))
	}
}

func TestWatchRefusesOptionsThatSelectNothing(t *testing.T) {
	ten := netip.MustParsePrefix("10.0.0.0/8")
	for _, options := range []core.WatchOptions{
		{Backlog: -1}, {PollInterval: -1}, {LinkIndex: -1}, {Family: 5}, {Family: core.IPv6, Within: ten},
		{Within: netip.PrefixFrom(ten.Addr(), 33)}, {Objects: core.RouteObjects, Within: ten, DefaultRoutes: true},
	} {
		for _, err := range Watch(t.Context(), newFakeKernel(1), options) {
			if !errors.Is(err, fs.ErrInvalid) {
				t.Fatalf("%+v: got %v, want %v", options, err, fs.ErrInvalid)
			}
		}
	}
}

func TestNarrowedWatchAddsUpToTheSelectedRows(t *testing.T) {
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			k := newFakeKernel(seed)
			k.betweenPages, k.room = int(seed%3), 20
			options, network := core.WatchOptions{PollInterval: time.Hour}, fakePrefix(2, 0)
			selected := func(link int, addr netip.Addr) bool { return network.Contains(addr) }
			if seed%2 == 0 {
				options.LinkIndex, selected = 2, func(link int, _ netip.Addr) bool { return link == 2 }
			} else {
				options.Within = network
			}
			state := startWatch(t, k, options, func(core.Event) {})
			for round := range 40 {
				k.change(1 + round*round%31)
				time.Sleep(3 * time.Millisecond)
			}
			k.locked(func() { k.betweenPages = 0 })
			time.Sleep(100 * time.Millisecond)
			want := k.truth()
			want.Rules = nil
			want.Links = slices.DeleteFunc(want.Links, func(l core.Link) bool { return !selected(l.Index, network.Addr()) })
			want.Addresses = slices.DeleteFunc(want.Addresses, func(a core.Address) bool { return !selected(a.LinkIndex, a.Prefix.Addr()) })
			want.Neighbors = slices.DeleteFunc(want.Neighbors, func(n core.Neighbor) bool { return !selected(n.LinkIndex, n.Addr) })
			want.Routes = slices.DeleteFunc(want.Routes, func(r core.Route) bool { return !selected(r.LinkIndex, r.Destination.Addr()) })
			if difference := tally.Difference(tally.Of(want), state.Rows()); difference != "" {
				t.Fatalf("seed %d:\n%s", seed, difference)
			}
		})
	}
}

func TestAPauseIsNoPartOfAReadingsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ticks := make(chan time.Time)
		got := timeByTicks(ticks, func() {
			time.Sleep(8 * time.Second) // in which the process stands still, and gets one tick
			ticks <- time.Now()
			synctest.Wait()
		})
		if want := 2 * tick; got != want {
			t.Errorf("with a pause: got %v, want %v", got, want)
		}
		if got, want := timeRunning(func() { time.Sleep(time.Second) }), time.Second; got != want {
			t.Errorf("without one: got %v, want %v", got, want)
		}
	})
}
