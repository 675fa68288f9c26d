package native

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"sync"
	"syscall"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/mirror"
)

// attempts is how often a listing that a change has disturbed is read.
const attempts = 3

// steadily reads a whole listing of rows that list makes from the objects, with
// none missing or repeated. A kernel may lose its place in a table that changes,
// and does not always say so. So it listens for changes meanwhile, and if there
// were any it lists a snapshot instead.
func steadily[R any](ctx context.Context, p place, what core.SnapshotOptions, list func(*ifkit.Host) iter.Seq2[R, error]) ([]*R, error) {
	if !p.app.live() {
		rows, err := collect(p, list(p.host))
		return rows, p.unlessHeld(what.Objects, err)
	}
	const shortListing = 1000 // it is cheaper to try again, and likely to succeed
	var rows []*R
	for attempt := 0; attempt < attempts && len(rows) < shortListing; attempt++ {
		var listErr error
		undisturbed, err := mirror.Undisturbed(ctx, backend.Of(p.host), what.Objects, func() error {
			rows, listErr = collectOnce(list(p.host))
			return listErr
		})
		switch {
		case undisturbed:
			return rows, nil
		case err != nil && listErr != nil:
			return nil, listErr
		case err != nil: // a sandbox may announce nothing
			return collect(p, list(p.host))
		}
	}
	taken, err := takeSnapshot(ctx, p.host, what)
	if err != nil {
		return nil, err
	}
	if !taken.Consistent {
		p.app.unsteady.Store(true)
	}
	still, err := ifkit.Open(taken.options()...)
	if err != nil {
		return nil, err
	}
	return collectOnce(list(still))
}

// collect reads a whole listing, again if the kernel says that a change
// interrupted it. On a busy host that would never end.
func collect[R any](p place, stream iter.Seq2[R, error]) (rows []*R, err error) {
	for range attempts {
		rows, err = collectOnce(stream)
		if !errors.Is(err, core.ErrInterrupted) {
			return rows, err
		}
	}
	p.app.unsteady.Store(true)
	return rows, nil
}

// collectOnce stores rows in blocks, as one growing slice would double the peak memory.
func collectOnce[R any](stream iter.Seq2[R, error]) (rows []*R, err error) {
	var store blocks.Queue[R]
	var row R // outside the loop, as it escapes
	for row, err = range stream {
		if err != nil {
			break
		}
		rows = append(rows, store.Add(&row))
	}
	return rows, err
}

// selectRows turns a stream of the model into rows, and drops those that keep refuses.
func selectRows[T, R any](stream iter.Seq2[T, error], toRow func(T) R, keep func(*R) bool) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		var row R // outside the loop, as it escapes through keep
		for item, err := range stream {
			row = toRow(item)
			if (err != nil || keep(&row)) && !yield(row, err) {
				return
			}
		}
	}
}

// isRefusal reports whether a kernel will not list a table at all, as in a sandbox.
func isRefusal(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EAFNOSUPPORT)
}

// linkMACs reads the links on first use, which few hosts come to.
func linkMACs(ctx context.Context, host *ifkit.Host) stations.LinkMAC {
	read := sync.OnceValue(func() map[int]core.HardwareAddr {
		macs := map[int]core.HardwareAddr{}
		for link := range host.Links(ctx, core.LinkFilter{}) { // after an error, an entry is shown rather than hidden
			macs[link.Index] = link.HardwareAddr
		}
		return macs
	})
	return func(index int) core.HardwareAddr { return read()[index] }
}
