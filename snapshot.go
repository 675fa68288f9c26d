package ifkit

import (
	"context"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/mirror"
)

// Snapshot returns rows that agree with each other, even on a host that never
// stops changing. Change does not make it fail: at worst the result is not marked
// [core.Snapshot.Consistent].
//
// [core.Snapshot.Contents] says which of the kinds were read. One that the system
// lacks is left out. So is one that the kernel refuses to list, as in a sandbox,
// and the snapshot is then not marked consistent.
func (h *Host) Snapshot(ctx context.Context, options core.SnapshotOptions) (*core.Snapshot, error) {
	return mirror.Snapshot(ctx, h.source(), options)
}
