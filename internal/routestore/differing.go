package routestore

import (
	"slices"

	"github.com/ifkit/ifkit/core"
)

// Differing returns, in order, the routes of two stores that a diff must look
// at. It leaves out each destination whose routes are alike on both sides, and
// in the same order. alike may edit the routes. It must not go by their
// destination or metric, as it is asked once for many.
func Differing(before, after *Store, alike func(before, after *core.Route) bool) (old, now []core.Route) {
	verdicts := map[[4]poolID]bool{}
	alikeAt := func(i, j int32) bool {
		a, b := before.records.At(int(i)), after.records.At(int(j))
		shared := [...]poolID{a.way, a.rest, b.way, b.rest}
		if a.metric != b.metric {
			return false
		}
		verdict, known := verdicts[shared]
		if !known {
			var routes [2]core.Route
			before.Get(int(i), &routes[0])
			after.Get(int(j), &routes[1])
			verdict = alike(&routes[0], &routes[1])
			verdicts[shared] = verdict
		}
		return verdict
	}

	var keptBefore, keptAfter []int32
	restBefore, restAfter := before.Index(), after.Index()
	for len(restBefore.positions)+len(restAfter.positions) > 0 {
		next := restBefore.first()
		if other := restAfter.first(); next == nil || other != nil && compareDestinations(other, next) < 0 {
			next = other
		}
		runBefore, runAfter := restBefore.cutRun(next), restAfter.cutRun(next)
		if !slices.EqualFunc(runBefore, runAfter, alikeAt) {
			keptBefore, keptAfter = append(keptBefore, runBefore...), append(keptAfter, runAfter...)
		}
	}
	return before.routesAt(keptBefore), after.routesAt(keptAfter)
}

func (s *Store) routesAt(positions []int32) []core.Route {
	slices.Sort(positions)
	routes := make([]core.Route, len(positions))
	for i, at := range positions {
		s.Get(int(at), &routes[i])
	}
	return routes
}
