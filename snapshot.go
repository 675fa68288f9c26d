package ifkit

import (
	"cmp"
	"context"
	"errors"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/mirror"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// Snapshot returns links, addresses, neighbours and routes that agree with each
// other, even on a host that never stops changing. Change does not make it
// fail: at worst the result is not marked [core.Snapshot.Consistent].
func (h *Host) Snapshot(ctx context.Context, options core.SnapshotOptions) (*core.Snapshot, error) {
	taken, err := mirror.Snapshot(ctx, h.backend, options)
	if err != nil {
		return nil, err
	}
	if options.Objects == 0 || options.Objects&core.NeighborObjects != 0 {
		taken.NeighborTables, err = h.backend.NeighborTables(ctx)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return nil, err
		}
	}
	taken.Contents = core.Contents{Objects: cmp.Or(options.Objects, kind.Default)&kind.Default | core.LinkObjects, With: options.With, Revision: setting.Revision}
	if source, ok := h.backend.(snapshot.Backend); ok {
		held := cmp.Or(source.Snapshot.Contents, core.Contents{Objects: kind.Default, With: core.WithBridgeVLANs - 1})
		taken.Contents = core.Contents{Objects: taken.Contents.Objects & held.Objects, With: options.With & held.With, Revision: min(held.Revision, setting.Revision)}
		taken.Taken = source.Snapshot.Taken
		taken.Consistent = taken.Consistent && source.Snapshot.Consistent
	}
	return taken, nil
}
