package freebsd

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// lastSeq is shared, as every socket hears the others' replies under one PID.
var lastSeq atomic.Int32

// replyWait is how long a reply may take before it counts as dropped. The
// kernel's queue to the routing sockets drops messages without telling anyone.
const replyWait = 250 * time.Millisecond

// exchange makes requests on a routing socket, which it opens on first use.
type exchange struct {
	*Backend
	options bsdkernel.RouteSocketOptions
	socket  bsdkernel.RouteSocket
	request []byte
	reply   [2 * longestMessage]byte
}

func (b *Backend) newExchange(fib core.Optional[uint32]) *exchange {
	return &exchange{Backend: b, options: bsdkernel.RouteSocketOptions{FIB: fib.Value, SetFIB: fib.Valid, BufferSize: 256 << 10}}
}

func (x *exchange) close() {
	if x.socket != nil {
		_ = x.socket.Close() // every request has had its verdict
		x.socket = nil
	}
}

// send makes a request. The verdict comes with the write, so no reply is awaited.
func (x *exchange) send(request *wire.RouteMessage) error {
	if x.socket == nil {
		err := uninterrupted(func() (err error) {
			x.socket, err = x.kernel.OpenRouteSocket(x.options)
			return err
		})
		if err != nil {
			return err
		}
	}
	request.Seq = lastSeq.Add(1)
	x.request = x.layout.AppendRouteMessage(x.request[:0], request)
	return uninterrupted(func() error { return x.socket.Write(x.request) })
}

// get makes an RTM_GET, again if its reply is lost. The reply holds until the
// next call.
func (x *exchange) get(ctx context.Context, request *wire.RouteMessage) (*wire.RouteMessage, error) {
	request.Type = wire.TypeGet
	for range attempts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := x.send(request); err != nil {
			return nil, err
		}
		reply, err := x.await(ctx, request.Seq)
		if err != bsdkernel.ENOBUFS && !errors.Is(err, context.DeadlineExceeded) {
			return reply, err
		}
		x.close() // a new socket starts with an empty buffer
	}
	return nil, fmt.Errorf("the routing socket lost the reply %d times: %w", attempts, bsdkernel.ENOBUFS)
}

func (x *exchange) await(ctx context.Context, seq int32) (*wire.RouteMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, replyWait)
	defer cancel()
	var reply wire.RouteMessage
	for ctx.Err() == nil {
		n, err := x.socket.Read(ctx, x.reply[:])
		if err == bsdkernel.EINTR {
			continue
		} else if err != nil {
			return nil, err
		}
		if !x.layout.Answers(x.reply[:n], x.socket.PID(), seq) {
			continue
		}
		message, _, err := x.layout.Next(x.reply[:n])
		if err == nil {
			err = x.layout.RouteMessage(message, &reply)
		}
		if err == nil && reply.Errno != 0 {
			err = reply.Errno
		}
		return &reply, err
	}
	return nil, ctx.Err()
}
