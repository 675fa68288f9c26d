package core

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/ifkit/ifkit/internal/inplace"
)

// Join gives each link its addresses, in linear time and in the order of both
// streams. It starts to yield as soon as the addresses are complete. If they
// are many and there is a second core, another goroutine reads the links
// meanwhile. An address whose link is not listed is dropped.
//
// [ErrInterrupted] from either stream is held back until the end.
//
// It is exported for ifkit's own packages. Use Host.JoinedLinks.
func Join(ctx context.Context, links iter.Seq2[Link, error], addresses func(context.Context) iter.Seq2[Address, error]) iter.Seq2[JoinedLink, error] {
	return func(yield func(JoinedLink, error) bool) {
		joinInPlace(inplace.Of(links), inplace.Of(addresses(ctx))).Seq()(yield)
	}
}

var joiner = inplace.Joiner[Link, Address, JoinedLink]{Join: joinInPlace, Addresses: (*JoinedLink).eachAddress}

func init() { inplace.CoreJoiner = &joiner }

func joinInPlace(links inplace.Stream[Link], addresses inplace.Stream[Address]) inplace.Stream[JoinedLink] {
	return func(visit func(*JoinedLink) bool) error {
		var index addressIndex
		var ahead *linksAhead
		defer func() { ahead.stop() }()
		addressesErr := addresses(func(a *Address) bool {
			index.add(a)
			if index.packed.Len() == fewAddresses && runtime.GOMAXPROCS(0) > 1 {
				ahead = readAhead(links)
			}
			return true
		})
		if addressesErr != nil && !errors.Is(addressesErr, ErrInterrupted) {
			return addressesErr
		}
		var linksErr error
		more := true
		if ahead != nil {
			more = ahead.each(func(row *JoinedLink) bool { return visit(index.attach(row)) })
			if more {
				linksErr = ahead.err
			}
		} else {
			var row JoinedLink
			linksErr = links(func(link *Link) bool {
				row.Link = *link
				more = visit(index.attach(&row))
				return more
			})
		}
		if !more {
			return nil
		}
		return cmp.Or(linksErr, addressesErr)
	}
}

// fewAddresses are read sooner than another thread can start on the links.
const fewAddresses = 64

// linksAhead reads links on a goroutine of its own, and passes them on a block
// at a time. The link dump is the longest part of a listing, so it never waits
// for the addresses: until they are complete it takes new blocks. After that it
// only reuses them, so that a slow consumer does not make it hold every link.
type linksAhead struct {
	full, empty chan []JoinedLink
	consuming   atomic.Bool
	stopped     chan struct{}
	// err is what ended the links. It is set once full is closed.
	err error
}

const (
	// linksPerBlock is large enough that waking the consumer costs little.
	linksPerBlock            = 256
	fewestBlocks, mostBlocks = 3, 256
)

func readAhead(links inplace.Stream[Link]) *linksAhead {
	a := &linksAhead{full: make(chan []JoinedLink, mostBlocks), empty: make(chan []JoinedLink, mostBlocks), stopped: make(chan struct{})}
	go a.produce(links)
	return a
}

func (a *linksAhead) produce(links inplace.Stream[Link]) {
	defer close(a.full)
	block, made := make([]JoinedLink, 0, linksPerBlock), 1
	a.err = links(func(link *Link) bool {
		block = block[:len(block)+1]
		block[len(block)-1].Link = *link
		if len(block) < linksPerBlock {
			return true
		}
		a.full <- block
		if made < fewestBlocks || made < mostBlocks && !a.consuming.Load() {
			block, made = make([]JoinedLink, 0, linksPerBlock), made+1
			return true
		}
		select {
		case block = <-a.empty:
		case <-a.stopped:
			block = nil
		}
		return block != nil
	})
	a.full <- block
}

// each reports whether visit took every link.
func (a *linksAhead) each(visit func(*JoinedLink) bool) bool {
	a.consuming.Store(true)
	for block := range a.full {
		for i := range block {
			if !visit(&block[i]) {
				return false
			}
		}
		a.empty <- block[:0]
	}
	return true
}

// stop returns when the goroutine has left the stream of links.
func (a *linksAhead) stop() {
	if a == nil {
		return
	}
	a.consuming.Store(true)
	close(a.stopped)
	for range a.full {
		continue
	}
}
