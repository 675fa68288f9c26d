package ifkit

import (
	"context"
	"errors"
	"io/fs"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
)

// Apply makes the changes in order and stops at the first that fails, which it
// returns as a [*core.ChangeError]. The earlier ones stay made. If any change
// is not valid, none is made.
func (h *Host) Apply(ctx context.Context, changes ...core.Change) error {
	if failed := h.apply(ctx, changes, false); len(failed) > 0 {
		return failed[0]
	}
	return nil
}

// ApplyAll is Apply that goes on after a change that the kernel refuses, and
// returns every failure in order. It is the faster of the two, as changes can
// then share a system call.
func (h *Host) ApplyAll(ctx context.Context, changes ...core.Change) []*core.ChangeError {
	return h.apply(ctx, changes, true)
}

func (h *Host) apply(ctx context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	var invalid []*core.ChangeError
	for position, change := range changes {
		if change == nil {
			invalid = append(invalid, &core.ChangeError{Position: position, Err: &core.Error{Op: "apply a nil change", Err: fs.ErrInvalid}})
		} else if err := change.Validate(); err != nil && !(h.verbatim && errors.Is(err, row.ErrUnintended)) {
			invalid = append(invalid, &core.ChangeError{Position: position, Err: &core.Error{Op: change.String(), Err: err}})
		}
	}
	if len(invalid) > 0 || len(changes) == 0 {
		return invalid
	}
	return h.backend.Apply(ctx, changes, keepGoing)
}
