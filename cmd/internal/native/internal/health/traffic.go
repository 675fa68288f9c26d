package health

import (
	"context"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// packets is a sort of traffic, to the destinations within a prefix.
type packets struct {
	core.RouteQuery
	within netip.Prefix
}

// traffic holds the sorts of traffic that the rules and the VRFs send to each
// table. A route is in use if any of them takes it.
type traffic struct {
	byTable map[familyTable][]packets
	// marks is what an inverted rule lets past, such as a VPN's own packets.
	marks []uint32
}

type familyTable struct {
	family core.Family
	table  uint32
}

// trafficFor lists the packets that might take a route. The list is not complete
// if the rules are unknown.
func (e *examination) trafficFor(ctx context.Context, table uint32, destination, source netip.Prefix) (all []packets, complete bool) {
	family := core.FamilyOf(destination.Addr())
	hasRules := len(e.Paths.Rules(ctx, family)) > 0
	candidates := []packets{{}}
	switch {
	case !e.PolicyRouting:
		candidates[0].Table = core.Some(table)
	case hasRules:
		if e.traffic.byTable == nil {
			e.readTraffic(ctx)
		}
		candidates = e.traffic.byTable[familyTable{family, table}]
	}
	for _, p := range candidates {
		if p.within.IsValid() && !p.within.Overlaps(destination) {
			continue
		}
		if p.within.Bits() < destination.Bits() {
			p.within = destination
		}
		if source.IsValid() && !source.Contains(p.Source) {
			p.Source = e.sourceIn(ctx, source)
		}
		all = append(all, p)
		for _, mark := range e.traffic.marks {
			if p.RouteQuery == (core.RouteQuery{}) {
				all = append(all, packets{core.RouteQuery{Mark: mark}, p.within})
			}
		}
	}
	return all, hasRules || !e.PolicyRouting
}

func (e *examination) readTraffic(ctx context.Context) {
	e.traffic.byTable = map[familyTable][]packets{}
	indexes := make(map[string]int, len(e.Links))
	vrfs := false
	for _, link := range e.Links {
		indexes[link.Name], vrfs = link.Index, vrfs || link.Kind == "vrf"
		for _, name := range link.AltNames {
			indexes[name] = link.Index
		}
	}
	add := func(family core.Family, table uint32, p packets) {
		key := familyTable{family, table}
		e.traffic.byTable[key] = append(e.traffic.byTable[key], p)
	}
	for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
		for _, rule := range e.Paths.Rules(ctx, family) {
			if rule.Invert && rule.Mark.Value != 0 {
				e.traffic.marks = append(e.traffic.marks, rule.Mark.Value)
			}
			if p, possible := e.matching(ctx, &rule, indexes); possible {
				add(family, rule.Table, p)
			}
		}
	}
	if !vrfs {
		return
	}
	for vrf := range e.Paths.Host.Links(ctx, core.LinkFilter{Kind: "vrf", With: core.WithDetails}) {
		if vrf.Details != nil {
			table, _ := vrf.Details.Kind.Lookup(setting.VRFTable.Name)
			add(core.IPv4, uint32(table.Number), packets{RouteQuery: core.RouteQuery{OutLink: vrf.Index}})
			add(core.IPv6, uint32(table.Number), packets{RouteQuery: core.RouteQuery{OutLink: vrf.Index}})
		}
	}
}

// matching returns packets that the rule sends to its table.
func (e *examination) matching(ctx context.Context, rule *core.Rule, indexes map[string]int) (p packets, possible bool) {
	if rule.Action != core.RuleActionLookup || rule.VRFTable || rule.Flags&(core.RuleFlagsInLinkMissing|core.RuleFlagsOutLinkMissing) != 0 {
		return p, false
	}
	if rule.Invert { // nearly any packet fails a condition
		return p, true
	}
	p = packets{within: rule.Destination, RouteQuery: core.RouteQuery{
		OutLink: indexes[rule.OutLink], Mark: rule.Mark.Value, TOS: rule.TOS, IPProtocol: rule.IPProtocol,
		UID:        core.Optional[uint32]{Value: rule.UIDs.Value.First, Valid: rule.UIDs.Valid},
		SourcePort: uint16(rule.SourcePorts.Value.First), DestinationPort: uint16(rule.DestinationPorts.Value.First),
	}}
	if rule.Source.IsValid() {
		p.Source = e.sourceIn(ctx, rule.Source)
	}
	in := e.links[indexes[rule.InLink]]
	switch {
	case in != nil && in.Flags&core.LinkLoopback != 0: // the host's own packets
	case in != nil:
		p.InLink = in.Index
		if !p.Source.IsValid() {
			p.Source = e.networks.neighborOn(in.Index, rule.Family)
		}
	case p.Source.IsValid() && !e.networks.own[p.Source]: // another host's, which come by the link that leads back to it
		if back := e.Paths.Ask(ctx, core.RouteQuery{Destination: p.Source}).Route; back != nil {
			p.InLink = back.LinkIndex
		}
	}
	return p, true
}

// sourceIn returns one of the host's addresses in the prefix, or else another host's.
func (e *examination) sourceIn(ctx context.Context, prefix netip.Prefix) netip.Addr {
	if prefix.IsSingleIP() {
		return prefix.Addr()
	}
	for _, own := range e.Paths.Sources(ctx, core.FamilyOf(prefix.Addr())) {
		if prefix.Contains(own) {
			return own
		}
	}
	return paths.LastOf(prefix).Prev()
}
