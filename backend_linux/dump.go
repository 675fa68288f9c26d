//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// row is what the kernel's answers decode to.
type row interface{}

// list is a dump as a stream. A filter that names a link that does not exist
// gives no rows.
func list[T row](ctx context.Context, b *Backend, op string, r *request, decode decodeFunc[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := dump(ctx, b, r, wire.Decoder{}, decode, func(decoded *T) bool { return yield(*decoded, nil) })
		if err != nil && !errors.Is(err, unix.ENODEV) {
			yield(*new(T), describe(op, "", err))
		}
	}
}

// inTurn is one stream after another. An interruption is told of at the end.
func inTurn[T row](first, second iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		interrupted, more := false, true
		pass := func(row T, err error) bool {
			if err != nil && errors.Is(err, core.ErrInterrupted) {
				interrupted = true
			} else {
				more = yield(row, err) && err == nil
			}
			return more
		}
		if first(pass); more {
			second(pass)
		}
		if more && interrupted {
			yield(*new(T), core.ErrInterrupted)
		}
	}
}

// dump passes each row of a dump to yield, until that returns false. The row
// is overwritten by the next.
func dump[T row](ctx context.Context, b *Backend, r *request, decoder wire.Decoder, decode decodeFunc[T], yield func(*T) bool) error {
	c, err := b.take()
	if err != nil {
		return err
	}
	defer b.release(c)
	if err := c.ask(r); err != nil {
		return err
	}
	decoder.Order = wire.NativeOrder()
	var decoded T
	interrupted := false
	for batch := range c.batches(ctx, readAhead(r.kind)) {
		for rest := batch.messages; len(rest) > 0; {
			var m wire.Message
			m, rest, _ = decoder.Order.Cut(rest) // readBatch has cut them once
			interrupted = interrupted || m.Flags&wire.FlagInterrupted != 0
			switch m.Type {
			case replyType(r.kind):
				isRow, err := decode(&decoder, m.Body, &decoded)
				if err != nil || isRow && !yield(&decoded) {
					return err
				}
			case wire.TypeDone, wire.TypeError:
				if err := statusOf(m); err != nil {
					return err
				}
			case wire.TypeNoop:
			default:
				return errOtherReply
			}
		}
		if batch.err != nil {
			return batch.err
		}
	}
	if interrupted {
		return core.ErrInterrupted
	}
	return nil
}

// batch is a run of whole messages of one dump.
type batch struct {
	buf      *buffer
	messages []byte
	err      error // what ended the dump after the messages, if not the kernel
	last     bool
}

func (c *conn) readBatch(ctx context.Context) batch {
	buf, size := takeBuffer(), 0
	order := wire.NativeOrder()
	for c.pending && size < batchSize {
		rest, err := c.next(ctx, buf[size:])
		for err == nil && c.pending && len(rest) > 0 {
			var m wire.Message
			if m, rest, err = order.Cut(rest); err == nil && m.Seq != c.seq {
				err = errOtherReply
			}
			if err == nil {
				size += (wire.HeaderLen + len(m.Body) + 3) &^ 3
				c.pending = m.Type != wire.TypeDone && m.Type != wire.TypeError
			}
		}
		if err != nil {
			return batch{buf, buf[:size], err, true}
		}
	}
	return batch{buf, buf[:size], nil, !c.pending}
}

// readAhead is how many batches may wait for the consumer.
func readAhead(kind uint16) int {
	if kind == unix.RTM_GETLINK || kind == unix.RTM_GETADDR {
		return 4 // these two are read at once, and their join needs the memory
	}
	return 16 // enough for 25,000 neighbours to arrive while their links' names are fetched
}

// batches reads a dump. The kernel builds it inside the reader's system call,
// so past the first batch another goroutine reads, and never waits for the
// decoding and printing.
func (c *conn) batches(ctx context.Context, ahead int) func(yield func(batch) bool) {
	return func(yield func(batch) bool) {
		first := c.readBatch(ctx)
		if first.last {
			yield(first)
			buffers.Put(first.buf)
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		queue := make(chan batch, ahead)
		queue <- first
		go func() {
			defer close(queue)
			for last := false; !last; {
				next := c.readBatch(ctx)
				last = next.last
				queue <- next
			}
		}()
		defer func() {
			cancel()
			for unread := range queue {
				buffers.Put(unread.buf)
			}
		}()
		for next := range queue {
			more := yield(next)
			buffers.Put(next.buf)
			if !more {
				return
			}
		}
	}
}
