//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// pagedView is a backend with sockets of its own, which count the rows in each
// datagram of a dump.
type pagedView struct {
	*Backend
	turn func()

	mu sync.Mutex
	// pages holds the counts of datagrams whose rows are yet to be yielded.
	pages []int
}

// Paged implements backend.Pager.
func (b *Backend) Paged(attempt int, turn func()) backend.Backend {
	firstPageKiB := [...]int{32, 16, 8, 24, 12, 20, 28, 4}
	view := &pagedView{turn: turn}
	view.Backend = &Backend{listOrder: b.listOrderOfAllLinks, dial: func() (Socket, error) {
		s, err := b.dial()
		if err != nil {
			return nil, err
		}
		if err := sizeFirstPage(s, firstPageKiB[attempt%len(firstPageKiB)]<<10); err != nil {
			return nil, errors.Join(err, s.Close())
		}
		return countingSocket{s, view}, nil
	}}
	return view
}

// sizeFirstPage moves every break in the socket's first dump. The kernel makes
// a page as large as the largest buffer that the socket has been read into.
func sizeFirstPage(s Socket, size int) error {
	c, buf := conn{Socket: s}, takeBuffer()
	defer buffers.Put(buf)
	if err := c.ping(); err != nil {
		return err
	}
	_, err := c.next(context.Background(), buf[:size])
	return err
}

type countingSocket struct {
	Socket
	view *pagedView
}

func (s countingSocket) Receive(buf []byte) (int, uint32, error) {
	size, sender, err := s.Socket.Receive(buf)
	if err != nil || sender != 0 || size > len(buf) {
		return size, sender, err
	}
	if rows := wire.NativeOrder().CountDumped(buf[:size]); rows > 0 {
		s.view.mu.Lock()
		s.view.pages = append(s.view.pages, rows)
		s.view.mu.Unlock()
	}
	return size, sender, nil
}

// nextPage returns the count of its rows, or 0 for an answer that is no dump.
func (v *pagedView) nextPage() (rows int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.pages) > 0 {
		rows, v.pages = v.pages[0], v.pages[1:]
	}
	return rows
}

func turning[T row](v *pagedView, rows iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		defer func() { _ = v.Close() }()
		left := 0
		for row, err := range rows {
			if left <= 0 && err == nil {
				left = v.nextPage()
				v.turn()
			}
			if left--; !yield(row, err) {
				return
			}
		}
	}
}

func (v *pagedView) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return turning(v, v.Backend.Links(ctx, filter))
}

func (v *pagedView) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return turning(v, v.Backend.Addresses(ctx, filter))
}

func (v *pagedView) Neighbors(ctx context.Context, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return turning(v, v.Backend.Neighbors(ctx, filter))
}

func (v *pagedView) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return turning(v, v.Backend.Routes(ctx, filter))
}
