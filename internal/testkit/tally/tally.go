// Package tally adds up the events of a watch, to test the watch. It shares no
// logic with the mirror: a row is just its JSON, less counters and timers.
package tally

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
)

// Tally is the sum of some events. It is safe for concurrent use.
type Tally struct {
	mu     sync.Mutex
	rows   Rows
	counts [core.EventOverflow + 1]int
	synced bool
}

// New returns a tally that starts with the rows.
func New(rows Rows) *Tally { return &Tally{rows: rows} }

// Apply fails if the event's old row is not one that the tally has.
func (t *Tally) Apply(e core.Event) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[e.Type]++
	switch e.Object() {
	case core.LinkObjects:
		return apply(t.rows, e.Type, e.Link)
	case core.AddressObjects:
		return apply(t.rows, e.Type, e.Address)
	case core.NeighborObjects:
		return apply(t.rows, e.Type, e.Neighbor)
	case core.RouteObjects:
		return apply(t.rows, e.Type, e.Route)
	case core.RuleObjects:
		return apply(t.rows, e.Type, e.Rule)
	case core.NextHopObjects:
		return apply(t.rows, e.Type, e.NextHopObject)
	case core.ForwardingObjects:
		return apply(t.rows, e.Type, e.ForwardingEntry)
	case core.StackObjects:
		return apply(t.rows, e.Type, e.Stack)
	}
	if t.synced == (e.Type == core.EventSynced) {
		return fmt.Errorf("marker %v is out of turn", e.Type)
	}
	t.synced = !t.synced
	return nil
}

func apply[T core.Row](rows Rows, eventType core.EventType, d core.Delta[T]) error {
	if (d.Old != nil) != (eventType == core.EventChanged || eventType == core.EventRemoved) || (d.New == nil) != (eventType == core.EventRemoved) {
		return fmt.Errorf("event %v has old %v and new %v", eventType, d.Old, d.New)
	}
	if d.Old != nil {
		old := text(*d.Old)
		if rows[old] == 0 {
			return fmt.Errorf("%v a row that was never reported: %s", eventType, old)
		}
		rows[old]--
		if rows[old] == 0 {
			delete(rows, old)
		}
	}
	if d.New != nil {
		rows[text(*d.New)]++
	}
	return nil
}

// Count returns how many events of the type there have been.
func (t *Tally) Count(eventType core.EventType) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[eventType]
}

// Rows returns a copy of the state.
func (t *Tally) Rows() Rows {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.rows)
}

// Await waits until the tally equals a fresh dump of the host.
func (t *Tally) Await(ctx context.Context, host Lister, patience time.Duration) error {
	return t.AwaitOf(ctx, host, kind.Default, patience)
}

// AwaitOf is Await for a watch of the objects.
func (t *Tally) AwaitOf(ctx context.Context, host Lister, objects core.Objects, patience time.Duration) error {
	for deadline, pause := time.Now().Add(patience), time.Millisecond; ; pause = min(2*pause, time.Second) {
		dump, err := DumpOf(ctx, host, objects)
		if err == nil {
			difference := Difference(Of(dump), t.Rows())
			if difference == "" {
				return nil
			}
			err = fmt.Errorf("the watch's state is not the host's:\n%s", difference)
		}
		if time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
		time.Sleep(pause)
	}
}
