package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// maxOverflows is how often a snapshot starts again before it does without notices.
const maxOverflows = 3

// Snapshot reads the host's state. No amount of change makes it fail.
func Snapshot(ctx context.Context, b backend.Backend, options core.SnapshotOptions) (*core.Snapshot, error) {
	m, err := open(ctx, b, options.Objects, options.With)
	if err != nil {
		return nil, err
	}
	defer m.inbox.close()

	consistent, err := m.sync(ctx)
	for overflows := 1; errors.Is(err, backend.ErrOverflow); overflows++ {
		if overflows == maxOverflows {
			m.inbox = new(inbox)
		}
		consistent, err = m.sync(ctx)
		consistent = consistent && overflows < maxOverflows
	}
	if err != nil {
		return nil, err
	}
	s := m.state
	return &core.Snapshot{
		System: s.system, Taken: time.Now().Round(0), Consistent: consistent, MainTable: b.MainTable(),
		Links: s.links.rows(), Addresses: s.addresses.rows(), Neighbors: s.neighbors.rows(), Routes: s.routes.rows(),
	}, nil
}

// Undisturbed calls read, and reports whether the objects were left alone
// meanwhile, in which case plain listings are as good as a snapshot.
func Undisturbed(ctx context.Context, b backend.Backend, objects core.Objects, read func() error) (bool, error) {
	in, err := openInbox(ctx, b, objects, 0)
	if err != nil {
		return false, err
	}
	defer in.close()
	in.setLimit(0)
	if err = read(); err == nil {
		err = in.settle(ctx)
	}
	var notices []backend.Notice
	if err == nil {
		notices, err = in.take()
	}
	if errors.Is(err, core.ErrInterrupted) || errors.Is(err, backend.ErrOverflow) {
		return false, nil
	}
	return err == nil && len(notices) == 0, err
}
