// Package guard holds changes to their documented meaning where a kernel is more
// lenient: Linux cuts a hardware address to the link's length, creates an
// address that it was asked to update, and ignores fields of a route that it
// deletes. Most changes need no look at the host, and go to the backend in runs.
package guard

import (
	"context"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// run is one list of changes on its way to a backend.
type run struct {
	ctx       context.Context
	backend   backend.Backend
	changes   []core.Change
	keepGoing bool

	// sent counts the changes that were given to the backend, or failed here.
	sent   int
	failed []*core.ChangeError

	names *core.Names
	// routes holds a table by destination, while only routes are being deleted.
	routes map[tableOfFamily]routesByDestination
}

// Apply is the backend's Apply, with the checks.
func Apply(ctx context.Context, b backend.Backend, changes []core.Change, keepGoing bool) []*core.ChangeError {
	r := &run{ctx: ctx, backend: b, changes: changes, keepGoing: keepGoing}
	for position, change := range changes {
		if _, deletesRoute := change.(core.DeleteRoute); !deletesRoute {
			r.routes = nil
		}
		check := r.checkFor(change)
		if check == nil {
			continue
		}
		// A check reads the host, which must first have the changes before it.
		r.sendUpTo(position)
		if r.stopped() {
			return r.failed
		}
		r.sent++
		r.applyChecked(position, check)
		if r.stopped() {
			return r.failed
		}
	}
	r.sendUpTo(len(changes))
	return r.failed
}

// check reads the host, and returns the changes that carry out the one that it is for.
type check func() ([]core.Change, error)

// checkFor returns nil for a change that can go as it is.
func (r *run) checkFor(change core.Change) check {
	switch c := change.(type) {
	case core.SetLink:
		return r.checkHardwareAddr(c, c.Index, c.HardwareAddr)
	case core.PutNeighbor:
		return r.checkHardwareAddr(c, c.Neighbor.LinkIndex, c.Neighbor.HardwareAddr)
	case core.PutAddress:
		return r.checkAddress(c)
	case core.DeleteRoute:
		return r.checkDeletion(c)
	}
	return nil
}

func (r *run) stopped() bool { return !r.keepGoing && len(r.failed) > 0 }

func (r *run) sendUpTo(end int) {
	if r.sent < end {
		for _, failure := range r.backend.Apply(r.ctx, r.changes[r.sent:end], r.keepGoing) {
			r.fail(r.sent+failure.Position, failure.Err)
		}
	}
	r.sent = end
}

func (r *run) applyChecked(position int, check check) {
	steps, err := check()
	if err != nil {
		r.fail(position, &core.Error{Op: r.changes[position].String(), Err: err})
		return
	}
	for _, failure := range r.backend.Apply(r.ctx, steps, false) {
		r.fail(position, failure.Err)
	}
}

func (r *run) fail(position int, err error) {
	r.failed = append(r.failed, &core.ChangeError{Position: position, Err: err})
}
