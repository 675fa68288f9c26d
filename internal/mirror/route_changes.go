package mirror

import (
	"cmp"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// applyRoute does to the routes what the kernel did when it sent the notice.
// Where that is a guess, it doubts them.
func (s *state) applyRoute(action backend.Action, r *core.Route) {
	t, k := s.routes, routeKind{s.system}
	byHop := k.byHop(r) && !k.usesObject(r)
	e := t.find(r, 0)
	if r.Omitted != "" {
		// Routes that differ only in what the model omits look like one.
		s.doubts.add(core.RouteObjects, r.LinkIndex, unsure)
	}
	switch {
	case action == backend.Delete:
		if e != nil && byHop {
			if rest := withoutHops(e.row, r); rest != nil {
				t.store(e, rest)
				s.doubts.add(core.RouteObjects, hops(rest)[0].LinkIndex, outdated)
				return
			}
		}
		s.removeRoute(e)
	case action == backend.Replace:
		s.replaceRoute(e, r)
	case e == nil:
		if e = t.store(nil, r); action == backend.PutFirst {
			t.first--
			e.order = t.first
		}
	case byHop && (len(e.row.Multipath)+len(r.Multipath) > 0 || !hasWay(e.row, r.NextHop)):
		t.store(e, withHops(e.row, r))
		s.doubts.add(core.RouteObjects, hops(r)[0].LinkIndex, outdated)
	default:
		t.store(e, r)
	}
}

// replaceRoute replaces the first route to r's destination. known is r's entry,
// if it has one already.
func (s *state) replaceRoute(known *entry[core.Route], r *core.Route) {
	t := s.routes
	rivals := t.byKey[t.Key(r)]
	guessed := len(rivals) > 1
	if known == nil && len(rivals) > 0 {
		// IPv6 prefers a route that, like the new one, has a gateway or has none.
		unlike := func(e *entry[core.Route]) int {
			if r.Destination.Addr().Is6() && hops(e.row)[0].Gateway.IsValid() != hops(r)[0].Gateway.IsValid() {
				return 1
			}
			return 0
		}
		known = slices.MinFunc(rivals, func(a, b *entry[core.Route]) int {
			return cmp.Or(unlike(a)-unlike(b), cmp.Compare(a.order, b.order))
		})
		// A better match may exist: a dump hides a route between two next hops of another.
		guessed = guessed || unlike(known) != 0
	}
	if guessed {
		for _, rival := range rivals {
			s.doubtRoute(rival.row)
		}
		s.doubtRoute(r)
	}
	if s.origin != nil {
		k := t.Key(r)
		if s.replaced[k] = append(s.replaced[k], r); known != nil {
			s.replaced[k] = append(s.replaced[k], known.row)
		}
	}
	t.store(known, r)
}

func (s *state) doubtRoute(r *core.Route) {
	s.doubts.add(core.RouteObjects, hops(r)[0].LinkIndex, unsure)
}

// removeRoute does nothing if e is nil. A scan's dump may be newer than a
// notice, so that a replacement takes the place of an innocent route. That
// shows when the replacement is removed in turn.
func (s *state) removeRoute(e *entry[core.Route]) {
	if e != nil {
		for _, r := range s.replaced[s.routes.Key(e.row)] {
			s.doubtRoute(r)
		}
		s.routes.remove(e)
	}
}

// withHops adds the next hops of added to r, after its own.
func withHops(r, added *core.Route) *core.Route {
	merged := *r
	if len(r.Multipath) == 0 {
		merged.NextHop = added.NextHop
	}
	merged.Multipath = slices.Clone(hops(r))
	for _, hop := range hops(added) {
		if at := slices.IndexFunc(merged.Multipath, func(h core.NextHop) bool { return sameWay(h, hop) }); at < 0 {
			merged.Multipath = append(merged.Multipath, hop)
		} else if len(added.Multipath) > 0 {
			merged.Multipath[at] = hop
		}
	}
	return &merged
}

// withoutHops returns r less the next hops of removed, or nil if none is left.
func withoutHops(r, removed *core.Route) *core.Route {
	rest := *r
	rest.Multipath = slices.DeleteFunc(slices.Clone(r.Multipath), func(hop core.NextHop) bool { return hasWay(removed, hop) })
	switch len(rest.Multipath) {
	case 0:
		return nil
	case 1:
		rest.NextHop, rest.Multipath = rest.Multipath[0], nil
		rest.Weight, rest.MTU = 0, r.MTU
	}
	return &rest
}

// routesAfterLinkChange follows Linux, which drops a link's IPv4 routes when
// it goes down and flags routes by its carrier, and announces neither.
func (s *state) routesAfterLinkChange(link *core.Link) {
	if link.Flags&core.LinkLowerUp == 0 {
		s.routesAfterNextHopChange()
	}
	for _, e := range s.routes.on(link.Index) {
		r := e.row
		switch {
		case link.Flags&core.LinkUp != 0 || r.Destination.Addr().Is6():
			s.doubts.add(core.RouteObjects, link.Index, outdated)
		case len(r.Multipath) > 0:
			s.doubts.add(core.RouteObjects, link.Index, unsure)
		case r.Scope != core.ScopeHost:
			s.removeRoute(e)
		}
	}
}

// routesAfterAddressLoss follows Linux, which silently drops the routes that
// have the address as their source, and with a link's last IPv4 address all of
// its IPv4 routes.
func (s *state) routesAfterAddressLoss(a *core.Address) {
	for e := range s.routes.byLink[usesSourceAddress] {
		if e.row.PreferredSource == a.Prefix.Addr() {
			s.doubtRoute(e.row)
		}
	}
	if a.Prefix.Addr().Is6() {
		return
	}
	for e := range s.routes.byLink[a.LinkIndex] {
		if e.row.Destination.Addr().Is4() && e.row.Protocol != core.ProtocolKernel {
			s.doubts.add(core.RouteObjects, a.LinkIndex, unsure)
			return
		}
	}
}

// routesAfterAddressGain follows Linux, which silently revives dead next hops.
func (s *state) routesAfterAddressGain(a *core.Address) {
	for e := range s.routes.byLink[a.LinkIndex] {
		if slices.ContainsFunc(e.row.Multipath, func(hop core.NextHop) bool { return hop.Flags&core.RouteDead != 0 }) {
			s.doubts.add(core.RouteObjects, a.LinkIndex, outdated)
			return
		}
	}
}

func (s *state) routesAfterNextHopChange() {
	if len(s.routes.byLink[usesNextHopObject]) > 0 {
		s.doubts.add(core.RouteObjects, everyLink, unsure)
	}
}
