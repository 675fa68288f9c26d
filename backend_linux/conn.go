//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
)

// conn is a socket that makes one exchange at a time.
type conn struct {
	Socket
	seq uint32
	// pending is set while the kernel has more of a reply to send.
	pending bool
}

const (
	// maxDatagram is the room that every receive has. The kernel sends 32 KiB at
	// a time, unless one link needs more: up to 64 KiB for its alternative
	// names, and as much again for its virtual functions.
	maxDatagram = 160 << 10
	// batchSize is how much of a dump is read before it is passed on.
	batchSize = 128 << 10
)

type buffer [batchSize + maxDatagram]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func takeBuffer() *buffer { return buffers.Get().(*buffer) }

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
	return c.sendAll(r.appendTo(nil, c.seq))
}

// ping asks for nothing but an acknowledgement.
func (c *conn) ping() error { return c.ask(&request{kind: unix.NLMSG_NOOP, flags: unix.NLM_F_ACK}) }

// next returns the next datagram from the kernel. Any process that may
// administer the network can send here too, and is ignored.
func (c *conn) next(ctx context.Context, buf []byte) ([]byte, error) {
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		size, sender, err := c.Receive(buf)
		switch {
		case errors.Is(err, unix.EINTR), err == nil && sender != 0:
		case err != nil:
			return nil, err
		case size == 0 || size > len(buf):
			return nil, fmt.Errorf("%w: a datagram of %d bytes, with room for %d", wire.ErrMalformed, size, len(buf))
		default:
			return buf[:size], nil
		}
	}
}

var errOtherReply = fmt.Errorf("%w: it answers another request", wire.ErrMalformed)

// decodeFunc is a method of wire.Decoder.
type decodeFunc[T row] func(d *wire.Decoder, body []byte, into *T) (bool, error)

// get makes a request that has one answer.
func get[T row](ctx context.Context, b *Backend, r *request, decoder wire.Decoder, decode decodeFunc[T]) (answer T, err error) {
	c, err := b.take()
	if err != nil {
		return answer, err
	}
	defer b.release(c)
	if err := c.ask(r); err != nil {
		return answer, err
	}
	buf := takeBuffer()
	defer buffers.Put(buf)
	datagram, err := c.next(ctx, buf[:])
	if err != nil {
		return answer, err
	}
	decoder.Order = wire.NativeOrder()
	m, _, err := decoder.Order.Cut(datagram)
	if err != nil {
		return answer, err
	}
	if m.Seq != c.seq {
		return answer, errOtherReply
	}
	c.pending = false
	found := false
	if m.Type == replyType(r.kind) {
		found, err = decode(&decoder, m.Body, &answer)
	} else if m.Type == wire.TypeError {
		err = statusOf(m)
	}
	if err == nil && !found {
		err = errOtherReply
	}
	return answer, err
}

// replyType relies on rtnetlink's numbering: new, delete, get, set.
func replyType(getType uint16) uint16 { return getType - 2 }
