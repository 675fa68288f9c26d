package snapshot

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// ipv6 is Linux's lookup of an IPv6 packet.
func (l *lookup) ipv6() (core.Route, error) {
	if l.InLink != 0 {
		l.OutLink = 0
	}
	// Until a rule is added, Linux goes by the initial IPv6 rules even if they were deleted.
	if rules := l.rules[core.IPv6]; len(rules) < 2 && !l.Table.Valid && !slices.ContainsFunc(rules, isCustom) {
		l.unknown = "an initial IPv6 rule is gone, which counts only if another was ever added"
	}
	l.enterVRF()
	search := ipv6Search{lookup: l, link: cmp.Or(l.InLink, l.OutLink)}
	if l.vrf != nil && search.link == l.vrf.Index {
		search.link = 0
	}
	scoped := l.Destination.IsLinkLocalUnicast() || l.Destination.IsMulticast() || l.Destination.IsLoopback()
	search.strict = search.link != 0 && (scoped || l.InLink == 0 && !l.Source.IsValid())
	isRouter := slices.Contains(l.snapshot.Stacks, core.Stack{Family: core.IPv6, Forwarding: true})
	return l.followRules(func(tables ...uint32) (core.Route, bool) {
		search.avoidFailed = !isRouter
		route, found := search.walk(tables)
		if !found && search.avoidFailed {
			search.avoidFailed = false
			route, found = search.walk(tables)
		}
		return route, found && route.Type != core.RouteThrow
	})
}

func isCustom(rule core.Rule) bool { return rule.Protocol != core.ProtocolKernel }

// ipv6Search is the search of one table.
type ipv6Search struct {
	*lookup
	// link is preferred, or with strict required.
	link   int
	strict bool
	// avoidFailed passes over a gateway that is known not to answer, as a host
	// does that is no router.
	avoidFailed bool
}

// walk goes from the longest destination to the shortest, and within each from
// the longest source prefix to none.
func (s *ipv6Search) walk(tables []uint32) (core.Route, bool) {
	source, required := cmp.Or(s.Source, netip.IPv6Unspecified()), 0
	if s.strict {
		required = s.link
	}
	descending := true
	for routes := range s.matches(required, tables...) {
		hasSources := slices.ContainsFunc(routes, func(r core.Route) bool { return r.Source.Bits() > 0 })
		isDefault := routes[0].Destination.Bits() == 0
		routes = slices.DeleteFunc(routes, func(r core.Route) bool { return r.Source.Bits() > 0 && !r.Source.Contains(source) })
		sourceBits := func(r core.Route) int { return max(r.Source.Bits(), 0) }
		slices.SortStableFunc(routes, func(a, b core.Route) int {
			return cmp.Or(cmp.Compare(sourceBits(b), sourceBits(a)), cmp.Compare(a.Metric.Value, b.Metric.Value))
		})
		// On its way down the kernel passes over a destination whose source prefixes
		// all miss, although it may have a route for any source too.
		if descending && hasSources && !isDefault && (len(routes) == 0 || sourceBits(routes[0]) == 0) {
			continue
		}
		descending = false
		for len(routes) > 0 {
			alike := leadingRun(routes, sourceBits)
			if route, found := s.choose(alike); found {
				return route, true
			}
			routes = routes[len(alike):]
		}
	}
	return core.Route{}, false
}

// leadingRun returns the first routes, as long as they have the same value.
func leadingRun[V comparable](routes []core.Route, value func(core.Route) V) []core.Route {
	first := value(routes[0])
	if end := slices.IndexFunc(routes, func(r core.Route) bool { return value(r) != first }); end >= 0 {
		return routes[:end]
	}
	return routes
}

// choose takes the best route of the lowest metric, or else the best of all the others.
func (s *ipv6Search) choose(routes []core.Route) (core.Route, bool) {
	lowest := leadingRun(routes, func(r core.Route) uint32 { return r.Metric.Value })
	for _, rivals := range [...][]core.Route{lowest, routes[len(lowest):]} {
		best, bestScore := -1, 0
		for i := range rivals {
			if score := s.score(&rivals[i]); score > bestScore {
				best, bestScore = i, score
			}
		}
		if best >= 0 {
			s.checkPlace(rivals[best], rivals[best+1:])
			return rivals[best], true
		}
	}
	return core.Route{}, false
}

// checkPlace is for a route that won by a next hop other than its first. The
// kernel keeps each hop in a place of its own, which a listing does not show, so
// an equal route that is listed later may stand before that hop.
func (s *ipv6Search) checkPlace(winner core.Route, later []core.Route) {
	if len(winner.Multipath) == 0 {
		return
	}
	best := s.score(&winner)
	winner.Multipath = winner.Multipath[:1]
	if s.score(&winner) < best && slices.ContainsFunc(later, func(r core.Route) bool { return r.Metric == winner.Metric && s.score(&r) == best }) {
		s.unknown = "it lacks the order of the next hops to " + winner.Destination.String()
	}
}

// score is 0 for a route that cannot be used. The router's preference counts
// for more than the link.
func (s *ipv6Search) score(r *core.Route) (best int) {
	if left, expires := r.Expires.Get(); expires && left <= 0 {
		return 0
	}
	preference := 2
	switch r.Preference.Value {
	case core.PreferenceLow:
		preference = 1
	case core.PreferenceHigh:
		preference = 3
	}
	for hop := range r.Hops() {
		onLink := s.link == 0 || hop.LinkIndex == s.link
		state, _ := s.gatewayState(hop)
		switch {
		case !s.usable(&hop), s.strict && !onLink, s.avoidFailed && state == core.NeighborFailed:
		case onLink:
			return 2*preference + 1
		default:
			best = 2 * preference
		}
	}
	return best
}
