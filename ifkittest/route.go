package ifkittest

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func (ns *namespace) sortedRoutes() []*core.Route {
	all := ns.routes.all()
	slices.SortStableFunc(all, func(a, b *core.Route) int {
		return cmp.Or(
			a.Destination.Addr().BitLen()-b.Destination.Addr().BitLen(), cmp.Compare(a.Table, b.Table),
			a.Destination.Compare(b.Destination), cmp.Compare(a.Metric.Value, b.Metric.Value))
	})
	return all
}

// hopsOf returns the route's ways out, to be edited.
func hopsOf(r *core.Route) []*core.NextHop {
	if len(r.Multipath) == 0 {
		return []*core.NextHop{&r.NextHop}
	}
	hops := make([]*core.NextHop, len(r.Multipath))
	for i := range hops {
		hops[i] = &r.Multipath[i]
	}
	return hops
}

func leavesBy(r *core.Route, index int) bool { return (&core.RouteFilter{LinkIndex: index}).Match(r) }

// hasNoOtherWay reports whether the route leaves by that link, and by no other that is up.
func (ns *namespace) hasNoOtherWay(r *core.Route, index int) bool {
	return leavesBy(r, index) && !slices.ContainsFunc(r.Multipath, func(hop core.NextHop) bool {
		return hop.LinkIndex != index && hop.Flags&core.RouteDead == 0
	})
}

func (ns *namespace) flagHops(r *core.Route) {
	for _, hop := range hopsOf(r) {
		hop.Flags &^= core.RouteDead | core.RouteLinkDown
		switch link := ns.link(hop.LinkIndex); {
		case link == nil || r.Type != core.RouteUnicast:
		case !isUp(link):
			hop.Flags |= core.RouteDead | core.RouteLinkDown
		case !hasCarrier(link):
			hop.Flags |= core.RouteLinkDown
		}
	}
}

func (ns *namespace) flagRoutesOn(index int) {
	ns.editRoutes(func(r *core.Route) bool { return leavesBy(r, index) }, ns.flagHops)
}

// editRoutes changes routes as the kernel does in silence, and has watches read them again.
func (ns *namespace) editRoutes(match func(*core.Route) bool, change func(*core.Route)) {
	changed := false
	for _, old := range ns.routes.all() {
		if !match(old) {
			continue
		}
		r := copyOf(old)
		change(&r)
		if !same(old, &r) {
			ns.routes.swap(old, &r)
			changed = true
		}
	}
	if changed {
		ns.announce(core.RouteObjects, backend.Notice{Action: backend.Reread, Objects: core.RouteObjects})
	}
}

func (ns *namespace) putRoute(c *core.PutRoute) error {
	r := copyOf(&c.Route)
	if err := ns.completeRoute(&r, c.InferScope); err != nil {
		return err
	}
	competes := func(other *core.Route) bool {
		return other.Source == r.Source && other.TOS == r.TOS && other.Metric.Value == r.Metric.Value
	}
	old := ns.routes.find(&r, competes)
	if err := checkMode(c.Mode, old != nil); err != nil {
		return err
	}
	switch equal := ns.routes.find(&r, func(other *core.Route) bool { return same(other, &r) }); {
	case old == nil:
		ns.routes.add(r)
	case c.Mode == core.Update || c.Mode == core.Replace:
		ns.routes.swap(old, &r)
		ns.routes.announce(backend.Replace, &r)
	case equal != nil:
		return errExists
	case r.Destination.Addr().Is6() && hasGateways(old) && hasGateways(&r):
		return ns.joinHops(old, &r)
	case c.Mode == core.Prepend && r.Destination.Addr().Is4():
		ns.routes.addFirst(r)
	default:
		ns.routes.add(r)
	}
	return nil
}

func hasGateways(r *core.Route) bool { return r.ID == 0 && hopsOf(r)[0].Gateway.IsValid() }

// joinHops makes one route of two, as IPv6 does with those that have gateways.
func (ns *namespace) joinHops(old, added *core.Route) error {
	joined := *old
	joined.NextHop, joined.Multipath = core.NextHop{}, nil
	for _, hop := range slices.Concat(hopsOf(old), hopsOf(added)) {
		if slices.ContainsFunc(joined.Multipath, func(h core.NextHop) bool { return h.Gateway == hop.Gateway && h.LinkIndex == hop.LinkIndex }) {
			return errExists
		}
		joined.Multipath = append(joined.Multipath, *hop)
		joined.Multipath[len(joined.Multipath)-1].Weight = max(hop.Weight, 1)
	}
	ns.routes.swap(old, &joined)
	ns.routes.announce(backend.Replace, &joined)
	return nil
}

// completeRoute checks a new route, and fills in what the kernel would.
func (ns *namespace) completeRoute(r *core.Route, inferScope bool) error {
	const ipv6Metric = 1024
	r.Table, r.Type, r.Protocol = cmp.Or(r.Table, mainTable), cmp.Or(r.Type, core.RouteUnicast), cmp.Or(r.Protocol, core.ProtocolBoot)
	r.Metric.Valid = r.Metric.Value != 0
	switch {
	case r.Destination.Addr().Is6():
		r.Destination, r.Scope = r.Destination.Masked(), core.ScopeGlobal
		r.Metric, r.Preference.Valid = core.Some(cmp.Or(r.Metric.Value, ipv6Metric)), true
	case r.Destination != r.Destination.Masked():
		return errInvalid.because("Invalid prefix for given prefix length")
	case !inferScope || r.Scope != core.ScopeGlobal:
	case r.Type == core.RouteLocal:
		r.Scope = core.ScopeHost
	case r.Type == core.RouteUnicast && !r.Gateway.IsValid() && r.ID == 0 && len(r.Multipath) == 0:
		r.Scope = core.ScopeLink
	}
	if err := unname(ns, r); err != nil {
		return err
	}
	if r.PreferredSource.IsValid() && !ns.isLocal(r.PreferredSource) {
		return errInvalid.because("Invalid prefsrc address")
	}
	switch {
	case r.ID != 0 && ns.nextHop(r.ID) == nil:
		return errInvalid.because("Nexthop id does not exist")
	case r.ID != 0:
		ns.followNextHop(r)
	case r.Type == core.RouteUnicast:
		for _, hop := range hopsOf(r) {
			if err := ns.completeHop(hop, r.Table); err != nil {
				return err
			}
		}
		for i := range r.Multipath {
			r.Multipath[i].Weight = max(r.Multipath[i].Weight, 1)
		}
	}
	ns.flagHops(r)
	return nil
}

// completeHop finds the link of a gateway, which must be on a network of the host.
func (ns *namespace) completeHop(hop *core.NextHop, table uint32) error {
	if link := ns.link(hop.LinkIndex); link != nil && !isUp(link) {
		return errLinkDown
	}
	if !hop.Gateway.IsValid() || hop.Flags&core.RouteOnLink != 0 || hop.Gateway.Is6() && hop.Gateway.IsLinkLocalUnicast() {
		if hop.LinkIndex == 0 {
			return errNoDevice
		}
		return nil
	}
	isDirect := func(r *core.Route) bool {
		return r.Type == core.RouteUnicast && r.LinkIndex != 0 && !r.Gateway.IsValid() &&
			(hop.Gateway.Is6() || r.Scope == core.ScopeLink) && (hop.LinkIndex == 0 || hop.LinkIndex == r.LinkIndex)
	}
	for _, table := range []uint32{table, mainTable} {
		for bits := hop.Gateway.BitLen(); bits >= 0; bits-- {
			if r := ns.routes.find(&core.Route{Table: table, Destination: netip.PrefixFrom(hop.Gateway, bits).Masked()}, isDirect); r != nil {
				hop.LinkIndex = r.LinkIndex
				return nil
			}
		}
	}
	if hop.Gateway.Is6() {
		return errNoHost
	}
	return errUnreachable.because("Nexthop has invalid gateway")
}

func (ns *namespace) deleteRoute(like *core.Route) error {
	like.Table = cmp.Or(like.Table, mainTable)
	var first *core.Route
	for _, r := range ns.routes.group(like) {
		if routeAgrees(like, r) && (first == nil || r.Metric.Value < first.Metric.Value) {
			first = r
		}
	}
	if first == nil {
		return errNoRoute
	}
	ns.routes.remove(first)
	return nil
}

func routeAgrees(like, r *core.Route) bool {
	hopAgrees := func(like, hop core.NextHop) bool {
		return agrees(like.Gateway, hop.Gateway) && agrees(like.LinkIndex, hop.LinkIndex) && agrees(like.ID, hop.ID)
	}
	return like.Source == r.Source && like.TOS == r.TOS && like.Metric.Or(r.Metric.Value) == r.Metric.Value &&
		agrees(like.Type, r.Type) && agrees(like.Protocol, r.Protocol) && agrees(like.Scope, r.Scope) && agrees(like.PreferredSource, r.PreferredSource) &&
		hopAgrees(like.NextHop, r.NextHop) && (len(like.Multipath) == 0 || slices.EqualFunc(like.Multipath, r.Multipath, hopAgrees))
}

// agrees reports whether a field of a deletion is either not set or the row's.
func agrees[T comparable](wanted, value T) bool {
	var unset T
	return wanted == unset || wanted == value
}
