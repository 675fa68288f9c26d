package ifkit

import (
	"context"
	"errors"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/mirror"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// Watch yields each row of the host as [core.EventPresent], then
// [core.EventSynced], then each change in the kernel's order. The events add up
// to the host's state, counters and timers aside: they include the changes that
// a kernel does not announce, and the net effect of those that were lost to a
// slow consumer.
//
// Each range over it is a watch of its own, which lasts until the loop ends or
// an error does, such as that of ctx.
func (h *Host) Watch(ctx context.Context, options core.WatchOptions) iter.Seq2[core.Event, error] {
	if _, ok := h.backend.(snapshot.Backend); ok {
		return func(yield func(core.Event, error) bool) {
			yield(core.Event{}, &core.Error{Op: "watch", Reason: "a snapshot never changes", Err: errors.ErrUnsupported})
		}
	}
	return mirror.Watch(ctx, h.backend, options)
}
