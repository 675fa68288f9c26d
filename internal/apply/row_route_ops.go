package apply

import (
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// Plan keeps the order of the routes with one key, of which the kernel uses the first.
func (t routes) AddOps(s *slot[core.Route]) {
	isAlone := len(s.rows) == 1 && len(s.pairs) == 1
	// IPv4 replaces the first route with the key, and can add one before it.
	staysInPlace := func(p *pair[core.Route]) bool {
		isFirst := p == &s.pairs[0] && p.row.Destination.Addr().Is4()
		return isAlone && p.partner == 0 || isFirst && (p.partner == 0 || p.partner < 0 && len(s.pairs) > 1 && s.pairs[1].partner >= 0)
	}
	clearsFirst := s.reorder(staysInPlace, func(deleted, earlier *core.Route) bool {
		return deleted.Protocol == earlier.Protocol && deleted.Type == earlier.Type && t.Succeeds(deleted, earlier, true)
	})
	// A kernel that numbers hops has one route for each key.
	takesOver := t.goal.kernel.NumbersHops && len(s.pairs) > 0 && s.pairs[0].partner < 0
	if takesOver && s.isTaken(&s.pairs[0]) {
		return
	}
	clearsFirst = clearsFirst || takesOver
	stages := stagesOfRoutes(s.pairs)
	steps, replaced := make([]*Step, len(s.pairs)), make([]*Step, len(s.rows))
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target == nil {
			continue
		}
		steps[i] = s.stepOf(p)
		if p.partner >= 0 {
			if p.target.Gateway.IsValid() && p.target.LinkIndex == 0 { // the kernel chooses, so the link is not shown as lost
				steps[i].Route.Old.LinkIndex, steps[i].Route.Old.LinkName = 0, ""
			}
			steps[i].Loses = loss(s.rows[p.partner].row.Omitted)
			if clearsFirst || !staysInPlace(p) {
				steps[i].Anew, replaced[p.partner] = true, steps[i]
			}
		}
	}
	for j := range s.rows {
		h, when := &s.rows[j], stageOldRoutes
		if replaced[j] != nil || clearsFirst {
			when = stages[0]
		}
		if replaced[j] != nil || h.isSurplus {
			o := s.remove(when, replaced[j], h, func(r core.Route) core.Change { return core.DeleteRoute{Route: t.written(&r)} })
			s.add(o.losing(h.row.Omitted))
		}
	}
	for i := range s.pairs {
		p, mode := &s.pairs[i], core.Append
		if p.target == nil {
			continue
		}
		meetsNetwork := len(s.rows) == 0 && s.willConnect(p.target)
		switch {
		case meetsNetwork:
		case (len(s.rows) == 0 || takesOver) && i == 0:
			mode = core.Create
		case steps[i].Anew || !staysInPlace(p):
		case p.partner < 0:
			mode = core.Prepend
		default:
			mode = core.Replace
		}
		isAnothers := func(h held[core.Route]) bool { return h.owner != operator && !h.isPaired && !h.isSurplus }
		if p.partner < 0 && !p.optional && (meetsNetwork || slices.ContainsFunc(s.rows, isAnothers)) {
			s.spared = append(s.spared, t.Describe(p.target)+" has the destination and metric of one that a daemon or the kernel keeps")
		}
		o := s.put(stages[i], steps[i], p, func(r core.Route) core.Change { return core.PutRoute{Mode: mode, Route: t.written(&r)} })
		o.awaits = s.isUnverified(p.target)
		s.add(o)
	}
}

// stagesOfRoutes puts a direct route, by which a gateway may be reached, as early
// as the order of its rivals allows.
func stagesOfRoutes(rivals []pair[core.Route]) []stage {
	isDirect := func(p pair[core.Route]) bool {
		return !p.row.Gateway.IsValid() && p.row.ID == 0 && len(p.row.Multipath) == 0
	}
	stages, at := make([]stage, len(rivals)), stageDirectRoutes
	for i, p := range rivals {
		switch {
		case at != stageDirectRoutes || isDirect(p):
		case slices.ContainsFunc(rivals[i:], isDirect):
			at = stageMixedRoutes
		default:
			at = stageRoutes
		}
		stages[i] = at
	}
	return stages
}

// written is the essence of a route, with what else a kernel finds it by.
func (t routes) written(r *core.Route) core.Route {
	e := t.settable(r)
	e.Protocol, e.Metric = r.Protocol, r.Metric
	if zone, isZoned := r.Settings.Lookup(setting.RouteZone.Name); isZoned {
		e.Settings = append(e.Settings, zone)
		e.LinkIndex = int(zone.Number)
	}
	return e
}

// A network is what the kernel's route for an address has in common with a rival.
type network struct {
	prefix netip.Prefix
	metric uint32
}

// willConnect reports whether a wanted address brings a route of the kernel's
// with this one's destination and metric, which would then be there first.
func (c *comparison) willConnect(r *core.Route) bool {
	const ipv6NetworkMetric = 256 // IP6_RT_PRIO_ADDRCONF
	if c.kernel.NumbersHops || r.Table != c.host.MainTable() {
		return false
	}
	if c.networks == nil {
		c.networks = map[network]bool{}
		for _, w := range c.addressTable.wishes {
			metric := w.row.Metric
			if metric == 0 && w.row.Prefix.Addr().Is6() {
				metric = ipv6NetworkMetric
			}
			if w.row.Flags&core.AddressNoPrefixRoute == 0 && !networkOf(&w.row).IsSingleIP() {
				c.networks[network{networkOf(&w.row), metric}] = true
			}
		}
	}
	return c.networks[network{r.Destination, r.Metric.Value}]
}

// isUnverified reports whether a route's source is an IPv6 address that has yet
// to pass duplicate detection. Until then the kernel refuses the route.
func (c *comparison) isUnverified(r *core.Route) bool {
	if !r.PreferredSource.Is6() {
		return false
	}
	if c.verified == nil {
		c.verified = map[netip.Addr]bool{}
		for i := range c.view.Addresses {
			if a := &c.view.Addresses[i]; a.Flags&core.AddressTentative == 0 {
				c.verified[a.Prefix.Addr()] = true
			}
		}
	}
	return !c.verified[r.PreferredSource]
}
