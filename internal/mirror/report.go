package mirror

import (
	"context"
	"time"

	"github.com/ifkit/ifkit/core"
)

// emit keeps the names current, and yields the event if it is of a wanted kind.
func (w *watcher) emit(ctx context.Context, event core.Event) {
	if ctx.Err() != nil {
		return
	}
	if names, link := w.options.Names, event.Link; names != nil && link.New != nil {
		names.Put(link.New.Ref())
	} else if names != nil && link.Old != nil {
		names.Delete(link.Old.Index)
	}
	if event.Object()&^w.options.Objects != 0 {
		return
	}
	event.Time = time.Now()
	if w.stopped = !w.yield(event, nil); w.stopped {
		w.stop()
	}
	w.waited += time.Since(event.Time)
}

func eventOf[T row](kind core.EventType, delta core.Delta[T]) core.Event {
	event := core.Event{Type: kind}
	switch d := any(delta).(type) {
	case core.Delta[core.Link]:
		event.Link = d
	case core.Delta[core.Address]:
		event.Address = d
	case core.Delta[core.Neighbor]:
		event.Neighbor = d
	case core.Delta[core.Route]:
		event.Route = d
	}
	return event
}

func (w *watcher) present(ctx context.Context) {
	presentTable(ctx, w, w.state.links)
	presentTable(ctx, w, w.state.addresses)
	presentTable(ctx, w, w.state.neighbors)
	presentTable(ctx, w, w.state.routes)
}

func presentTable[T row](ctx context.Context, w *watcher, t *table[T]) {
	for _, e := range t.sorted(t.all()) {
		w.emit(ctx, eventOf(core.EventPresent, core.Delta[T]{New: e.row}))
	}
}

// reportChanges has each later change to the state emitted.
func (w *watcher) reportChanges(ctx context.Context) {
	reportTable(ctx, w, w.state.links)
	reportTable(ctx, w, w.state.addresses)
	reportTable(ctx, w, w.state.neighbors)
	reportTable(ctx, w, w.state.routes)
}

func reportTable[T row](ctx context.Context, w *watcher, t *table[T]) {
	t.report = func(d core.Delta[T]) {
		event := eventOf(core.EventChanged, d)
		if d.Old == nil {
			event.Type = core.EventAdded
		} else if d.New == nil {
			event.Type = core.EventRemoved
		}
		event.Inferred = w.state.announced != event.Object()
		w.emit(ctx, event)
	}
}

func (w *watcher) reportDifference(ctx context.Context, before *core.Snapshot) {
	for _, e := range core.Diff(before, w.state.snapshot()) {
		w.emit(ctx, core.Event{
			Type: e.Type, Inferred: true,
			Link: detached(e.Link), Address: detached(e.Address), Neighbor: detached(e.Neighbor), Route: detached(e.Route),
		})
	}
}

// detached copies the rows, or a consumer that kept one would keep its snapshot.
func detached[T row](d core.Delta[T]) core.Delta[T] {
	if d.Old != nil {
		d.Old = new(*d.Old)
	}
	if d.New != nil {
		d.New = new(*d.New)
	}
	return d
}
