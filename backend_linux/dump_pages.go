//go:build linux

package linux

import (
	"context"
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/internal/hint"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/tuning"
)

// batch is a run of the pages, or datagrams, of one dump.
type batch struct {
	buf   *[]byte
	pages [pagesPerBatch][]byte
	count int
	err   error // what ended the dump after the pages, if not the kernel
}

// eachPage reads the dump that was asked for.
//
// The kernel builds a dump inside the reader's system call. So with a core to
// spare, another goroutine reads a long one, and never waits for the decoding
// and printing. Without one, each page is used while it is in the cache.
func (c *conn) eachPage(ctx context.Context, r *request, use func(page []byte) error) error {
	// A short dump is whole after three pages: a new socket's small one, one
	// more, and the end.
	const shortDump = 3
	pool := buffersFor(r)
	b := batch{buf: pool.take()}
	c.fill(ctx, &b, shortDump)
	if c.pending {
		tuning.ExpectMuch()
	}
	if c.pending && b.err == nil && !tuning.OneCore() && hint.MayReadAhead(ctx) {
		return c.readAhead(ctx, pool, b, batchesAhead(r.kind), use)
	}
	defer pool.Put(b.buf)
	for {
		if err := b.drain(use); err != nil || !c.pending {
			return err
		}
		c.fill(ctx, &b, 1)
	}
}

func (b *batch) drain(use func(page []byte) error) error {
	for _, page := range b.pages[:b.count] {
		if err := use(page); err != nil {
			return err
		}
	}
	return b.err
}

// fill reads up to that many pages.
func (c *conn) fill(ctx context.Context, b *batch, most int) {
	b.count = 0
	for used := 0; c.pending && b.count < most && used <= (pagesPerBatch-1)*pageSize; b.count++ {
		b.pages[b.count], b.err = c.nextPage(ctx, (*b.buf)[used:])
		if b.err != nil {
			return
		}
		used += netlink.Align(len(b.pages[b.count]))
	}
}

// nextPage returns messages that are whole, and answer the last request.
func (c *conn) nextPage(ctx context.Context, buf []byte) ([]byte, error) {
	page, err := c.next(ctx, buf)
	if err != nil {
		return nil, err
	}
	if len(page) == 0 {
		return nil, c.explainEmptyPage(ctx, buf)
	}
	for rest := page; len(rest) >= netlink.HeaderLen; {
		header := (*messageHeader)(rest)
		length := header.length()
		switch {
		case length < netlink.HeaderLen || length > uint(len(rest)):
			return nil, netlink.Malformed("length does not fit the datagram")
		case header.seq() != c.seq:
			return nil, otherReply()
		case header.kind() == netlink.TypeDone || header.kind() == netlink.TypeError:
			c.pending = false
			return page[:len(page)-len(rest)+int(length)], nil
		}
		rest = rest[min((length+3)&^3, uint(len(rest))):]
		if len(rest) == 0 {
			return page, nil
		}
	}
	return nil, netlink.Malformed("short header")
}

// messageHeader is a struct nlmsghdr of the running kernel. A dump reads each
// twice, so this is leaner than netlink.Message.
type messageHeader [netlink.HeaderLen]byte

func (h *messageHeader) length() uint  { return uint(binary.NativeEndian.Uint32(h[:])) }
func (h *messageHeader) kind() uint16  { return binary.NativeEndian.Uint16(h[4:]) }
func (h *messageHeader) flags() uint16 { return binary.NativeEndian.Uint16(h[6:]) }
func (h *messageHeader) seq() uint32   { return binary.NativeEndian.Uint32(h[8:]) }

// explainEmptyPage looks at one more page. A route that fits none makes them all empty.
func (c *conn) explainEmptyPage(ctx context.Context, buf []byte) error {
	if page, err := c.next(ctx, buf); err == nil && len(page) == 0 {
		return errEmptyPages
	}
	// The first may also have been too small, which a larger one mends.
	return tooLarge("the kernel sent an empty page")
}

// batchesAhead is how many batches may wait for the consumer.
func batchesAhead(kind uint16) int {
	if kind == unix.RTM_GETLINK {
		return 4
	}
	return 16 // enough for 25,000 neighbours to arrive while their links' names are fetched
}

func (c *conn) readAhead(ctx context.Context, pool *bufferPool, first batch, ahead int, use func(page []byte) error) error {
	ctx, cancel := context.WithCancel(ctx)
	queue := make(chan batch, ahead)
	queue <- first
	go func() {
		defer close(queue)
		for err := error(nil); err == nil && c.pending; {
			next := batch{buf: pool.take()}
			c.fill(ctx, &next, pagesPerBatch)
			err = next.err
			queue <- next
		}
	}()
	defer func() {
		cancel()
		for unread := range queue {
			pool.Put(unread.buf)
		}
	}()
	for next := range queue {
		err := next.drain(use)
		pool.Put(next.buf)
		if err != nil {
			return err
		}
	}
	return nil
}
