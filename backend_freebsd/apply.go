package freebsd

import (
	"context"
	"errors"

	"github.com/ifkit/ifkit/core"
)

// Apply implements backend.Backend.
func (b *Backend) Apply(_ context.Context, changes []core.Change, _ bool) []*core.ChangeError {
	return []*core.ChangeError{{Err: failure(changes[0].String(), errors.ErrUnsupported)}}
}
