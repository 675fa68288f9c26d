package health

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
)

// tryNetworks asks the way to each network of a working link. Those without a
// route come by link, and those whose route is not reached in one list.
func (e *examination) tryNetworks(ctx context.Context, family core.Family) (lost map[int][]symptom, blocked []symptom, reached int) {
	rules := e.Paths.Rules(ctx, family)
	// With the usual rules, a route in the main table needs no question.
	usualRules := len(rules) == 0 || len(rules) > 1 && rules[0].Table == paths.LocalTable && rules[1].Table == e.networks.mainTable && isPlain(&rules[0]) && isPlain(&rules[1])
	suspects := map[*core.Address]symptom{}
	tried := map[prefixOnLink]bool{}
	for _, a := range e.Addresses {
		link, prefix := e.links[a.LinkIndex], networkOf(a)
		known, key := e.networks.byPrefix[prefix], prefixOnLink{prefix, a.LinkIndex}
		if link == nil || known == nil || tried[key] || core.FamilyOf(prefix.Addr()) != family || !shouldReach(a, link) {
			continue
		}
		tried[key] = true
		if usualRules && !known.rejected && slices.Contains(known.tables, e.networks.mainTable) {
			reached++
		} else if s, found := e.tryNetwork(ctx, a, known); found {
			suspects[a] = s
		} else {
			reached++
		}
	}
	lost = map[int][]symptom{}
	for _, a := range e.stillThere(ctx, suspects) {
		if len(e.networks.byPrefix[networkOf(a)].tables) == 0 {
			lost[a.LinkIndex] = append(lost[a.LinkIndex], suspects[a])
		} else {
			blocked = append(blocked, suspects[a])
		}
	}
	return lost, blocked, reached
}

func shouldReach(a *core.Address, link *core.Link) bool {
	return !IsDown(link) && link.Flags&core.LinkLoopback == 0 && a.Scope < core.ScopeHost &&
		(a.Peer.IsValid() || !a.Prefix.IsSingleIP()) && a.Flags&(core.AddressTentative|core.AddressDADFailed|core.AddressDetached) == 0
}

func (e *examination) tryNetwork(ctx context.Context, a *core.Address, known *network) (s symptom, found bool) {
	link, prefix, addr := e.links[a.LinkIndex], networkOf(a), a.Prefix.Addr()
	// Without a route of its own, an address that a router advertised is reached through the router.
	isOffLink := a.Flags&core.AddressNoPrefixRoute != 0 || addr.Is6() && (a.ValidFor.Valid || a.Flags&core.AddressAutoconf != 0)
	if len(known.tables) == 0 && (isOffLink || !e.PolicyRouting && a.Peer.IsValid()) {
		return s, false
	}
	other := e.networks.otherHostIn(prefix)
	queries := []core.RouteQuery{{OutLink: paths.VRFOf(link)}, {OutLink: paths.VRFOf(link), Source: addr}}
	// A table apart is only for the traffic that its rules name.
	hasTraffic := func(table uint32) bool {
		all, complete := e.trafficFor(ctx, table, prefix, netip.Prefix{})
		return !complete || len(all) > 0
	}
	if !slices.Contains(known.tables, e.networks.mainTable) && slices.ContainsFunc(known.tables, hasTraffic) {
		return s, false
	}
	var refusal string
	var detour *core.Route
	for _, query := range queries {
		query.Destination, query.Entry = other, true
		answer := e.Paths.Ask(ctx, query)
		switch r := answer.Route; {
		case answer.Doubt != nil:
			return s, false
		case r == nil && e.reachesPart(ctx, query, prefix):
			return s, false
		case r == nil:
			refusal = answer.Refusal
		case len(known.tables) > 0, r.Type != core.RouteUnicast, e.isMeant(ctx, r, a):
			return s, false
		default:
			detour = r
		}
	}
	subject := fmt.Sprintf("%s on %s", prefix, a.LinkName)
	remedy := "add the route again, or remove the address and add it again; then find the program that deleted it"
	switch {
	case len(known.tables) > 0:
		return blockedAt(Warning, addr, a.LinkName, "the route to "+subject, refusal), true
	case detour != nil:
		return symptom{problemAt(checkNoRoute, Warning, addr, a.LinkName,
			fmt.Sprintf("the network of %s has no route on %s, so its traffic leaves %s", a.Prefix, a.LinkName, wording.Way(detour)), remedy), subject}, true
	}
	return symptom{problemAt(checkNoRoute, Critical, addr, a.LinkName,
		fmt.Sprintf("the network of %s on %s has no route, so none of its hosts can be reached", a.Prefix, a.LinkName), remedy), subject}, true
}

// reachesPart tells a reject route for some of a network's hosts from one for all.
func (e *examination) reachesPart(ctx context.Context, query core.RouteQuery, network netip.Prefix) bool {
	reached, doubt := e.Paths.Explore(ctx, query, network, func(_ netip.Addr, answer paths.Answer) bool {
		return answer.Route != nil && answer.Route.Type == core.RouteUnicast && answer.Route.Destination.Bits() <= network.Bits()
	})
	return reached || doubt != nil
}

// isMeant reports whether the route that stands in for a network's own looks
// like someone's design, as clouds and container networks make them.
func (e *examination) isMeant(ctx context.Context, r *core.Route, a *core.Address) bool {
	if e.networks.routedApart[familyOnLink{core.FamilyOf(a.Prefix.Addr()), a.LinkIndex}] && paths.VRFOf(e.links[a.LinkIndex]) == 0 {
		return true
	}
	for way := range r.Hops() {
		if way.LinkIndex != a.LinkIndex {
			continue
		}
		if !networkOf(a).Contains(way.Gateway) || way.Flags&core.RouteOnLink != 0 {
			return true
		}
		toGateway := e.Paths.Ask(ctx, core.RouteQuery{Destination: way.Gateway, OutLink: paths.VRFOf(e.links[a.LinkIndex]), Entry: true}).Route
		return toGateway != nil && !toGateway.Gateway.IsValid()
	}
	return false
}

// stillThere reads the host again. A link that went away after its addresses
// were read took its routes along, and that is no fault.
func (e *examination) stillThere(ctx context.Context, suspects map[*core.Address]symptom) []*core.Address {
	if len(suspects) == 0 {
		return nil
	}
	present := map[prefixOnLink]bool{}
	for link := range e.Paths.Host.JoinedLinks(ctx, core.LinkFilter{Up: true}, core.AddressFilter{}) {
		for a := range link.Addresses() {
			present[prefixOnLink{a.Prefix, a.LinkIndex}] = true
		}
	}
	var still []*core.Address
	for a := range suspects {
		if present[prefixOnLink{a.Prefix, a.LinkIndex}] {
			still = append(still, a)
		}
	}
	return still
}
