package mirror

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Reading a table is followed by a rest of so many times as long, which bounds
// the share of a core that a watch takes however large or busy the host.
const (
	restAfterDoubt        = 10
	restAfterNeighborPoll = 20
	restAfterPoll         = 100
	// leastRest lets a burst of changes share one reading.
	leastRest = 10 * time.Millisecond
)

type watcher struct {
	*mirror
	options core.WatchOptions
	yield   func(core.Event, error) bool
	// stop ends the watch once the consumer has had enough.
	stop    context.CancelFunc
	stopped bool
	// waited adds up the time spent in the consumer.
	waited time.Duration
	// The earliest times to read a table: for a doubt, and for none.
	nextRead, nextPoll map[core.Objects]time.Time
}

// Watch yields the host's state and then its changes, until ctx ends.
func Watch(ctx context.Context, b backend.Backend, options core.WatchOptions) iter.Seq2[core.Event, error] {
	options.Objects = orAll(options.Objects)
	options.Backlog = cmp.Or(options.Backlog, defaultBacklog)
	options.PollInterval = cmp.Or(options.PollInterval, time.Second)
	return func(yield func(core.Event, error) bool) {
		if options.Backlog < 0 || options.PollInterval < 0 {
			yield(core.Event{}, &core.Error{Op: "watch", Reason: "negative Backlog or PollInterval", Err: fs.ErrInvalid})
			return
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		m, err := open(ctx, b, options.Objects, options.With)
		if err != nil {
			yield(core.Event{}, err)
			return
		}
		defer m.inbox.close()
		w := &watcher{
			mirror: m, options: options, yield: yield, stop: stop,
			nextRead: map[core.Objects]time.Time{}, nextPoll: map[core.Objects]time.Time{},
		}
		if err := w.run(ctx); !w.stopped {
			yield(core.Event{}, err)
		}
	}
}

func (w *watcher) run(ctx context.Context) error {
	if err := w.resync(ctx); err != nil {
		return err
	}
	w.present(ctx)
	for {
		w.emit(ctx, core.Event{Type: core.EventSynced})
		w.reportChanges(ctx)
		if err := w.follow(ctx); !errors.Is(err, backend.ErrOverflow) {
			return err
		}
		w.emit(ctx, core.Event{Type: core.EventOverflow})
		before := w.state.snapshot()
		if err := w.resync(ctx); err != nil {
			return err
		}
		w.reportDifference(ctx, before)
	}
}

// resync reads every table afresh, as often as it takes to lose nothing
// meanwhile. It yields nothing, so that a slow consumer cannot make it fail.
func (w *watcher) resync(ctx context.Context) error {
	w.reset(w.state.objects, w.state.with)
	w.inbox.setLimit(max(w.options.Backlog, defaultBacklog))
	defer w.inbox.setLimit(w.options.Backlog)
	for attempt := 1; ; attempt++ {
		began := time.Now()
		agree, err := w.sync(ctx)
		took := time.Since(began)
		if err != nil && !errors.Is(err, backend.ErrOverflow) {
			return err
		}
		// What is still in doubt after a few attempts is put right by events.
		if agree || err == nil && attempt >= maxAttempts {
			for object := range w.state.doubts {
				w.schedulePoll(object, took/time.Duration(len(w.state.doubts)))
			}
			return nil
		}
		select {
		case <-time.After(max(took, leastRest)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// follow reports changes until an error, such as backend.ErrOverflow.
func (w *watcher) follow(ctx context.Context) error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for ctx.Err() == nil {
		if _, err := w.catchUp(nil); err != nil {
			return err
		}
		object, due := w.nextReading()
		if wait := time.Until(due); wait > 0 {
			alarm.Reset(wait)
			select {
			case <-w.inbox.ready:
			case <-alarm.C:
			case <-ctx.Done():
			}
		} else if err := w.reread(ctx, object); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (w *watcher) nextReading() (next core.Objects, at time.Time) {
	now := time.Now()
	for _, object := range eachObject {
		due, mirrored := w.nextPoll[object]
		if len(w.state.doubts[object]) > 0 {
			due = w.nextRead[object]
		}
		if mirrored && !due.After(now) {
			return object, due // so that links come before their rows
		}
		if mirrored && (next == 0 || due.Before(at)) {
			next, at = object, due
		}
	}
	return next, at
}

func (w *watcher) reread(ctx context.Context, object core.Objects) error {
	began, waited := time.Now(), w.waited
	pollDue := !began.Before(w.nextPoll[object])
	if pollDue {
		w.polling = len(w.state.doubts[object]) == 0
		w.state.doubts.add(object, everyLink, outdated)
	}
	err := w.resolve(ctx, object)
	w.polling = false
	took := time.Since(began) - (w.waited - waited)
	w.nextRead[object] = time.Now().Add(max(leastRest, restAfterDoubt*took))
	if pollDue {
		w.schedulePoll(object, took)
	}
	return err
}

func (w *watcher) schedulePoll(object core.Objects, took time.Duration) {
	const year = 365 * 24 * time.Hour // five of the longest interval would overflow
	rest := max(5*min(w.options.PollInterval, year), restAfterPoll*took)
	if object == core.NeighborObjects {
		rest = max(w.options.PollInterval, restAfterNeighborPoll*took)
	}
	w.nextPoll[object] = time.Now().Add(rest)
}
