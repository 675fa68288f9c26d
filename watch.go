package ifkit

import (
	"context"
	"errors"
	"io/fs"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/mirror"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// Watch yields each row of the host as [core.EventPresent], then
// [core.EventSynced], then each change in the kernel's order. The events add up
// to the host's state, counters and timers aside: they include the changes that
// a kernel does not announce, and the net effect of those that were lost to a
// slow consumer. A kind that the system lacks has no events.
//
// Each range over it is a watch of its own, which lasts until the loop ends or
// an error does, such as that of ctx. [Host.Close] ends it with fs.ErrClosed.
func (h *Host) Watch(ctx context.Context, options core.WatchOptions) iter.Seq2[core.Event, error] {
	return func(yield func(core.Event, error) bool) {
		if _, ok := h.source().(snapshot.Backend); ok {
			yield(core.Event{}, &core.Error{Op: "watch", Reason: "a snapshot never changes", Err: errors.ErrUnsupported})
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if h.lifetime != nil {
			defer context.AfterFunc(h.lifetime, cancel)()
		}
		for event, err := range mirror.Watch(ctx, h.source(), options) {
			if err != nil && h.lifetime != nil && h.lifetime.Err() != nil {
				err = &core.Error{Op: "watch", Reason: "the host was closed", Err: fs.ErrClosed}
			}
			if !yield(event, err) {
				return
			}
		}
	}
}
