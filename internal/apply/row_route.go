package apply

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

const settableRouteFlags = core.RouteOnLink | core.RoutePervasive | core.RouteFixedMTU | core.RouteSticky |
	core.RouteDaemon1 | core.RouteDaemon2 | core.RouteDaemon3

var routeSettings = settingGroup{Group: setting.Group{Place: setting.OfRoute}}

type routes struct {
	plain[core.Route]
	goal *goal
}

// refuses reports whether a route leads nowhere. A kernel may list it on the loopback link.
func refuses(r *core.Route) bool { return r.Type >= core.RouteBlackhole && r.Type <= core.RouteThrow }

func (routes) Links(r *core.Route, visit func(string, *int, *string)) {
	if refuses(r) {
		return
	}
	visit("link", &r.LinkIndex, &r.LinkName)
	for i := range r.Multipath {
		visit("link", &r.Multipath[i].LinkIndex, &r.Multipath[i].LinkName)
	}
}

func (t routes) usesObject(r *core.Route) bool { return r.ID != 0 && !t.goal.kernel.NumbersHops }

func (t routes) Complete(r *resolver, w *wish[core.Route]) *fieldError {
	route := &w.row
	switch {
	case !route.Destination.IsValid():
		return mistake("destination", `a route needs one; a default route's is "0.0.0.0/0" or "::/0"`)
	case route.Destination != route.Destination.Masked():
		return mistake("destination", "%v has host bits set; its network is %v", route.Destination, route.Destination.Masked())
	case t.usesObject(route) && r.before.Contents.Has(core.NextHopObjects) && !r.hasObject(route.ID):
		return mistake("nexthop_id", "there is no next-hop object %d", route.ID)
	}
	if refuses(route) { // the file's index of the loopback link need not be the host's
		route.LinkIndex = r.before.indexes[r.ids.byName[route.LinkName]]
	}
	family := core.FamilyOf(route.Destination.Addr())
	for hop := range route.Hops() {
		if err := checkAddr("gateway", hop.Gateway, core.AnyFamily); err != nil {
			return err
		}
		if hop.LinkIndex != 0 && route.Type <= core.RouteUnicast && !t.usesObject(route) && r.kernel.DownDropsRoutes && r.staysDown(hop.LinkIndex) && hop.Flags&core.RouteDead == 0 {
			return mistake("link", `%q is down: give it "flags": ["up"]`, hop.LinkName)
		}
	}
	zone, isZoned := route.Settings.Lookup(setting.RouteZone.Name)
	var err *fieldError
	route.Settings, err = r.resolveSettings(route.Settings, routeSettings)
	if err != nil {
		return err.inside(".settings")
	}
	if isZoned { // which is a part of the route's key
		id, _ := r.linkID(int(zone.Number), "")
		route.Settings = append(route.Settings, core.Setting{Name: zone.Name, Number: uint64(id)})
	}
	if !w.given.isAll() {
		if err := t.completeWritten(r, w); err != nil {
			return err
		}
	}
	return cmp.Or(checkAddr("source", route.Source.Addr(), family), checkAddr("preferred_source", route.PreferredSource, family))
}

// completeWritten gives a route that a person wrote the defaults of "ip route add".
func (t routes) completeWritten(r *resolver, w *wish[core.Route]) *fieldError {
	route := &w.row
	if !w.given.has("table") || route.Table == 0 && r.behavior.PolicyRouting {
		route.Table = r.host.MainTable()
	}
	if route.Metric.Value == 0 {
		route.Metric = core.Optional[uint32]{}
		if route.Destination.Addr().Is6() {
			route.Metric = differing(core.Some(r.kernel.IPv6Metric), 0)
		}
	}
	if route.MTU != 0 && r.kernel.NumbersHops && route.ID == 0 {
		route.Flags, w.given = route.Flags|core.RouteFixedMTU, w.given.with("flags")
	}
	route.Type, route.Protocol = cmp.Or(route.Type, core.RouteUnicast), cmp.Or(route.Protocol, core.ProtocolStatic)
	if !w.given.has("scope") {
		route.Scope = t.scopeOf(route)
	}
	leadsOut := route.Gateway.IsValid() || route.LinkIndex != 0
	switch {
	case len(route.Multipath) > 0 && leadsOut:
		return mistake("multipath", "the route has a gateway or a link of its own too")
	case !leadsOut && len(route.Multipath) == 0 && route.ID == 0 && !refuses(route) && !r.hasRoute(route):
		return mistake("gateway", "a new route needs a gateway, a link, multipath or a nexthop_id")
	}
	return t.claimDestination(r, route)
}

// claimDestination refuses the second of two rows that the kernel would join
// into one route, as the host could then never match the file.
func (t routes) claimDestination(r *resolver, route *core.Route) *fieldError {
	hasGateways := route.Gateway.IsValid() || len(route.Multipath) > 0
	isJoined := route.Destination.Addr().Is6() || r.kernel.NumbersHops
	if !isJoined || !hasGateways || refuses(route) || t.usesObject(route) || t.OwnerOf(route, nil) >= kernel {
		return nil
	}
	key := kind.Routes.Key(route)
	if r.joinedRoutes[key] {
		return mistake("destination", `an earlier row leads to %v too, and the kernel would join them: give one row all the gateways, in "multipath"`, route.Destination)
	}
	if r.joinedRoutes == nil {
		r.joinedRoutes = map[row.Key]bool{}
	}
	r.joinedRoutes[key] = true
	return nil
}

func (r *resolver) hasRoute(like *core.Route) bool {
	if r.routeKeys == nil {
		r.routeKeys = map[row.Key]bool{}
		for i := range r.before.Routes {
			r.routeKeys[kind.Routes.Key(&r.before.Routes[i])] = true
		}
	}
	return r.routeKeys[kind.Routes.Key(like)]
}

func (t routes) scopeOf(r *core.Route) core.Scope {
	switch {
	case r.Destination.Addr().Is6() || t.goal.kernel.NumbersHops:
	case r.Type == core.RouteLocal:
		return core.ScopeHost
	case !refuses(r) && !r.Gateway.IsValid() && len(r.Multipath) == 0 && r.ID == 0:
		return core.ScopeLink
	}
	return core.ScopeGlobal
}

func (routes) OwnerOf(r *core.Route, _ func(int) *core.Link) owner {
	if !r.Destination.IsValid() || r.Flags&(core.RouteCloned|core.RoutePinned) != 0 {
		return kernel
	}
	return ownerOf(r.Protocol, r.Expires.Valid)
}

func (routes) Slot(r *core.Route) row.Key   { return kind.Routes.Key(r) }
func (routes) Family(r *core.Route) row.Key { return kind.Routes.Key(r) }

func (t routes) Succeeds(want, have *core.Route, closely bool) bool {
	return !closely || t.goal.kernel.NumbersHops && isLeftOf(want, have) || want.Gateway == have.Gateway && want.LinkIndex == have.LinkIndex && refuses(want) == refuses(have) &&
		slices.EqualFunc(want.Multipath, have.Multipath, func(a, b core.NextHop) bool { return a.Gateway == b.Gateway })
}

// isLeftOf reports whether have is want without some of its next hops, which
// FreeBSD drops one by one with their addresses.
func isLeftOf(want, have *core.Route) bool {
	for hop := range have.Hops() {
		if !slices.ContainsFunc(want.Multipath, func(wanted core.NextHop) bool {
			return wanted.Gateway == hop.Gateway && wanted.LinkIndex == hop.LinkIndex
		}) {
			return false
		}
	}
	return true
}

// Merge lets one sort of way out take the place of another, and leaves the link
// of a gateway to the kernel unless the wish names it.
func (t routes) Merge(have *core.Route, w *wish[core.Route]) core.Route {
	merged, want := overlay(have, w), &w.row
	if !w.given.isAll() {
		leadsOut := want.Gateway.IsValid() || want.LinkIndex != 0 || len(want.Multipath) > 0 || want.ID != 0
		if refuses(want) || len(want.Multipath) > 0 || want.ID != 0 || leadsOut && (refuses(have) || len(have.Multipath) > 0 || t.usesObject(have)) {
			merged.NextHop, merged.Multipath, merged.Type = want.NextHop, want.Multipath, want.Type
			merged.MTU = overlay(have, w).MTU
		}
		if want.LinkIndex != 0 || want.Gateway.IsValid() {
			merged.LinkIndex, merged.LinkName = want.LinkIndex, want.LinkName
		}
		if !w.given.has("scope") && !t.leadAlike(&merged, have) {
			merged.Scope = t.scopeOf(&merged)
		}
	}
	chooseLink := func(hop *core.NextHop) {
		for old := range have.Hops() {
			if hop.LinkIndex == 0 && hop.Gateway.IsValid() && hop.Gateway == old.Gateway {
				hop.LinkIndex, hop.LinkName = old.LinkIndex, old.LinkName
			}
		}
	}
	chooseLink(&merged.NextHop)
	merged.Multipath = slices.Clone(merged.Multipath)
	for i := range merged.Multipath {
		chooseLink(&merged.Multipath[i])
	}
	return merged
}

// leadAlike reports whether two routes have the same sort of way out. One behind
// an object is listed with the object's hops, which a wish lacks.
func (t routes) leadAlike(a, b *core.Route) bool {
	if t.usesObject(a) || t.usesObject(b) {
		return t.usesObject(a) == t.usesObject(b)
	}
	return a.Type == b.Type && a.Gateway.IsValid() == b.Gateway.IsValid() && len(a.Multipath) == len(b.Multipath)
}

func (t routes) Essence(r *core.Route) core.Route {
	e := t.settable(r)
	if t.goal.kernel.NumbersHops {
		slices.SortStableFunc(e.Multipath, func(a, b core.NextHop) int {
			return cmp.Or(a.Gateway.Compare(b.Gateway), cmp.Compare(a.LinkIndex, b.LinkIndex), cmp.Compare(a.MTU, b.MTU), cmp.Compare(a.Flags, b.Flags))
		})
	}
	return e
}

// settable is the essence with its hops in their own order, by which a deletion finds the route.
func (t routes) settable(r *core.Route) core.Route {
	e, numbersHops := *r, t.goal.kernel.NumbersHops
	e.ImpliedHops, e.Settings = false, comparableSettings(e.Settings, routeSettings)
	e.Metric, e.Preference = differing(e.Metric, 0), differing(e.Preference, core.PreferenceMedium)
	reduce := func(hop *core.NextHop) {
		hop.Flags &= settableRouteFlags
		if numbersHops {
			hop.ID = 0
			if (hop.Flags|r.Flags)&core.RouteFixedMTU == 0 {
				hop.MTU = 0
			}
		}
	}
	switch {
	case t.usesObject(r):
		e.NextHop, e.Multipath = core.NextHop{ID: r.ID, MTU: r.MTU}, nil
		if e.Type == core.RouteBlackhole { // as is the object
			e.Type = core.RouteUnicast
		}
	case refuses(r):
		e.NextHop, e.Multipath = core.NextHop{MTU: r.MTU, Flags: r.Flags, Realms: r.Realms}, nil
	}
	reduce(&e.NextHop)
	e.Multipath = slices.Clone(e.Multipath)
	for i := range e.Multipath {
		reduce(&e.Multipath[i])
		e.Multipath[i].Weight = max(e.Multipath[i].Weight, 1)
	}
	if numbersHops {
		e.Scope, e.Protocol = 0, min(e.Protocol, core.ProtocolBoot) // the kernel marks every route that is added as static
	}
	if e.Weight == 1 {
		e.Weight = 0
	}
	return e
}

func (routes) Describe(r *core.Route) string {
	text := fmt.Sprintf("route %v in table %d", r.Destination, r.Table)
	if r.Gateway.IsValid() && !refuses(r) {
		text += " via " + r.Gateway.String()
	}
	if r.LinkName != "" && !refuses(r) {
		text += fmt.Sprintf(" on %q", r.LinkName)
	}
	return text
}
