//go:build linux

package linux

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/internal/backend"
)

// paging is what a view from Paged adds to its dumps. A view serves one
// goroutine at a time.
type paging struct {
	// firstPage is the size of a dump's first page, or 0 for any.
	firstPage int
	turn      func()
	// busy is set during a dump. Another inside it only looks things up, and
	// its pages are of no interest.
	busy bool
}

// Paged implements backend.Pager.
func (b *Backend) Paged(attempt int, turn func()) backend.Backend {
	p := &paging{turn: turn}
	if attempt > 0 {
		firstPageKiB := [...]int{16, 8, 24, 12, 20, 28}
		p.firstPage = firstPageKiB[(attempt-1)%len(firstPageKiB)] << 10
	}
	return &Backend{owner: b, paging: p, listOrder: b.listOrderOfAllLinks}
}

// takeSized returns a connection whose next dump starts with a page of that
// size, or with 0 of any. The kernel makes a page as large as the largest buffer
// that the socket has been read into, so that takes a new socket and one answer.
func (b *Backend) takeSized(ctx context.Context, firstPage int) (*conn, error) {
	if firstPage == 0 {
		return b.take()
	}
	c, err := cmp.Or(b.owner, b).connect()
	if err != nil {
		return nil, err
	}
	// This asks for no link, and is refused. NLMSG_NOOP would do, but SELinux
	// logs each one, and gVisor does not answer it.
	nothing := &request{kind: unix.RTM_GETLINK, body: linkHeader(0)}
	if _, err := c.exchange(ctx, nothing, make([]byte, firstPage)); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}
