package health

import (
	"context"
	"errors"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// Verdict is how a resolution that was under way has ended.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Alive
	Dead
)

const (
	// PollInterval is the pause between two readings.
	PollInterval = 200 * time.Millisecond
	// Patience ends the wait for a kernel that is set to ask for unusually long.
	Patience = 30 * time.Second
	// probeTime is how long FreeBSD asks, which it does not show: five times, a second apart.
	probeTime = 5 * time.Second
)

func isAsking(n *core.Neighbor) bool {
	return n.State == core.NeighborIncomplete || n.State == core.NeighborProbe
}

// Resolutions follows the gateways that a kernel is asking for. One reading cannot
// tell a slow one from a dead one: under traffic, each failed resolution is
// followed at once by the next. So it reads until a resolution has ended.
type Resolutions struct {
	Verdicts map[Gateway]Verdict
	// waiting holds the last reading of each that is undecided.
	waiting map[Gateway]core.Neighbor
}

// NewResolutions starts with all of them undecided.
func NewResolutions(gateways []Gateway) *Resolutions {
	r := &Resolutions{map[Gateway]Verdict{}, map[Gateway]core.Neighbor{}}
	for _, g := range gateways {
		r.Verdicts[g], r.waiting[g] = Undecided, core.Neighbor{}
	}
	return r
}

// Done reports whether there is nothing more to learn.
func (r *Resolutions) Done() bool { return len(r.waiting) == 0 }

// Read reads the neighbours once more, that long after the first reading.
func (r *Resolutions) Read(ctx context.Context, host *ifkit.Host, elapsed time.Duration) error {
	present := map[Gateway]core.Neighbor{}
	for n, err := range host.Neighbors(ctx, core.NeighborFilter{Proxy: core.Some(false)}) {
		if errors.Is(err, core.ErrInterrupted) { // an entry may be missing, so the next reading decides
			return nil
		}
		if err != nil {
			return err
		}
		if _, awaited := r.waiting[Gateway{n.Addr, n.LinkIndex}]; awaited {
			present[Gateway{n.Addr, n.LinkIndex}] = n
		}
	}
	for g, before := range r.waiting {
		now, isThere := present[g]
		if !isThere && before.State == core.NeighborIncomplete { // it was flushed, or has failed and been forgotten
			delete(r.waiting, g)
			continue
		}
		r.Verdicts[g], r.waiting[g] = judgeReadings(&before, &now, elapsed), now
		if r.Verdicts[g] != Undecided {
			delete(r.waiting, g)
		}
	}
	return nil
}

func judgeReadings(before, now *core.Neighbor, elapsed time.Duration) Verdict {
	// Linux restarts an entry's age, and its count of probes, with each resolution.
	restarted := before.State == core.NeighborIncomplete && now.State == core.NeighborIncomplete &&
		now.Updated.Valid && (now.Updated.Value < before.Updated.Value || now.Probes.Value < before.Probes.Value)
	// One that was answered in between has been confirmed since.
	confirmedMeanwhile := now.Confirmed.Valid && now.Confirmed.Value < before.Confirmed.Value
	switch {
	case now.State == core.NeighborFailed, restarted && !confirmedMeanwhile:
		return Dead
	case !isAsking(now), confirmedMeanwhile:
		return Alive
	case !now.Updated.Valid && elapsed > probeTime:
		return Dead
	}
	return Undecided
}
