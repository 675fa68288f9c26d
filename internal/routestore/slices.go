package routestore

import (
	"github.com/ifkit/ifkit/core"
)

// Of returns a store of the routes.
func Of(routes []core.Route) *Store {
	s := new(Store)
	for i := range routes {
		s.Append(&routes[i])
	}
	return s
}

// Slice returns the routes at their full size.
func (s *Store) Slice() []core.Route {
	routes := make([]core.Route, s.Len())
	for at := range routes {
		s.Get(at, &routes[at])
	}
	return routes
}
