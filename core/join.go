package core

import (
	"cmp"
	"context"
	"errors"
	"iter"
)

// Join gives each link its addresses, in linear time and in the order of both
// streams. Past the first few links it reads the two at once, and starts to
// yield as soon as the addresses are complete. An address whose link is not
// listed is dropped.
//
// [ErrInterrupted] from either stream is held back until the end.
func Join(ctx context.Context, links iter.Seq2[Link, error], addresses func(context.Context) iter.Seq2[Address, error]) iter.Seq2[JoinedLink, error] {
	return func(yield func(JoinedLink, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var index addressIndex
		var indexErr error
		indexed := make(chan struct{})
		collect := func() {
			defer close(indexed)
			indexErr = index.collect(addresses(ctx))
		}
		overlapped := false
		defer func() {
			if cancel(); overlapped {
				<-indexed
			}
		}()

		var waiting backlog
		// release waits for the addresses, then yields the oldest links that came before them.
		release := func(blocks int) bool {
			if !overlapped {
				collect()
			}
			<-indexed
			if indexErr != nil && !errors.Is(indexErr, ErrInterrupted) {
				yield(JoinedLink{}, indexErr)
				return false
			}
			for ; blocks > 0 && len(waiting.blocks) > 0; blocks-- {
				block := waiting.takeBlock()
				for i := range block {
					if !yield(index.join(&block[i]), nil) {
						return false
					}
				}
			}
			return true
		}

		var linksErr error
		count := 0
		for link, err := range links {
			if linksErr = err; err != nil {
				break
			}
			if overlapped && len(waiting.blocks) == 0 {
				if !yield(index.join(&link), nil) {
					return
				}
				continue
			}
			waiting.add(&link)
			if count++; count == fewLinks {
				overlapped = true
				go collect()
			}
			// To catch up all at once would keep the kernel's dump waiting.
			if count%linksPerRelease == 0 && isClosed(indexed) && !release(1) {
				return
			}
		}
		if !release(len(waiting.blocks)) {
			return
		}
		if err := cmp.Or(linksErr, indexErr); err != nil {
			yield(JoinedLink{}, err)
		}
	}
}

const (
	// fewLinks are read sooner than another thread can start on the addresses.
	fewLinks = 16
	blockLen = 128
	// linksPerRelease are read for each block of waiting links that is yielded.
	linksPerRelease = blockLen / 2
)

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// backlog holds the links that wait for the addresses, oldest first.
type backlog struct {
	blocks [][]Link
	spare  []Link
}

func (b *backlog) add(link *Link) {
	if b.spare != nil && len(b.blocks) > 0 && len(b.blocks[len(b.blocks)-1]) == blockLen {
		b.blocks, b.spare = append(b.blocks, b.spare), nil
	}
	b.blocks = appendToBlocks(b.blocks, *link)
}

// takeBlock returns links that the next add may overwrite.
func (b *backlog) takeBlock() []Link {
	block := b.blocks[0]
	b.blocks[0], b.blocks, b.spare = nil, b.blocks[1:], block[:0]
	return block
}

// appendToBlocks grows a list without ever copying much of it, which would
// double the peak memory of a large listing.
func appendToBlocks[T Link | packedAddress](blocks [][]T, item T) [][]T {
	switch {
	case len(blocks) == 0:
		blocks = append(blocks, nil)
	case len(blocks[len(blocks)-1]) == blockLen:
		blocks = append(blocks, make([]T, 0, blockLen))
	}
	last := &blocks[len(blocks)-1]
	*last = append(*last, item)
	return blocks
}
