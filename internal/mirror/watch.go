package mirror

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Reading a table is followed by a rest of so many times as long, which bounds
// the share of a core that a watch takes however large or busy the host.
const (
	restAfterReread       = 10
	restAfterFrequentPoll = 20
	restAfterPoll         = 100
	// leastRest lets a burst of changes share one reading.
	leastRest = 10 * time.Millisecond
	// longestRest bounds the wait for rows that are known to be stale, since a
	// reading also takes long if it has to wait for a lock in the kernel.
	longestRest = 10 * time.Second
)

type watcher struct {
	*mirror
	yield func(core.Event, error) bool
	// stop ends the watch once the consumer has had enough.
	stop    context.CancelFunc
	stopped bool
	// waited adds up the time spent in the consumer.
	waited time.Duration
	// The earliest times to read a table: for stale rows, and in search of them.
	nextReread, nextPoll map[core.Objects]time.Time
}

// Watch yields the host's state and then its changes, until ctx ends.
func Watch(ctx context.Context, b backend.Backend, options core.WatchOptions) iter.Seq2[core.Event, error] {
	options.Backlog = cmp.Or(options.Backlog, defaultBacklog)
	options.PollInterval = cmp.Or(options.PollInterval, time.Second)
	return func(yield func(core.Event, error) bool) {
		if err := checkOptions(&options); err != nil {
			yield(core.Event{}, err)
			return
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		m, err := open(ctx, b, options)
		if err != nil {
			yield(core.Event{}, err)
			return
		}
		defer m.inbox.close()
		w := &watcher{
			mirror: m, yield: yield, stop: stop,
			nextReread: map[core.Objects]time.Time{}, nextPoll: map[core.Objects]time.Time{},
		}
		err = w.run(ctx)
		if !w.stopped {
			yield(core.Event{}, err)
		}
	}
}

func (w *watcher) run(ctx context.Context) error {
	emit := func(event core.Event) { w.emit(ctx, event) }
	err := w.start(ctx, emit)
	for err == nil {
		emit(core.Event{Type: core.EventSynced})
		w.report = emit
		err = w.follow(ctx)
		w.report = nil
		if errors.Is(err, backend.ErrOverflow) {
			emit(core.Event{Type: core.EventOverflow})
			err = w.makeUpForOverflow(ctx, emit)
		}
	}
	return err
}

// readAll reads every table, as often as it takes to lose nothing meanwhile. It
// yields nothing, so that a slow consumer cannot make it fail.
func (w *watcher) readAll(ctx context.Context) (overflowed bool, err error) {
	w.inbox.setLimit(max(w.options.Backlog, defaultBacklog))
	defer w.inbox.setLimit(w.options.Backlog)
	for attempt := 1; ; attempt++ {
		var agree bool
		took := timeRunning(func() { agree, err = w.sync(ctx) })
		if errors.Is(err, backend.ErrOverflow) {
			overflowed = true
		} else if err != nil || w.refusal != nil {
			return false, cmp.Or(err, w.refusal)
		}
		// What is still stale after a few attempts is put right by events.
		if agree || err == nil && attempt >= maxAttempts {
			for _, c := range w.copies {
				c.buildIndexes() // or else the first change would wait for them
				w.schedulePoll(c.Object(), took*time.Duration(c.count()+1)/time.Duration(w.rowCount()+len(w.copies)))
			}
			return overflowed, nil
		}
		select {
		case <-time.After(min(max(took, leastRest), longestRest)):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

func (w *watcher) rowCount() (rows int) {
	for _, c := range w.copies {
		rows += c.count()
	}
	return rows
}

// follow reports changes until an error, such as backend.ErrOverflow.
func (w *watcher) follow(ctx context.Context) error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for ctx.Err() == nil {
		if _, err := w.catchUp(); err != nil {
			return err
		}
		c, due := w.nextReading()
		if wait := time.Until(due); wait > 0 {
			alarm.Reset(wait)
			select {
			case <-w.inbox.ready:
			case <-alarm.C:
			case <-ctx.Done():
			}
		} else if err := w.read(ctx, c); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (w *watcher) nextReading() (next anyCopy, at time.Time) {
	now := time.Now()
	for _, c := range w.copies {
		due := w.nextPoll[c.Object()]
		if len(c.status().stale) > 0 {
			due = w.nextReread[c.Object()]
		}
		if !due.After(now) {
			return c, due // so that links come before their rows
		}
		if next == nil || due.Before(at) {
			next, at = c, due
		}
	}
	return next, at
}

// read reads a table's stale rows, or all of it if it is time for a poll.
func (w *watcher) read(ctx context.Context, c anyCopy) (err error) {
	status, waitedBefore := c.status(), w.waited
	pollDue, wasStale := !time.Now().Before(w.nextPoll[c.Object()]), len(status.stale) > 0
	if pollDue {
		status.stale.add(everyLink, backend.Outdated)
	}
	status.polling = !wasStale
	took := timeRunning(func() { err = w.reread(ctx, c, backend.Outdated) })
	status.polling = false
	took = max(0, took-(w.waited-waitedBefore))
	if wasStale || len(status.stale) > 0 {
		w.nextReread[c.Object()] = time.Now().Add(min(max(leastRest, restAfterReread*took), longestRest))
	}
	if pollDue {
		w.schedulePoll(c.Object(), took)
	}
	return err
}

func (w *watcher) schedulePoll(object core.Objects, took time.Duration) {
	const year = 365 * 24 * time.Hour // five of the longest interval would overflow
	rest := max(5*min(w.options.PollInterval, year), restAfterPoll*took)
	if w.behavior.OftenSilent&object != 0 {
		rest = max(w.options.PollInterval, restAfterFrequentPoll*took)
	}
	w.nextPoll[object] = time.Now().Add(rest)
}
