package mirror

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/routestore"
)

// store is a list of rows, which are never modified: events share them.
type store[T core.Row] interface {
	// Get returns a row. If it must be unpacked, that is done into spare, or into
	// a new row if spare is nil.
	Get(at int, spare *T) *T
	// Set may keep r. It appends if at is the length, and frees a row if r is nil.
	Set(at int, r *T)
	// Detach returns a row for Set that does not change when r is overwritten.
	Detach(r *T) *T
}

type plainRows[T core.Row] struct{ list blocks.Queue[*T] }

func (s *plainRows[T]) Get(at int, _ *T) *T { return *s.list.At(at) }
func (*plainRows[T]) Detach(r *T) *T        { return new(*r) }

func (s *plainRows[T]) Set(at int, r *T) {
	if at == s.list.Len() {
		s.list.Add(&r)
	} else {
		*s.list.At(at) = r
	}
}

type packedRoutes struct {
	routes routestore.Store
	blank  core.Route
}

func (s *packedRoutes) Get(at int, spare *core.Route) *core.Route {
	if spare == nil {
		spare = new(core.Route)
	}
	s.routes.Get(at, spare)
	return spare
}

func (*packedRoutes) Detach(r *core.Route) *core.Route { return r }

func (s *packedRoutes) Set(at int, r *core.Route) {
	switch {
	case at == s.routes.Len():
		s.routes.Append(r)
	case r == nil:
		s.routes.Set(at, &s.blank)
	default:
		s.routes.Set(at, r)
	}
}
