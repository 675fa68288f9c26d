//go:build linux || freebsd

package live

import (
	"context"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/ci/internal/churn"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

var (
	churnLinks     = flag.Int("churn.links", 200, "links in TestWatchAndSnapshotsUnderChurn")
	churnDuration  = flag.Duration("churn.duration", 3*time.Second, "its least duration")
	churnRate      = flag.Int("churn.rate", 1000, "the changes a second that it aims at")
	churnLeastRate = flag.Int("churn.least-rate", 0, "the changes a second below which it fails")
	churnSnapshots = flag.Int("churn.snapshots", 10, "the snapshots that it takes")
)

// watchOpen opens the network of the process, which must be inside a host.
func watchOpen(t *testing.T, options ...ifkit.Option) *ifkit.Host {
	t.Helper()
	library, err := ifkit.Open(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := library.Close(); err != nil {
			t.Error(err)
		}
	})
	return library
}

// watchInBackground follows a watch until the test ends, and returns once it
// has synced. see, which may be nil, gets each event first.
func watchInBackground(t *testing.T, library *ifkit.Host, options core.WatchOptions, see func(core.Event)) *tally.Tally {
	t.Helper()
	state, synced, done := tally.New(tally.Rows{}), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for event, err := range library.Watch(t.Context(), options) {
			if err == nil {
				if see != nil {
					see(event)
				}
				err = state.Apply(event)
			}
			if err != nil {
				if t.Context().Err() == nil {
					t.Error(err)
				}
				return
			}
			if event.Type == core.EventSynced && state.Count(core.EventSynced) == 1 {
				close(synced)
			}
		}
	}()
	t.Cleanup(func() { <-done })
	select {
	case <-synced:
	case <-done:
		t.FailNow()
	}
	return state
}

// watchChurn changes the host until stop, which returns the changes a second.
func watchChurn(t *testing.T, rate int) (stop func() float64) {
	ctx, cancel := context.WithCancel(t.Context())
	achieved := make(chan float64, 1)
	go func() {
		start := time.Now()
		accepted, err := churn.Run(ctx, uint64(start.UnixNano()), rate)
		if err != nil || accepted == 0 {
			t.Errorf("%d changes were made: %v", accepted, err)
		}
		achieved <- float64(accepted) / time.Since(start).Seconds()
	}()
	stop = sync.OnceValue(func() float64 {
		cancel()
		return <-achieved
	})
	t.Cleanup(func() { stop() })
	return stop
}

func TestWatchAndSnapshotsUnderChurn(t *testing.T) {
	const settingsVariable = "IFKIT_LIVE_CHURN" // the process inside gets no flags
	h := newHost(t)
	watchFurnish(t, h, *churnLinks)
	settings := fmt.Sprintf("%s=%d %d %d %d", settingsVariable, *churnDuration, *churnRate, *churnLeastRate, *churnSnapshots)
	h.env(settings).inside(t, func() {
		if _, err := fmt.Sscan(os.Getenv(settingsVariable), churnDuration, churnRate, churnLeastRate, churnSnapshots); err != nil {
			t.Fatal(err)
		}
		library := watchOpen(t)
		before, err := tally.DumpOf(t.Context(), library, churn.Objects)
		if err != nil {
			t.Fatal(err)
		}
		untouched := watchCountRows(before)

		prompt := watchInBackground(t, library, core.WatchOptions{Objects: churn.Objects}, nil)
		// Routes are not among these, as the dumps of Linux 6.1 hide some.
		const inferred = churn.Objects & (core.RuleObjects | core.NextHopObjects | core.ForwardingObjects)
		unpolled := tally.New(tally.Rows{})
		if inferred != 0 {
			unpolled = watchInBackground(t, library, core.WatchOptions{Objects: inferred, PollInterval: time.Hour}, nil)
		}
		var churning atomic.Bool
		stalled := time.Time{}
		slow := watchInBackground(t, library, core.WatchOptions{Objects: churn.Objects, Backlog: 4}, func(core.Event) {
			if churning.Load() && time.Since(stalled) > time.Second {
				time.Sleep(time.Second)
				stalled = time.Now()
			}
		})

		churning.Store(true)
		start, stop := time.Now(), watchChurn(t, *churnRate)
		consistent := 0
		for n := 1; n <= *churnSnapshots; n++ {
			if watchCheckSnapshot(t, library, untouched) {
				consistent++
			}
			time.Sleep(time.Until(start.Add(*churnDuration * time.Duration(n) / time.Duration(*churnSnapshots))))
		}
		rate, took := stop(), time.Since(start)
		churning.Store(false)
		if err := unpolled.AwaitOf(t.Context(), library, inferred, time.Minute); err != nil {
			t.Error(err)
		}

		for _, state := range []*tally.Tally{prompt, slow} {
			if err := state.AwaitOf(t.Context(), library, churn.Objects, 2*time.Minute); err != nil {
				t.Error(err)
			}
		}
		t.Logf("%s: %d links, %.0f changes a second for %.0f s; %d of %d snapshots consistent; overflows: %d forced, %d not; in step after %.1f s",
			runtime.GOOS, len(before.Links), rate, took.Seconds(), consistent, *churnSnapshots,
			slow.Count(core.EventOverflow), prompt.Count(core.EventOverflow), (time.Since(start) - took).Seconds())
		if slow.Count(core.EventOverflow) == 0 {
			t.Error("got no overflow of the slow watch, want one")
		}
		if consistent == 0 {
			t.Error("got no consistent snapshot, want one")
		}
		if rate < float64(*churnLeastRate) {
			t.Errorf("got %.0f changes a second, want %d", rate, *churnLeastRate)
		}
	})
}

// watchRow is enough of a row to miss it, and far cheaper than its JSON.
type watchRow struct {
	object core.Objects
	link   int
	prefix netip.Prefix
	table  uint32
}

func watchCountRows(s *core.Snapshot) map[watchRow]int {
	rows := map[watchRow]int{}
	for _, l := range s.Links {
		rows[watchRow{object: core.LinkObjects, link: l.Index}]++
	}
	for _, a := range s.Addresses {
		rows[watchRow{object: core.AddressObjects, link: a.LinkIndex, prefix: a.Prefix}]++
	}
	for _, n := range s.Neighbors {
		rows[watchRow{object: core.NeighborObjects, link: n.LinkIndex, prefix: netip.PrefixFrom(n.Addr, n.Addr.BitLen())}]++
	}
	for _, r := range s.Routes {
		rows[watchRow{core.RouteObjects, r.LinkIndex, r.Destination, r.Table}]++
	}
	for _, r := range s.Rules {
		rows[watchRow{core.RuleObjects, int(r.Priority.Value), r.Destination, r.Table}]++
	}
	return rows
}

// watchCheckSnapshot takes a snapshot, and reports whether it is consistent.
func watchCheckSnapshot(t *testing.T, library *ifkit.Host, untouched map[watchRow]int) bool {
	snapshot, err := library.Snapshot(t.Context(), core.SnapshotOptions{Objects: churn.Objects})
	if err != nil {
		t.Fatal(err)
	}
	if !snapshot.Consistent {
		return false
	}
	if orphan := tally.Orphan(snapshot); orphan != "" {
		t.Errorf("a consistent snapshot lacks the link of %s", orphan)
	}
	rows := watchCountRows(snapshot)
	for row, count := range untouched {
		if rows[row] != count {
			t.Fatalf("a consistent snapshot has %d, not %d, of %+v", rows[row], count, row)
		}
	}
	return true
}
