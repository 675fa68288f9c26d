package mirror

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Routes that a change to something other than their link can remove are filed
// under these, as if they were links.
const (
	usesNextHopObject = -1
	usesSourceAddress = -2
)

type routeKind struct{ system core.System }

func (routeKind) key(r *core.Route) key {
	return key{
		addr: r.Destination.Addr(), bits: uint8(r.Destination.Bits()),
		other: r.Source.Addr(), otherBits: uint8(r.Source.Bits()),
		scope: r.Table, metric: r.Metric.Value, variant: r.TOS,
	}
}

func hops(r *core.Route) []core.NextHop {
	if len(r.Multipath) > 0 {
		return r.Multipath
	}
	return []core.NextHop{r.NextHop}
}

func sameWay(a, b core.NextHop) bool { return a.Gateway == b.Gateway && a.LinkIndex == b.LinkIndex }

func hasWay(r *core.Route, hop core.NextHop) bool {
	return slices.ContainsFunc(hops(r), func(h core.NextHop) bool { return sameWay(h, hop) })
}

// byHop reports whether the kernel adds and removes the route's next hops one
// by one. Linux's IPv4 instead keeps routes apart that differ in anything.
func (k routeKind) byHop(r *core.Route) bool {
	return k.system != core.Linux || r.Destination.Addr().Is6()
}

func (k routeKind) same(a, b *core.Route) bool {
	usesObject := k.system == core.Linux && (a.ID != 0 || b.ID != 0)
	switch {
	case usesObject && a.ID != b.ID:
		return false
	case k.byHop(a):
		return usesObject || slices.ContainsFunc(hops(a), func(hop core.NextHop) bool { return hasWay(b, hop) })
	case a.Protocol != b.Protocol || a.Scope != b.Scope || a.PreferredSource != b.PreferredSource ||
		a.MTU != b.MTU || !slices.Equal(a.Settings, b.Settings):
		return false
	}
	return usesObject || a.Type == b.Type && a.Omitted == b.Omitted && slices.EqualFunc(hops(a), hops(b), func(x, y core.NextHop) bool {
		return sameWay(x, y) && x.Weight == y.Weight && x.Realms == y.Realms && (x.Flags^y.Flags)&core.RouteOnLink == 0
	})
}

func (k routeKind) soleLink(r *core.Route) int {
	if k.system == core.Linux && r.ID != 0 {
		return 0
	}
	return r.LinkIndex
}

func (k routeKind) links(r *core.Route) []int {
	links := []int{r.LinkIndex}
	for i := range r.Multipath {
		links = append(links, r.Multipath[i].LinkIndex)
	}
	if k.system == core.Linux && r.ID != 0 {
		links = append(links, usesNextHopObject)
	}
	if r.PreferredSource.IsValid() && r.Protocol != core.ProtocolKernel {
		links = append(links, usesSourceAddress)
	}
	return nonZero(links...)
}

func (routeKind) named(r *core.Route, lookup func(int) *core.Link) *core.Route {
	named := r
	for i := -1; i < len(r.Multipath); i++ {
		hop := hopAt(r, i)
		if hop.LinkIndex == 0 {
			continue
		}
		link := lookup(hop.LinkIndex)
		if link == nil {
			return nil
		}
		if link.Name == hop.LinkName {
			continue
		}
		if named == r {
			named = new(*r)
			named.Multipath = slices.Clone(r.Multipath)
		}
		hopAt(named, i).LinkName = link.Name
	}
	return named
}

// hopAt returns one of Multipath, or for -1 the route's own next hop.
func hopAt(r *core.Route, i int) *core.NextHop {
	if i < 0 {
		return &r.NextHop
	}
	return &r.Multipath[i]
}

func (routeKind) sections() int { return 2 }

func (routeKind) section(r *core.Route) int {
	return sectionOfFamily(core.FamilyOf(r.Destination.Addr()))
}

func (routeKind) dump(ctx context.Context, b backend.Backend, section, link int, _ core.LinkParts) iter.Seq2[core.Route, error] {
	return b.Routes(ctx, core.RouteFilter{Family: familyOfSection(section), LinkIndex: link})
}

// applyRoute does to the routes what the kernel did when it sent the notice.
// Where that is a guess, it doubts them.
func (s *state) applyRoute(action backend.Action, r *core.Route) {
	t, byHop := s.routes, routeKind{s.system}.byHop(r)
	e := t.find(r, 0)
	if r.Omitted != "" {
		// Routes that differ only in what the model omits look like one.
		s.doubts.add(core.RouteObjects, r.LinkIndex, unsure)
	}
	switch {
	case action == backend.Delete:
		if e != nil && byHop && r.ID == 0 {
			if rest := withoutHops(e.row, r); rest != nil {
				t.store(e, rest)
				s.doubts.add(core.RouteObjects, hops(rest)[0].LinkIndex, outdated)
				return
			}
		}
		t.remove(e)
	case action == backend.Replace:
		s.replaceRoute(e, r)
	case e == nil:
		if e = t.store(nil, r); action == backend.PutFirst {
			t.first--
			e.order = t.first
		}
	case byHop && r.ID == 0 && len(e.row.Multipath)+len(r.Multipath) > 0:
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
	rivals := t.byKey[t.key(r)]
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
	}
	if len(rivals) > 1 {
		s.doubts.add(core.RouteObjects, everyLink, unsure)
	}
	t.store(known, r)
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
			s.routes.remove(e)
		}
	}
}

// routesAfterAddressLoss follows Linux, which silently drops the routes that
// have the address as their source, and with a link's last IPv4 address all of
// its IPv4 routes.
func (s *state) routesAfterAddressLoss(a *core.Address) {
	for e := range s.routes.byLink[usesSourceAddress] {
		if e.row.PreferredSource == a.Prefix.Addr() {
			s.doubts.add(core.RouteObjects, hops(e.row)[0].LinkIndex, unsure)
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
	if a.Prefix.Addr().Is4() && len(s.routes.byLink[a.LinkIndex]) > 0 {
		s.doubts.add(core.RouteObjects, a.LinkIndex, outdated)
	}
}

func (s *state) routesAfterNextHopChange() {
	if len(s.routes.byLink[usesNextHopObject]) > 0 {
		s.doubts.add(core.RouteObjects, everyLink, unsure)
	}
}
