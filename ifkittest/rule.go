package ifkittest

import (
	"cmp"
	"math"
	"slices"

	"github.com/ifkit/ifkit/core"
)

func (ns *namespace) sortedRules() []*core.Rule {
	all := ns.rules.all()
	slices.SortStableFunc(all, func(a, b *core.Rule) int {
		return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.Priority.Value, b.Priority.Value))
	})
	return all
}

func (ns *namespace) addRule(c *core.AddRule) error {
	r := c.Rule
	r.Action, r.Flags = cmp.Or(r.Action, core.RuleActionLookup), 0
	if r.MarkMask.Value == math.MaxUint32 {
		r.MarkMask = core.Optional[uint32]{}
	}
	family := slices.DeleteFunc(ns.sortedRules(), func(other *core.Rule) bool { return other.Family != r.Family })
	isEqual := func(other *core.Rule) bool {
		candidate := r
		candidate.Priority, candidate.Flags = cmp.Or(r.Priority, other.Priority), other.Flags
		return same(&candidate, other)
	}
	if !c.Duplicate && slices.ContainsFunc(family, isEqual) {
		return errExists
	}
	// Without a priority a rule goes just before the second, the first being the local table's.
	if !r.Priority.Valid && len(family) > 1 {
		r.Priority.Value = max(family[1].Priority.Value, 1) - 1
	}
	r.Priority.Valid = true
	ns.rules.add(r)
	return nil
}

func (ns *namespace) deleteRule(like *core.Rule) error {
	for _, r := range ns.sortedRules() {
		if like.Family == r.Family && ruleAgrees(like, r) {
			ns.rules.remove(r)
			return nil
		}
	}
	return errNoEntry
}

func ruleAgrees(like, r *core.Rule) bool {
	return agrees(like.Priority, r.Priority) && agrees(like.Invert, r.Invert) && agrees(like.Source, r.Source) && agrees(like.Destination, r.Destination) &&
		agrees(like.InLink, r.InLink) && agrees(like.OutLink, r.OutLink) && agrees(like.TOS, r.TOS) &&
		agrees(like.Mark, r.Mark) && agrees(like.MarkMask, core.Some(r.MarkMask.Or(math.MaxUint32))) && agrees(like.UIDs, r.UIDs) &&
		agrees(like.IPProtocol, r.IPProtocol) && agrees(like.SourcePorts, r.SourcePorts) && agrees(like.DestinationPorts, r.DestinationPorts) &&
		agrees(like.Action, r.Action) && agrees(like.Table, r.Table) && agrees(like.VRFTable, r.VRFTable) && agrees(like.Goto, r.Goto) &&
		agrees(like.SuppressPrefixLength, r.SuppressPrefixLength) && agrees(like.SuppressGroup, r.SuppressGroup) && agrees(like.Protocol, r.Protocol)
}
