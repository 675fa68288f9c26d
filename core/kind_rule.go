package core

import (
	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

var ruleKind = kind[Rule]{
	shared: row.Kind[Rule, Snapshot, Event]{
		Bit: uint8(RuleObjects), Name: "rule", Plural: "rules",
		Rows:     func(s *Snapshot) *[]Rule { return &s.Rules },
		Sides:    func(e *Event) (_, _ **Rule) { return &e.Rule.Old, &e.Rule.New },
		Key:      (*Rule).key,
		Links:    func(*Rule, func(*int, *string)) {}, // a rule holds names, which need no link
		Renumber: func(*Rule, func(int) int) {},
		Align:    func(a, b *Rule) { a.Settings, b.Settings = a.partialMasks(), b.partialMasks() },
	},
	// A kernel never edits a rule, so one with other conditions is another rule.
	identities: []func(*Rule) identity{func(r *Rule) identity {
		return identity{link: int(r.Table), key: row.Key{
			Addr: r.Destination.Addr(), Bits: uint8(r.Destination.Bits()), Other: r.Source.Addr(), OtherBits: uint8(r.Source.Bits()),
			Scope: r.Priority.Value, Metric: r.Mark.Value, Variant: uint8(r.Family), Text: r.conditions(),
		}}
	}},
	competes: func(*Rule) bool { return true },
}

func (r *Rule) key() row.Key { return row.Key{Scope: r.Priority.Value, Variant: uint8(r.Family)} }

// conditions spells the fields that identity has no room for.
func (r *Rule) conditions() string {
	return phrase{r.InLink, r.OutLink}.with(true, r.Invert, r.TOS, r.MarkMask, r.UIDs, r.IPProtocol, r.SourcePorts, r.DestinationPorts,
		r.Action, r.VRFTable, r.Goto, r.SuppressPrefixLength, r.SuppressGroup, r.partialMasks()).String()
}

// partialMasks returns the settings less the masks that have every bit, which
// only newer kernels list.
func (r *Rule) partialMasks() Settings {
	return r.Settings.without(func(s Setting) bool {
		isPortMask := s.Name == setting.RuleSourcePortMask.Name || s.Name == setting.RuleDestinationPortMask.Name
		return isPortMask && s.Number == setting.WholePort || s.Name == setting.RuleDSCPMask.Name && s.Number == setting.WholeDSCP
	})
}
