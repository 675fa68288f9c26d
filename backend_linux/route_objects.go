//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/nexthop"
)

var _ backend.NextHopObjects = (*Backend)(nil)

// NextHopObjects implements backend.NextHopObjects.
func (b *Backend) NextHopObjects(ctx context.Context, filter core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error] {
	const op = "list next-hop objects"
	r := &request{kind: unix.RTM_GETNEXTHOP}
	wire.AddNextHopFilter(&r.body, filter)
	if filter.ID == 0 {
		r.flags = unix.NLM_F_DUMP
		return list(ctx, b, op, r, (*wire.Decoder).NextHopObject)
	}
	return func(yield func(core.NextHopObject, error) bool) {
		object, err := get(ctx, b, r, wire.Decoder{}, (*wire.Decoder).NextHopObject)
		if !errors.Is(err, unix.ENOENT) {
			yield(object, describe(op, "", err))
		}
	}
}

// hopFinder gives the bare routes of one listing their hops. It dumps the
// objects at the first such route, and asks singly only for one made since.
type hopFinder struct {
	backend *Backend
	objects map[uint32]*core.NextHopObject
}

// imply leaves a route bare only if its object has just gone, and the route with it.
func (f *hopFinder) imply(ctx context.Context, r *core.Route) error {
	if f.objects == nil {
		f.objects = map[uint32]*core.NextHopObject{}
		if err := f.read(ctx, 0); err != nil {
			return err
		}
	}
	if nexthop.Imply(r, f.find) {
		return nil
	}
	if err := f.readIfNew(ctx, r.ID); err != nil {
		return err
	}
	if object := f.objects[r.ID]; object != nil {
		for _, member := range object.Group {
			if err := f.readIfNew(ctx, member.ID); err != nil {
				return err
			}
		}
	}
	nexthop.Imply(r, f.find)
	return nil
}

func (f *hopFinder) find(id uint32) *core.NextHopObject { return f.objects[id] }

func (f *hopFinder) readIfNew(ctx context.Context, id uint32) error {
	if _, asked := f.objects[id]; asked {
		return nil
	}
	f.objects[id] = nil
	return f.read(ctx, id)
}

// read fetches one object, or with an id of 0 all of them.
func (f *hopFinder) read(ctx context.Context, id uint32) error {
	for object, err := range f.backend.NextHopObjects(ctx, core.NextHopObjectFilter{ID: id}) {
		if err == nil {
			f.objects[object.ID] = &object
		} else if !errors.Is(err, core.ErrInterrupted) { // an object that the dump missed is asked for singly
			return err
		}
	}
	return nil
}
