package mirror

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// start reads the host, and emits what comes before the first core.EventSynced.
func (w *watcher) start(ctx context.Context, emit func(core.Event)) error {
	var heard []func() core.Event
	limit := max(w.options.Backlog, defaultBacklog)
	if w.options.ChangesOnly {
		w.overhear = func(n *backend.Notice) {
			for _, c := range w.copies {
				if event := c.overhear(n); event != nil && len(heard) <= limit {
					heard = append(heard, event)
				}
			}
		}
	}
	overflowed, err := w.readAll(ctx)
	w.overhear = nil
	switch {
	case err != nil:
		return err
	case w.objects()&w.options.Objects == 0:
		return &core.Error{Op: "watch " + w.options.Objects.String(), Reason: "this system has none", Err: errors.ErrUnsupported}
	case !w.options.ChangesOnly:
		for _, c := range w.copies {
			c.present(emit)
		}
		return nil
	}
	w.copies[0].present(func(event core.Event) { w.updateNames(event.Link) })
	for _, event := range heard {
		w.yieldIfSelected(ctx, event())
	}
	if overflowed || len(heard) > limit {
		emit(core.Event{Type: core.EventOverflow})
	}
	return nil
}

// makeUpForOverflow reads the host afresh, and emits the net effect of what was lost
// in the order of core.Diff.
func (w *watcher) makeUpForOverflow(ctx context.Context, emit func(core.Event)) error {
	var comparisons []func() difference
	for _, c := range w.copies {
		comparisons = append(comparisons, c.startAfresh())
	}
	if _, err := w.readAll(ctx); err != nil {
		return err
	}
	differences := make([]difference, len(comparisons))
	for i, compare := range slices.Backward(comparisons) {
		differences[i] = compare()
		differences[i].removals(emit)
	}
	for _, d := range differences {
		d.rest(emit)
	}
	return nil
}

func (w *watcher) emit(ctx context.Context, event core.Event) {
	if ctx.Err() == nil {
		w.updateNames(event.Link)
		w.yieldIfSelected(ctx, event)
	}
}

func (w *watcher) updateNames(link core.Delta[core.Link]) {
	switch names := w.options.Names; {
	case names == nil:
	case link.New != nil:
		names.PutLink(link.New)
	case link.Old != nil:
		names.Delete(link.Old.Index)
	}
}

func (w *watcher) yieldIfSelected(ctx context.Context, event core.Event) {
	object := event.Object()
	selected := object&^(w.options.Objects&w.objects()) == 0
	switch {
	case selected && object == core.LinkObjects:
		selected = narrow(copyIn[core.Link](w.mirror), &event)
	case selected && object == core.NextHopObjects:
		selected = narrow(copyIn[core.NextHopObject](w.mirror), &event)
	}
	if !selected || ctx.Err() != nil {
		return
	}
	event.Time = time.Now()
	w.stopped = !w.yield(event, nil)
	if w.stopped {
		w.stop()
	}
	w.waited += time.Since(event.Time)
}

// narrow is for the kinds that are held whole. It takes the rows that are not
// selected out of the event, and reports whether any is left.
func narrow[T core.Row](c *copyOf[T], event *core.Event) bool {
	old, now := c.Sides(event)
	if *old != nil && !c.selects(&c.m.options, *old) {
		*old, event.Type = nil, core.EventAdded
	}
	if *now != nil && !c.selects(&c.m.options, *now) {
		*now, event.Type = nil, core.EventRemoved
	}
	return *old != nil || *now != nil
}
