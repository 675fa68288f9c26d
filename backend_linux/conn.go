//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/internal/netlink"
)

// conn is a socket that makes one exchange at a time.
type conn struct {
	Socket
	// closing ends a wait.
	closing <-chan struct{}
	seq     uint32
	// pending is set while the kernel has more of a reply to send.
	pending bool
}

const (
	// pageSize is the most that the kernel sends at a time, unless one link needs more.
	pageSize = 32 << 10
	// maxDatagram is the room that every receive has: a link's alternative names
	// alone may take 64 KiB.
	maxDatagram = 160 << 10
	// maxCardDatagram holds a link with 3,000 virtual functions.
	maxCardDatagram = 1 << 20
	// pagesPerBatch are read before they are passed to another goroutine.
	pagesPerBatch = 4
)

// bufferPool holds buffers for a batch of pages and one large datagram. Only
// the part that is used costs memory.
type bufferPool struct{ sync.Pool }

var usualBuffers, cardBuffers bufferPool

// buffersFor returns the pool whose buffers hold the answer.
func buffersFor(r *request) *bufferPool {
	if r.kind == unix.RTM_GETLINK && asksForFunctions(r) {
		return &cardBuffers
	}
	return &usualBuffers
}

func (p *bufferPool) take() *[]byte {
	if buf, ok := p.Get().(*[]byte); ok {
		return buf
	}
	room := maxDatagram
	if p == &cardBuffers {
		room = maxCardDatagram
	}
	return new(make([]byte, (pagesPerBatch-1)*pageSize+room))
}

func (c *conn) sendAll(datagram []byte) error {
	c.pending = true
	for {
		if err := c.Send(datagram); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func (c *conn) ask(r *request) error {
	c.seq++
	return c.sendAll(r.appendTo(make([]byte, 0, netlink.HeaderLen+len(r.body)), c.seq))
}

// receive returns a datagram from the kernel, or EAGAIN. Any process that may
// administer the network can send here too, and is ignored.
func (c *conn) receive(buf []byte) ([]byte, error) {
	size, sender, err := c.Receive(buf)
	switch {
	case err == nil && sender != 0, errors.Is(err, unix.EINTR):
		return nil, unix.EAGAIN
	case err != nil:
		return nil, err
	case size > len(buf):
		return nil, fmt.Errorf("%w: a datagram of %d bytes, with room for %d", wire.ErrMalformed, size, len(buf))
	}
	return buf[:size], nil
}

// patience is how long a request may go unanswered.
const patience = 10 * time.Second

// next waits for a datagram. Linux has it ready at once; a sandbox that stands
// in for the kernel may be late, or never answer.
func (c *conn) next(ctx context.Context, buf []byte) ([]byte, error) {
	const longestPause = 100 * time.Millisecond
	for waited := time.Duration(0); waited < patience; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		datagram, err := c.receive(buf)
		if err != unix.EAGAIN {
			return datagram, err
		}
		if c.Readable() {
			continue
		}
		pause := min(waited+time.Millisecond, longestPause)
		waited += pause
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		case <-c.closing:
			return nil, fs.ErrClosed
		}
	}
	return nil, fmt.Errorf("the kernel does not answer: %w", os.ErrDeadlineExceeded)
}

func otherReply() error { return netlink.Malformed("it answers another request") }

// exchange makes a request that has one answer.
func (c *conn) exchange(ctx context.Context, r *request, buf []byte) (netlink.Message, error) {
	if err := c.ask(r); err != nil {
		return netlink.Message{}, err
	}
	return c.answer(ctx, c.seq, buf)
}

// answer reads the one answer to the request with that number.
func (c *conn) answer(ctx context.Context, seq uint32, buf []byte) (netlink.Message, error) {
	datagram, err := c.next(ctx, buf)
	if err != nil {
		return netlink.Message{}, err
	}
	m, _, err := netlink.NativeOrder().Cut(datagram)
	if err == nil && m.Seq != seq {
		err = otherReply()
	}
	c.pending = err != nil || seq != c.seq
	return m, err
}

// decodeFunc is a method of wire.Decoder.
type decodeFunc[T any] func(d *wire.Decoder, body []byte, into *T) (bool, error)

// get makes a request that has one answer, and decodes that.
func get[T any](ctx context.Context, b *Backend, r *request, decoder wire.Decoder, decode decodeFunc[T]) (answer T, err error) {
	decoder.Order = wire.NativeOrder()
	err = b.getBody(ctx, r, func(body []byte) (bool, error) { return decode(&decoder, body, &answer) })
	return answer, err
}

func (b *Backend) getBody(ctx context.Context, r *request, decode func(body []byte) (bool, error)) error {
	c, err := b.take()
	if err != nil {
		return err
	}
	defer b.release(c)
	pool := buffersFor(r)
	buf := pool.take()
	defer pool.Put(buf)
	m, err := c.exchange(ctx, r, *buf)
	if err != nil {
		return err
	}
	found := false
	if m.Type == replyType(r.kind) {
		found, err = decode(m.Body)
	} else if m.Type == netlink.TypeError {
		err = statusOf(m, r.kind)
	}
	if err == nil && !found {
		err = otherReply()
	}
	return err
}

// replyType relies on rtnetlink's numbering: new, delete, get, set.
func replyType(getType uint16) uint16 { return getType - 2 }
