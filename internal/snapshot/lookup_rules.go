package snapshot

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"syscall"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// Linux's tables, and the index of its loopback link.
const (
	defaultTable  = 253
	mainTable     = 254
	localTable    = 255
	loopbackIndex = 1
)

// tableSearch finds a table's entry, which may be a reject route. It reports
// false if there is none, or a throw route.
type tableSearch func(tables ...uint32) (core.Route, bool)

// initialRules returns the rules that Linux starts with, and the one that it adds with the first VRF.
func initialRules(family core.Family, hasVRF bool) []core.Rule {
	lookIn := func(priority, table uint32) core.Rule {
		return core.Rule{Family: family, Priority: core.Some(priority), Action: core.RuleActionLookup, Table: table, VRFTable: table == 0}
	}
	rules := []core.Rule{lookIn(0, localTable), lookIn(32766, mainTable)}
	if hasVRF {
		rules = slices.Insert(rules, 1, lookIn(1000, 0))
	}
	if family == core.IPv4 {
		rules = append(rules, lookIn(32767, defaultTable))
	}
	return rules
}

// enterVRF notes the VRF that the packet's link is, or is a port of. A VRF
// itself chooses a table, and no way out.
func (l *lookup) enterVRF() {
	for _, index := range [...]int{l.InLink, l.OutLink} {
		switch link := l.links[index]; {
		case link == nil:
		case link.Kind == "vrf":
			l.vrf = link
		case link.MasterKind == "vrf":
			l.vrf = l.links[link.Master]
		}
	}
	if l.vrf != nil && l.vrf.Index == l.OutLink {
		l.OutLink = 0
	}
}

// followRules tries each rule in turn, until one rejects the packet or finds a route.
func (l *lookup) followRules(search tableSearch) (core.Route, error) {
	rules := l.rules[core.FamilyOf(l.Destination)]
	if table, chosen := l.Table.Get(); chosen {
		rules = []core.Rule{{Action: core.RuleActionLookup, Table: table}}
	}
	for at := 0; at < len(rules); at++ {
		rule := &rules[at]
		if !l.applies(rule) {
			continue
		}
		switch rule.Action {
		case core.RuleActionNop:
		case core.RuleActionGoto:
			// A rule whose target is missing is passed over.
			at += max(0, slices.IndexFunc(rules[at+1:], func(r core.Rule) bool { return r.Priority.Value == rule.Goto }))
		case core.RuleActionLookup:
			if route, found := search(l.tableOf(rule)); found && !l.suppresses(rule, &route) {
				return route, rejection(&route)
			}
		default:
			return core.Route{}, ruleRejection(rule)
		}
	}
	return core.Route{}, errNoRoute
}

func ruleRejection(rule *core.Rule) error {
	reason := fmt.Sprintf("rule %d is %v", rule.Priority.Value, rule.Action)
	switch rule.Action {
	case core.RuleActionUnreachable:
		return refusal{syscall.ENETUNREACH, reason}
	case core.RuleActionProhibit:
		return refusal{syscall.EACCES, reason}
	}
	return refusal{syscall.EINVAL, reason}
}

func (l *lookup) tableOf(rule *core.Rule) uint32 {
	if !rule.VRFTable || l.vrf == nil {
		return rule.Table
	}
	if l.vrf.Details != nil {
		if table, ok := l.vrf.Details.Kind.Lookup(setting.VRFTable.Name); ok {
			return uint32(table.Number)
		}
	}
	l.unknown = fmt.Sprintf("it lacks the table of VRF %q", l.vrf.Name)
	return 0
}

func (l *lookup) suppresses(rule *core.Rule, r *core.Route) bool {
	if rejection(r) != nil {
		return false
	}
	if longest, ok := rule.SuppressPrefixLength.Get(); ok && int64(r.Destination.Bits()) <= int64(longest) {
		return true
	}
	var verdicts []bool
	for hop := range r.Hops() {
		link := l.links[hop.LinkIndex]
		verdicts = append(verdicts, link != nil && rule.SuppressGroup == core.Some(link.Group.Value))
	}
	// IPv4 goes by the first next hop, and IPv6 by the one that its hash picks.
	if l.Destination.Is6() && slices.Contains(verdicts, !verdicts[0]) {
		l.unknown = fmt.Sprintf("rule %d passes over only some next hops of %v", rule.Priority.Value, r.Destination)
	}
	return verdicts[0]
}

func (l *lookup) applies(rule *core.Rule) bool {
	matches := l.matchesLinks(rule) && l.matchesAddresses(rule) && l.matchesPacket(rule)
	if matches && rule.Omitted != "" {
		l.unknown = fmt.Sprintf("it lacks the %s of rule %d", rule.Omitted, rule.Priority.Value)
	}
	return matches != rule.Invert
}

func (l *lookup) matchesLinks(rule *core.Rule) bool {
	is := func(name string, index int) bool {
		link := l.linksByName[name]
		return name == "" || link != nil && (link.Index == index || link == l.vrf)
	}
	in := l.InLink
	// The host's own packets count as coming in by the loopback.
	if in == 0 {
		in = loopbackIndex
	}
	return is(rule.InLink, in) && is(rule.OutLink, l.OutLink) && (!rule.VRFTable || l.vrf != nil)
}

func (l *lookup) matchesAddresses(rule *core.Rule) bool {
	source := l.Source
	if !source.IsValid() && l.Destination.Is4() {
		source = netip.IPv4Unspecified()
	}
	return (rule.Destination.Bits() <= 0 || rule.Destination.Contains(l.Destination)) && (rule.Source.Bits() <= 0 || rule.Source.Contains(source))
}

func (l *lookup) matchesPacket(rule *core.Rule) bool {
	const udp = 17
	protocol, uid := l.IPProtocol, l.UID.Value
	if protocol == 0 && l.Destination.Is4() {
		protocol = udp // as the kernel assumes for a query
	}
	if l.InLink != 0 && !l.UID.Valid {
		uid = math.MaxUint32 // a packet from outside has no user
	}
	tunnel, _ := rule.Settings.Lookup(setting.RuleTunnelID.Name)
	return (rule.Mark.Value^l.Mark)&markMask(rule) == 0 &&
		(rule.TOS == 0 || rule.TOS == l.tos()) &&
		(rule.IPProtocol == 0 || rule.IPProtocol == protocol) &&
		within(rule.UIDs, uid) && tunnel.Number == 0 &&
		matchesPort(rule, rule.SourcePorts, setting.RuleSourcePortMask.Name, l.SourcePort) &&
		matchesPort(rule, rule.DestinationPorts, setting.RuleDestinationPortMask.Name, l.DestinationPort) &&
		matchesMasked(rule, setting.RuleDSCP.Name, setting.RuleDSCPMask.Name, uint64(l.TOS>>2)) &&
		matchesMasked(rule, setting.RuleFlowLabel.Name, setting.RuleFlowLabelMask.Name, 0)
}

// tos has the bits that a rule's or a route's TOS is compared with.
func (l *lookup) tos() uint8 {
	const legacyBits, dscpBits = 0x1c, 0xfc
	if l.Destination.Is4() {
		return l.TOS & legacyBits
	}
	return l.TOS & dscpBits
}

func markMask(rule *core.Rule) uint32 {
	if rule.Mark.Valid {
		return rule.MarkMask.Or(math.MaxUint32)
	}
	return rule.MarkMask.Value
}

func within(allowed core.Optional[core.Range], n uint32) bool {
	return !allowed.Valid || allowed.Value.First <= n && n <= allowed.Value.Last
}

func matchesPort(rule *core.Rule, ports core.Optional[core.Range], maskName string, port uint16) bool {
	if mask, masked := rule.Settings.Lookup(maskName); masked && ports.Valid && ports.Value.First == ports.Value.Last {
		return (uint64(ports.Value.First)^uint64(port))&mask.Number == 0
	}
	return within(ports, uint32(port))
}

func matchesMasked(rule *core.Rule, name, maskName string, value uint64) bool {
	wanted, set := rule.Settings.Lookup(name)
	mask, masked := rule.Settings.Lookup(maskName)
	return !set || wanted.Number == value || masked && (wanted.Number^value)&mask.Number == 0
}
