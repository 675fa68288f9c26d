package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
)

type tableOfFamily struct {
	table  uint32
	family core.Family
}

type routesByDestination map[netip.Prefix][]core.Route

// checkDeletion finds the route itself where the kernel would ignore a field
// that is set, and then deletes the one that it found.
func (r *run) checkDeletion(c core.DeleteRoute) check {
	wanted := &c.Route
	if !hasIgnoredField(wanted) {
		return nil
	}
	return func() ([]core.Change, error) {
		table, err := r.table(tableOfFamily{cmp.Or(wanted.Table, r.backend.MainTable()), core.FamilyOf(wanted.Destination.Addr())})
		if err != nil {
			return nil, err
		}
		destination := wanted.Destination.Masked()
		rivals := table[destination]
		at := slices.IndexFunc(rivals, func(held core.Route) bool { return agrees(&held, wanted) })
		if at < 0 {
			return nil, fmt.Errorf("no route agrees with the fields that are set: %w", fs.ErrNotExist)
		}
		found := rivals[at]
		table[destination] = slices.Delete(rivals, at, at+1)
		if len(found.Multipath) > 0 && (wanted.Gateway.IsValid() || wanted.LinkIndex != 0) {
			c.Route.Metric = found.Metric // only that next hop goes
			return []core.Change{c}, nil
		}
		return []core.Change{core.DeleteRoute{Route: found}}, nil
	}
}

// hasIgnoredField is false of a route as a listing gives it. Its metric, link
// and protocol single it out, and a dump for each would make a clean-up quadratic.
func hasIgnoredField(r *core.Route) bool {
	hasWay := r.LinkIndex != 0 || len(r.Multipath) > 0 || r.ID != 0
	switch {
	case r.Protocol != core.ProtocolUnspecified && hasWay && (r.Metric.Valid && r.Preference.Valid || r.Weight != 0):
		return false
	case r.Metric.Valid && r.Metric.Value == 0: // which the kernel takes as any
		return true
	}
	return r.Destination.Addr().Is6() && (r.Type != 0 || r.PreferredSource.IsValid() || r.Preference.Valid || r.MTU != 0)
}

func agrees(held, wanted *core.Route) bool {
	leadsThere := false
	for hop := range held.Hops() {
		leadsThere = leadsThere || agreesIfSet(hop.Gateway, wanted.Gateway) && agreesIfSet(hop.LinkIndex, wanted.LinkIndex)
	}
	return leadsThere && held.Source == wanted.Source.Masked() && held.TOS == wanted.TOS &&
		(!wanted.Metric.Valid || held.Metric.Value == wanted.Metric.Value) &&
		agreesIfSet(held.Type, wanted.Type) && agreesIfSet(held.Protocol, wanted.Protocol) && agreesIfSet(held.Scope, wanted.Scope) &&
		agreesIfSet(held.PreferredSource, wanted.PreferredSource) && agreesIfSet(held.Preference, wanted.Preference) &&
		agreesIfSet(held.MTU, wanted.MTU) && agreesIfSet(held.ID, wanted.ID) &&
		(len(wanted.Multipath) == 0 || slices.EqualFunc(held.Multipath, wanted.Multipath, func(a, b core.NextHop) bool {
			return a.Gateway == b.Gateway && agreesIfSet(a.LinkIndex, b.LinkIndex)
		}))
}

func agreesIfSet[T comparable](held, wanted T) bool { return wanted == *new(T) || held == wanted }

// table reads the routes that the remaining deletions name, once for all of them.
func (r *run) table(key tableOfFamily) (routesByDestination, error) {
	if table := r.routes[key]; table != nil {
		return table, nil
	}
	table := routesByDestination{}
	for _, change := range r.changes[r.sent-1:] {
		deletion, ok := change.(core.DeleteRoute)
		if !ok {
			break
		}
		table[deletion.Route.Destination.Masked()] = nil
	}
	filter := core.RouteFilter{Family: key.family, Table: core.Some(key.table)}
	for route, err := range r.backend.Routes(r.ctx, filter) {
		if errors.Is(err, core.ErrInterrupted) {
			break // on a busy table every dump says so
		}
		if err != nil {
			return nil, err
		}
		if rivals, named := table[route.Destination]; named && filter.Match(&route) {
			table[route.Destination] = append(rivals, route)
		}
	}
	if r.routes == nil {
		r.routes = map[tableOfFamily]routesByDestination{}
	}
	r.routes[key] = table
	return table, nil
}
