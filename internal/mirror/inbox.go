package mirror

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

const defaultBacklog = 1 << 16

// inbox empties a subscription as fast as it fills, since the kernel gives an
// ordinary user room for only a hundred notices or so.
type inbox struct {
	source backend.Subscription // nil if the backend announces nothing
	// options keeps the routes that a watch does not select from filling its backlog.
	options *core.WatchOptions
	// ready has a value when there may be something to take.
	ready chan struct{}
	done  chan struct{}

	mu      sync.Mutex
	notices []backend.Notice
	// dropped has the kinds of the notices that were not selected.
	dropped core.Objects
	limit   int
	lost    bool
	err     error
}

func openInbox(ctx context.Context, b backend.Backend, objects core.Objects, options *core.WatchOptions) (*inbox, error) {
	in := &inbox{options: options, limit: defaultBacklog, ready: make(chan struct{}, 1), done: make(chan struct{})}
	subscriber, ok := b.(backend.Subscriber)
	if !ok {
		return in, nil
	}
	source, err := subscriber.Subscribe(ctx, objects, options.With)
	if errors.Is(err, errors.ErrUnsupported) {
		return in, nil
	}
	if err != nil {
		return nil, err
	}
	in.source = source
	go in.pump()
	return in, nil
}

func (in *inbox) close() {
	if in.source != nil {
		_ = in.source.Close() // Nothing was written to it.
		<-in.done
	}
}

func (in *inbox) pump() {
	defer close(in.done)
	for failed := false; !failed; {
		err := in.source.Wait()
		in.mu.Lock()
		if err == nil {
			in.drain()
		} else if in.err == nil {
			in.err = err
		}
		failed = in.err != nil
		in.mu.Unlock()
		select {
		case in.ready <- struct{}{}:
		default:
		}
	}
}

// drain reads until the kernel has no more. It ends in a flood too.
func (in *inbox) drain() {
	for range 2 * defaultBacklog {
		known := len(in.notices)
		var more bool
		var err error
		in.notices, more, err = in.source.Read(in.notices)
		switch {
		case errors.Is(err, backend.ErrOverflow):
			in.lost = true
		case err != nil:
			in.err = err
			return
		case !more:
			return
		}
		selected := slices.DeleteFunc(in.notices[known:], in.isUnselected)
		if known+len(selected) < len(in.notices) {
			in.notices, in.dropped = in.notices[:known+len(selected)], core.RouteObjects
		}
		// What follows a gap is of no use: the tables will be read after it.
		in.lost = in.lost || len(in.notices) > in.limit
		if in.lost {
			in.notices = nil
		}
	}
	in.lost, in.notices = true, nil
}

func (in *inbox) isUnselected(n backend.Notice) bool {
	return n.Route != nil && !selectsRouteKey(in.options, n.Route)
}

// take returns all that the kernel has announced so far, or backend.ErrOverflow.
func (in *inbox) take() (notices []backend.Notice, dropped core.Objects, err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.source != nil && in.err == nil {
		in.drain()
	}
	notices, dropped, lost := in.notices, in.dropped, in.lost
	in.notices, in.dropped, in.lost = nil, 0, false
	if in.err == nil && lost {
		return nil, 0, backend.ErrOverflow
	}
	return notices, dropped, in.err
}

func (in *inbox) setLimit(limit int) {
	in.mu.Lock()
	in.limit = limit
	in.mu.Unlock()
}

// awaitKernel returns once a change that the kernel has begun is complete and announced.
func (in *inbox) awaitKernel(ctx context.Context) error {
	if in.source == nil {
		return ctx.Err()
	}
	return in.source.Settle(ctx)
}
