package mirror

import (
	"context"
	"errors"
	"io/fs"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/testkit/replica"
)

// Nothing changes after a snapshot's last page, so it must be the truth.
func TestSnapshotIsTheKernelsState(t *testing.T) {
	const seeds = 200
	consistent := 0
	for seed := range uint64(seeds) {
		k := newFakeKernel(seed)
		k.change(100)
		k.betweenPages = 1 + int(seed%6)
		s, err := Snapshot(t.Context(), k, core.SnapshotOptions{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if orphan := replica.Orphan(s); orphan != "" {
			t.Fatalf("seed %d: no link for %s", seed, orphan)
		}
		if !s.Consistent {
			continue
		}
		consistent++
		if difference := replica.Difference(replica.Of(k.truth()), replica.Of(s)); difference != "" {
			t.Fatalf("seed %d:\n%s", seed, difference)
		}
	}
	if t.Logf("%d of %d are consistent", consistent, seeds); consistent < seeds/2 {
		t.Fail()
	}
}

func TestQuietSnapshotKeepsTheOrderAndDumpsOnce(t *testing.T) {
	k := newFakeKernel(1)
	k.change(200)
	// Routes can differ in what the model does not hold.
	k.tables.Routes = append(k.tables.Routes, k.tables.Routes[len(k.tables.Routes)-1])
	s, err := Snapshot(t.Context(), k, core.SnapshotOptions{})
	if err != nil {
		t.Fatal(err)
	}
	want := k.truth()
	want.System, want.Taken, want.Consistent, want.MainTable = core.Linux, s.Taken, true, 254
	if !reflect.DeepEqual(s, want) {
		t.Errorf("got %+v\nwant %+v", s, want)
	}
	if k.dumps[core.LinkObjects] != 1 || k.dumps[core.AddressObjects] != 2 || k.dumps[core.RouteObjects] != 2 {
		t.Errorf("dumps: %v, want one of each family", k.dumps)
	}
}

func TestSnapshotInAFloodEndsAndSaysSo(t *testing.T) {
	k := newFakeKernel(1)
	k.betweenPages, k.room = 50, 1
	s, err := Snapshot(t.Context(), k, core.SnapshotOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if s.Consistent || len(s.Links) < stableLinks/2 || replica.Orphan(s) != "" {
		t.Errorf("consistent: %v, %d links, orphan: %s", s.Consistent, len(s.Links), replica.Orphan(s))
	}
}

// follow runs a watch in a synctest bubble until the test ends.
func follow(t *testing.T, k *fakeKernel, options core.WatchOptions, see func(core.Event)) *replica.Replica {
	state := replica.New(replica.Rows{})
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
			options := core.WatchOptions{Names: names, PollInterval: time.Hour}
			if seed%4 == 0 {
				options.PollInterval = 5 * time.Millisecond
			}
			state := follow(t, k, options, func(e core.Event) {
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
			if difference := replica.Difference(replica.Of(k.truth()), state.Rows()); difference != "" {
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
		state := follow(t, k, core.WatchOptions{Objects: core.LinkObjects}, func(core.Event) {})
		k.change(1000)
		synctest.Wait()
		if difference := replica.Difference(replica.Of(&core.Snapshot{Links: k.truth().Links}), state.Rows()); difference != "" {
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
		in, err := openInbox(t.Context(), k, allObjects, 0)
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
		if _, err := in.take(); !errors.Is(err, backend.ErrOverflow) {
			t.Errorf("take: %v", err)
		}
	})
}

func TestSlowConsumerGetsTheNetEffectOnAHostThatNeverRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newFakeKernel(1)
		state, overflowed := replica.New(replica.Rows{}), false
		var atOverflow replica.Rows
		for event, err := range Watch(t.Context(), k, core.WatchOptions{Backlog: 10}) {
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
				overflowed, atOverflow = true, replica.Of(k.truth())
			}
		}
		if difference := replica.Difference(atOverflow, state.Rows()); difference != "" {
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
		if last = err; event.Type == core.EventSynced {
			cancel()
		}
	}
	if !errors.Is(last, context.Canceled) || len(k.queues) > 0 {
		t.Errorf("it ended with %v and %d subscriptions", last, len(k.queues))
	}
	for _, last = range Watch(t.Context(), k, core.WatchOptions{Backlog: -1}) {
	}
	if !errors.Is(last, fs.ErrInvalid) {
		t.Errorf("a negative backlog: %v", last)
	}
}
