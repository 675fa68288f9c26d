package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// maxAttempts is how often to read everything before making do with less.
const maxAttempts = 3

// Snapshot reads the host's state. No amount of change makes it fail.
func Snapshot(ctx context.Context, b backend.Backend, options core.SnapshotOptions) (*core.Snapshot, error) {
	m, err := open(ctx, b, options.Objects, options.With)
	if err != nil {
		return nil, err
	}
	defer m.inbox.close()

	consistent, err := m.sync(ctx)
	for overflows := 1; errors.Is(err, backend.ErrOverflow); overflows++ {
		if overflows == maxAttempts {
			m.inbox = new(inbox) // which never overflows
		}
		consistent, err = m.sync(ctx)
		consistent = consistent && overflows < maxAttempts
	}
	if err != nil {
		return nil, err
	}
	taken := time.Now().Round(0)
	s := m.state.snapshot()
	s.Taken, s.Consistent, s.MainTable = taken, consistent, b.MainTable()
	return s, nil
}

func (s *state) snapshot() *core.Snapshot {
	return &core.Snapshot{
		System: s.system, Links: s.links.rows(), Addresses: s.addresses.rows(), Neighbors: s.neighbors.rows(), Routes: s.routes.rows(),
	}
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
