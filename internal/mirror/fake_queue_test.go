package mirror

import (
	"context"
	"io/fs"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

type fakeQueue struct {
	kernel        *fakeKernel
	notices       []backend.Notice
	lost          bool
	ready, closed chan struct{}
}

func (k *fakeKernel) announce(n backend.Notice) {
	for _, q := range k.queues {
		q.lost = q.lost || k.room > 0 && len(q.notices) >= k.room
		if !q.lost {
			q.notices = append(q.notices, n)
		}
		select {
		case q.ready <- struct{}{}:
		default:
		}
	}
}

func (k *fakeKernel) Subscribe(context.Context, core.Objects, core.LinkParts) (backend.Subscription, error) {
	q := &fakeQueue{kernel: k, ready: make(chan struct{}, 1), closed: make(chan struct{})}
	k.locked(func() { k.queues = append(k.queues, q) })
	return q, nil
}

func (q *fakeQueue) Wait() error {
	select {
	case <-q.ready:
		return nil
	case <-q.closed:
		return fs.ErrClosed
	}
}

func (q *fakeQueue) Read(notices []backend.Notice) (_ []backend.Notice, more bool, err error) {
	q.kernel.locked(func() {
		more = q.lost || len(q.notices) > 0
		if q.lost {
			q.lost, err = false, backend.ErrOverflow
		} else if more {
			notices, q.notices = append(notices, q.notices[0]), q.notices[1:]
		}
	})
	return notices, more, err
}

func (*fakeQueue) Settle(ctx context.Context) error { return ctx.Err() }

func (q *fakeQueue) Close() error {
	k := q.kernel
	k.locked(func() { k.queues = slices.DeleteFunc(k.queues, func(o *fakeQueue) bool { return o == q }) })
	close(q.closed)
	return nil
}

type fakePages struct {
	*fakeKernel
	attempt int
	turn    func()
}

func (k *fakeKernel) Paged(attempt int, turn func()) backend.Backend {
	return fakePages{k, attempt, turn}
}

func paginate[T core.Row](p fakePages, object core.Objects, rows *[]T, match func(*T) bool) iter.Seq2[T, error] {
	const pageLen = 24
	return func(yield func(T, error) bool) {
		p.locked(func() { p.dumps[object]++ })
		if err := p.refusals[object]; err != nil {
			yield(*new(T), err)
			return
		}
		size := [...]int{24, 12, 6, 18, 9, 15, 21, 3}[p.attempt]
		for position, more := 0, true; more; size = pageLen {
			var page []T
			changes := 0
			p.locked(func() {
				for ; position < len(*rows) && len(page) < size; position++ {
					if match(&(*rows)[position]) {
						page = append(page, (*rows)[position])
					}
				}
				more, changes = position < len(*rows), p.betweenPages
				if p.afterPage != nil {
					p.afterPage(object, position)
				}
			})
			p.change(changes)
			if len(page) > 0 {
				p.turn()
			}
			for _, r := range page {
				if !yield(r, nil) {
					return
				}
			}
		}
	}
}

func (p fakePages) Links(_ context.Context, f core.LinkFilter) iter.Seq2[core.Link, error] {
	return paginate(p, core.LinkObjects, &p.tables.Links, f.Match)
}

func (p fakePages) Addresses(_ context.Context, f core.AddressFilter) iter.Seq2[core.Address, error] {
	return paginate(p, core.AddressObjects, &p.tables.Addresses, f.Match)
}

func (p fakePages) Neighbors(_ context.Context, f core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return paginate(p, core.NeighborObjects, &p.tables.Neighbors, f.Match)
}

func (p fakePages) Routes(_ context.Context, f core.RouteFilter) iter.Seq2[core.Route, error] {
	return paginate(p, core.RouteObjects, &p.tables.Routes, f.Match)
}

func (p fakePages) Rules(_ context.Context, f core.RuleFilter) iter.Seq2[core.Rule, error] {
	return paginate(p, core.RuleObjects, &p.tables.Rules, f.Match)
}

func (p fakePages) NextHopObjects(_ context.Context, f core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error] {
	return paginate(p, core.NextHopObjects, &p.tables.NextHopObjects, f.Match)
}

func (p fakePages) ForwardingEntries(_ context.Context, f core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	return paginate(p, core.ForwardingObjects, &p.tables.ForwardingEntries, f.Match)
}
