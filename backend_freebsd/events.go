package freebsd

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

const (
	// maxHeardFIBs bounds the sockets. Changes in later FIBs are found by polling.
	maxHeardFIBs = 32
	socketRoom   = 1 << 20
)

// heard is the notices of one message, or why there are none.
type heard struct {
	notices []backend.Notice
	err     error
}

// subscription merges a routing socket for each FIB, and netlink where the kernel has it.
type subscription struct {
	objects core.Objects
	queue   chan heard
	ready   chan struct{}
	closed  <-chan struct{}
	stop    context.CancelFunc
	sockets []bsdkernel.Socket
	// netlink is nil on a kernel that has none.
	netlink *netlinkEvents
	readers sync.WaitGroup
}

// Subscribe implements backend.Subscriber.
func (b *Backend) Subscribe(_ context.Context, objects core.Objects, _ core.LinkParts) (backend.Subscription, error) {
	const op = "subscribe to changes"
	fibs, err := b.sysctlNumber("net.fibs")
	if err != nil {
		return nil, failure(op, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &subscription{objects: objects | core.LinkObjects, queue: make(chan heard, 256), ready: make(chan struct{}, 1), closed: ctx.Done(), stop: stop}
	s.netlink, err = b.listenToNetlink(objects)
	if err != nil {
		stop()
		return nil, failure(op, err)
	}
	if s.netlink != nil {
		s.sockets = append(s.sockets, s.netlink.sockets()...)
		s.readers.Go(func() { s.netlink.listen(ctx, s) })
	}
	for fib := range min(fibs, maxHeardFIBs) {
		var socket bsdkernel.RouteSocket
		err := uninterrupted(func() (err error) {
			socket, err = b.kernel.OpenRouteSocket(bsdkernel.RouteSocketOptions{FIB: fib, SetFIB: true, BufferSize: socketRoom})
			return err
		})
		if err != nil {
			return nil, failure(op, errors.Join(err, s.Close()))
		}
		s.sockets = append(s.sockets, socket)
		s.readers.Go(func() { s.listen(ctx, b, socket, fib) })
	}
	return s, nil
}

func (s *subscription) listen(ctx context.Context, b *Backend, socket bsdkernel.RouteSocket, fib uint32) {
	buf := make([]byte, 2*longestMessage)
	for ctx.Err() == nil {
		n, err := socket.Read(ctx, buf)
		h := heard{err: receiveError(err)}
		if err == nil && (s.netlink == nil || !s.netlink.covers(buf[:n], fib)) {
			h = understood(b.layout.Notices(buf[:n], fib, b.kernel.Clock()))
		}
		if !s.deliver(ctx, h) {
			return
		}
	}
}

func receiveError(err error) error {
	switch err {
	case bsdkernel.EINTR:
		return nil
	case bsdkernel.ENOBUFS:
		return backend.ErrOverflow
	}
	return failure("receive changes", err)
}

// understood counts a message that could not be decoded as lost.
func understood(notices []backend.Notice, err error) heard {
	if err != nil {
		return heard{err: errors.Join(backend.ErrOverflow, err)}
	}
	return heard{notices: notices}
}

// deliver queues what was heard, and reports whether to go on listening.
func (s *subscription) deliver(ctx context.Context, h heard) bool {
	h.notices = slices.DeleteFunc(h.notices, s.unwanted)
	if h.err == nil && len(h.notices) == 0 {
		return true
	}
	select {
	case s.queue <- h:
	case <-ctx.Done():
	}
	select {
	case s.ready <- struct{}{}:
	default:
	}
	return h.err == nil || errors.Is(h.err, backend.ErrOverflow)
}

func (s *subscription) unwanted(n backend.Notice) bool {
	switch {
	case n.Route != nil:
		return s.objects&core.RouteObjects == 0
	case n.Neighbor != nil:
		return s.objects&core.NeighborObjects == 0
	}
	return s.objects&n.Objects == 0
}

func (s *subscription) Wait() error {
	if len(s.queue) > 0 {
		return nil
	}
	select {
	case <-s.ready:
		return nil
	case <-s.closed:
		return fs.ErrClosed
	}
}

func (s *subscription) Read(notices []backend.Notice) ([]backend.Notice, bool, error) {
	select {
	case h := <-s.queue:
		return append(notices, h.notices...), true, h.err
	default:
		return notices, false, nil
	}
}

// Settle cannot wait for the kernel's queue without a message to every listener
// on the host. Each dumped row names its link instead, which shows a late notice.
func (*subscription) Settle(ctx context.Context) error { return ctx.Err() }

func (s *subscription) Close() error {
	s.stop()
	s.readers.Wait()
	var err error
	for _, socket := range s.sockets {
		err = errors.Join(err, socket.Close())
	}
	return err
}
