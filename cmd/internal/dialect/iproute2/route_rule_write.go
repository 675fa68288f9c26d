package iproute2

import (
	"cmp"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func parseRuleWrite(a *args, deletes bool) (plan, error) {
	if !a.more() && deletes {
		return plan{}, failf(statusFailed, "\"ip rule del\" requires arguments.\n")
	} else if !a.more() {
		return plan{}, failf(statusFailed, "\"ip rule add\" requires arguments.\n")
	}
	var w ruleWords
	w.Family = cmp.Or(a.family, core.IPv4)
	for a.more() {
		if !w.takeCondition(a) {
			w.takeWriteWord(a)
		}
	}
	if w.Mark == core.Some[uint32](0) && !w.MarkMask.Valid {
		w.MarkMask = core.Some[uint32](0) // to ip, "fwmark 0" alone is every mark
	}
	// A change takes these zeros for something else, and ip refuses the first by itself.
	looksUp := w.Action == 0 && w.seen&ruleTable != 0 || w.Action == core.RuleActionLookup
	switch {
	case w.VRFTable && w.Table != 0, !deletes && looksUp && w.Table == 0 && !w.VRFTable:
		a.fail(cli.NotNative("table"))
	case deletes && w.seen&ruleProtocol != 0 && w.Protocol == 0:
		a.fail(cli.NotNative("protocol"))
	}
	var change core.Change = core.AddRule{Rule: w.Rule}
	if deletes {
		change = core.DeleteRule{Rule: w.Rule}
	}
	return a.done(plan{change: func(*session) (core.Change, error) { return change, nil }})
}

// takeWriteWord tries the keywords that can be shortened in ip's order.
func (w *ruleWords) takeWriteWord(a *args) {
	switch {
	case a.is("from"):
		w.Source = w.takePrefix(a, "source")
	case a.is("to"):
		w.Destination = w.takePrefix(a, "dst")
	case a.like("dsfield"):
		w.takeTOS(a)
	case a.like("realms"):
		a.addSetting(&w.Settings, setting.RuleRealms, uint64(a.realms()), "")
	case a.like("protocol"):
		w.seen |= ruleProtocol
		w.Protocol = core.Protocol(a.named(&a.files.Protocols, "\"protocol\" value is invalid\n"))
	case a.like("table"), a.is("lookup"):
		a.unrepeated(&w.seen, ruleTable)
		w.Table = a.named(&a.files.Tables, "invalid table ID\n")
	case a.like("suppress_prefixlength"), a.is("sup_pl"):
		w.SuppressPrefixLength = core.Some(uint32(a.number(31, "suppress_prefixlength value is invalid\n")))
	case a.like("suppress_ifgroup"), a.is("sup_group"):
		w.SuppressGroup = core.Some(a.named(&a.files.Groups, "Invalid \"suppress_ifgroup\" value\n"))
	case a.is("nat"), a.like("map-to"):
		a.notNative()
	default:
		a.is("type")
		w.takeAction(a)
	}
}

// takePrefix does not let a prefix choose the family: without -6, a rule is IPv4's.
func (w *ruleWords) takePrefix(a *args, end string) netip.Prefix {
	p := a.prefix(a.family)
	switch {
	case p.Bits() <= 0:
		return netip.Prefix{}
	case p.family() != w.Family:
		a.fail(failf(statusRefused, "Error: Invalid %s address.\n", end))
	}
	return p.Prefix
}

func (w *ruleWords) takeAction(a *args) {
	a.unrepeated(&w.seen, ruleAction)
	if a.like("goto") {
		w.Action, w.Goto = core.RuleActionGoto, uint32(a.number(32, "invalid target\n"))
		return
	}
	if a.like("nop") {
		w.Action = core.RuleActionNop
		return
	}
	// The other actions have the words and the numbers of route types.
	routeType, worded := a.routeType()
	switch routeType {
	case core.RouteUnicast, core.RouteBlackhole, core.RouteUnreachable, core.RouteProhibit:
		w.Action = core.RuleAction(routeType)
	default:
		if !worded {
			a.next()
		}
		a.notNative()
	}
}
