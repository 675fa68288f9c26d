package core

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"sync/atomic"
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
		var index addressIndex
		var ahead *linksAhead
		defer func() { ahead.stop() }()
		var addressesErr, linksErr error
		for address, err := range addresses(ctx) {
			if err != nil {
				addressesErr = err
				break
			}
			index.add(&address)
			if index.packed.Len() == fewAddresses && runtime.GOMAXPROCS(0) > 1 {
				ahead = readAhead(links)
			}
		}
		if addressesErr != nil && !errors.Is(addressesErr, ErrInterrupted) {
			yield(JoinedLink{}, addressesErr)
			return
		}
		if ahead != nil {
			if !ahead.each(func(row *JoinedLink) bool { return yield(*index.attach(row), nil) }) {
				return
			}
			linksErr = ahead.err
		} else {
			var row JoinedLink
			for row.Link, linksErr = range links {
				if linksErr != nil {
					break
				}
				if !yield(*index.attach(&row), nil) {
					return
				}
			}
		}
		if err := cmp.Or(linksErr, addressesErr); err != nil {
			yield(JoinedLink{}, err)
		}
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

func readAhead(links iter.Seq2[Link, error]) *linksAhead {
	a := &linksAhead{full: make(chan []JoinedLink, mostBlocks), empty: make(chan []JoinedLink, mostBlocks), stopped: make(chan struct{})}
	go a.produce(links)
	return a
}

func (a *linksAhead) produce(links iter.Seq2[Link, error]) {
	defer close(a.full)
	block, made := make([]JoinedLink, 0, linksPerBlock), 1
	for link, err := range links {
		if err != nil {
			a.err = err
			break
		}
		block = block[:len(block)+1]
		block[len(block)-1].Link = link
		if len(block) < linksPerBlock {
			continue
		}
		a.full <- block
		if made < fewestBlocks || made < mostBlocks && !a.consuming.Load() {
			block, made = make([]JoinedLink, 0, linksPerBlock), made+1
			continue
		}
		select {
		case block = <-a.empty:
		case <-a.stopped:
			return
		}
	}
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
