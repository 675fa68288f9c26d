package ifkittest

import (
	"context"
	"io/fs"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// subscription queues the notices for one watch. The machine's mutex guards the queue.
type subscription struct {
	ns      *namespace
	objects core.Objects
	with    core.LinkParts
	queue   []backend.Notice

	ready, closed chan struct{}
	closing       sync.Once
}

func (h *handle) Subscribe(ctx context.Context, objects core.Objects, with core.LinkParts) (backend.Subscription, error) {
	s := &subscription{ns: h.ns, objects: objects | core.LinkObjects, with: with, ready: make(chan struct{}, 1), closed: make(chan struct{})}
	return s, h.locked(ctx, func(ns *namespace) error {
		ns.subscriptions[s] = true
		return nil
	})
}

// announce gives each watch a copy of the row, as a watch adds the names to it.
func (ns *namespace) announce(object core.Objects, notice backend.Notice) {
	for s := range ns.subscriptions {
		if s.objects&object == 0 {
			continue
		}
		own := notice
		switch {
		case notice.Link != nil:
			own.Link = new(withParts(notice.Link, s.with))
		case notice.Address != nil:
			own.Address = new(*notice.Address)
		case notice.Neighbor != nil:
			own.Neighbor = new(*notice.Neighbor)
		case notice.Route != nil:
			own.Route = new(copyOf(notice.Route))
		case notice.NextHopObject != nil:
			own.NextHopObject = new(*notice.NextHopObject)
		case notice.Rule != nil:
			own.Rule = new(*notice.Rule)
		case notice.ForwardingEntry != nil:
			own.ForwardingEntry = new(*notice.ForwardingEntry)
		case notice.Stack != nil:
			own.Stack = new(*notice.Stack)
		}
		s.queue = append(s.queue, own)
		select {
		case s.ready <- struct{}{}:
		default:
		}
	}
}

func (s *subscription) Wait() error {
	s.ns.machine.mutex.Lock()
	waiting := len(s.queue) > 0
	s.ns.machine.mutex.Unlock()
	if waiting {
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
	s.ns.machine.mutex.Lock()
	defer s.ns.machine.mutex.Unlock()
	if len(s.queue) == 0 {
		return notices, false, nil
	}
	notices, s.queue = append(notices, s.queue[0]), s.queue[1:]
	return notices, true, nil
}

// Settle has nothing to wait for, as a change is made and announced under the mutex.
func (*subscription) Settle(ctx context.Context) error { return ctx.Err() }

func (s *subscription) Close() error {
	s.closing.Do(func() { close(s.closed) })
	s.ns.machine.mutex.Lock()
	defer s.ns.machine.mutex.Unlock()
	delete(s.ns.subscriptions, s)
	s.queue = nil
	return nil
}
