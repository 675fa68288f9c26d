package ifkit

import (
	"context"
	"errors"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/frozen"
	"github.com/ifkit/ifkit/internal/mirror"
)

// Snapshot returns links, addresses, neighbours and routes that agree with each
// other, even on a host that never stops changing. Change does not make it
// fail: at worst the result is not marked [core.Snapshot.Consistent].
func (h *Host) Snapshot(ctx context.Context, options core.SnapshotOptions) (*core.Snapshot, error) {
	snapshot, err := mirror.Snapshot(ctx, h.backend, options)
	if err != nil {
		return nil, err
	}
	if options.Objects == 0 || options.Objects&core.NeighborObjects != 0 {
		snapshot.NeighborTables, err = h.backend.NeighborTables(ctx)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return nil, err
		}
	}
	if source, ok := h.backend.(frozen.Backend); ok {
		snapshot.Taken = source.Snapshot.Taken
		snapshot.Consistent = snapshot.Consistent && source.Snapshot.Consistent
	}
	return snapshot, nil
}
