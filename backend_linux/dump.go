//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/inplace"
	"github.com/ifkit/ifkit/internal/netlink"
)

// list is a dump as a stream. A filter that names a link that does not exist
// gives no rows.
func list[T any](ctx context.Context, b *Backend, op string, r *request, decode decodeFunc[T]) iter.Seq2[T, error] {
	return scan(ctx, b, op, r, decode).Seq()
}

// scan is list for the lean path.
func scan[T any](ctx context.Context, b *Backend, op string, r *request, decode decodeFunc[T]) inplace.Stream[T] {
	return func(visit func(*T) bool) error {
		err := dump(ctx, b, r, wire.Decoder{}, decode, visit)
		if errors.Is(err, unix.ENODEV) {
			return nil
		}
		return describe(op, "", err)
	}
}

// inTurn is one stream after another. An interruption is told of at the end.
func inTurn[T any](first, second inplace.Stream[T]) inplace.Stream[T] {
	return func(visit func(*T) bool) error {
		more := true
		firstErr := first(func(row *T) bool {
			more = visit(row)
			return more
		})
		if !more || firstErr != nil && firstErr != core.ErrInterrupted {
			return firstErr
		}
		err := second(func(row *T) bool {
			more = visit(row)
			return more
		})
		if err == nil && more {
			return firstErr
		}
		return err
	}
}

// dump passes each row of a dump to yield, until that returns false. The row
// is overwritten by the next.
func dump[T any](ctx context.Context, b *Backend, r *request, decoder wire.Decoder, decode decodeFunc[T], yield func(*T) bool) error {
	decoder.Order, decoder.Strings = wire.NativeOrder(), new(blocks.Strings)
	var decoded T
	read := b.dumpBodies
	if r.kind == unix.RTM_GETROUTE {
		read = b.dumpRoutes
	}
	err := read(ctx, r, func(body []byte) error {
		isRow, err := decode(&decoder, body, &decoded)
		if err == nil && isRow && !yield(&decoded) {
			return errUnwanted
		}
		return err
	})
	if err == errUnwanted {
		return nil
	}
	return err
}

// A bodyFunc takes the body of each message of a dump. An error ends the dump.
type bodyFunc func(body []byte) error

var (
	// errUnwanted is a bodyFunc's word that its consumer has gone.
	errUnwanted = errors.New("no more rows are wanted")
	// errComplete is its word that the rest of the dump is about other things.
	errComplete = errors.New("the wanted rows are complete")
	// errEmptyPages is how IPv6 shows a route that no page can hold.
	errEmptyPages error = tooLarge("an IPv6 route is too large for the kernel to list")
)

// tooLarge is an error that matches EMSGSIZE.
type tooLarge string

func (t tooLarge) Error() string { return string(t) }

func (tooLarge) Unwrap() error { return unix.EMSGSIZE }

// dumpBodies reads one dump.
func (b *Backend) dumpBodies(ctx context.Context, r *request, each bodyFunc) error {
	d := dumpReader{request: r, each: each}
	if b.paging != nil && !b.paging.busy {
		b.paging.busy, d.turn = true, b.paging.turn
		defer func() { b.paging.busy = false }()
	}
	firstPage := 0
	if b.paging != nil {
		firstPage = b.paging.firstPage
	}
	err := d.read(ctx, b, firstPage)
	// A new socket's first page is under 4 KiB, and may have been too small.
	if d.messages == 0 && errors.Is(err, unix.EMSGSIZE) {
		err = d.read(ctx, b, pageSize)
	}
	if err == errComplete {
		err = nil
	}
	if err == nil && d.flags&netlink.FlagInterrupted != 0 {
		return core.ErrInterrupted
	}
	return err
}

// dumpReader takes a dump's pages apart.
type dumpReader struct {
	request *request
	each    bodyFunc
	// turn, if set, is called before each page.
	turn     func()
	messages int
	// flags has those of every message so far.
	flags uint16
}

func (d *dumpReader) read(ctx context.Context, b *Backend, firstPage int) error {
	c, err := b.takeSized(ctx, firstPage)
	if err != nil {
		return err
	}
	defer b.release(c)
	if err := c.ask(d.request); err != nil {
		return err
	}
	return c.eachPage(ctx, d.request, d.readPage)
}

// readPage relies on nextPage, which has checked the lengths.
func (d *dumpReader) readPage(page []byte) error {
	if d.turn != nil {
		d.turn()
	}
	rowType := replyType(d.request.kind)
	for len(page) > 0 {
		header := (*messageHeader)(page)
		body := page[netlink.HeaderLen:header.length()]
		page = page[min((header.length()+3)&^3, uint(len(page))):]
		d.flags |= header.flags()
		var err error
		switch header.kind() {
		case rowType:
			d.messages++
			err = d.each(body)
		case netlink.TypeDone, netlink.TypeError:
			err = statusOf(netlink.Message{Type: header.kind(), Flags: header.flags(), Body: body}, d.request.kind)
		case netlink.TypeNoop:
		default:
			err = otherReply()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
