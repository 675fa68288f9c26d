package apply

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"reflect"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

var ruleSettings = settingGroup{Group: setting.Group{Place: setting.OfRule}}

type rules struct{ plain[core.Rule] }

// Complete takes a rule as whole: one without a condition is another rule, not a version of it.
func (rules) Complete(r *resolver, w *wish[core.Rule]) *fieldError {
	rule := &w.row
	rule.Family = cmp.Or(rule.Family, core.FamilyOf(rule.Source.Addr()), core.FamilyOf(rule.Destination.Addr()))
	rule.Action = cmp.Or(rule.Action, core.RuleActionLookup)
	switch {
	case rule.Family != core.IPv4 && rule.Family != core.IPv6:
		return mistake("family", `a rule without a source or a destination needs "ipv4" or "ipv6"`)
	case !rule.Priority.Valid:
		return mistake("priority", "a rule needs one")
	case rule.Action == core.RuleActionLookup && rule.Table == 0 && !rule.VRFTable:
		return mistake("table", "a rule needs a table, or another action")
	}
	var err *fieldError
	rule.Settings, err = r.resolveSettings(rule.Settings, ruleSettings)
	if err != nil {
		return err.inside(".settings")
	}
	return cmp.Or(checkAddr("source", rule.Source.Addr(), rule.Family), checkAddr("destination", rule.Destination.Addr(), rule.Family))
}

func (rules) Merge(have *core.Rule, w *wish[core.Rule]) core.Rule {
	merged := w.row
	if !w.given.has("protocol") {
		merged.Protocol = have.Protocol
	}
	return merged
}

func (rules) OwnerOf(r *core.Rule, _ func(int) *core.Link) owner { return ownerOf(r.Protocol, false) }
func (rules) Slot(r *core.Rule) row.Key                          { return kind.Rules.Key(r) }
func (rules) Family(r *core.Rule) row.Key                        { return kind.Rules.Key(r) }
func (rules) Succeeds(_, _ *core.Rule, _ bool) bool              { return false }

func (rules) Essence(r *core.Rule) core.Rule {
	e := *r
	e.Flags, e.Settings, e.MarkMask = 0, comparableSettings(e.Settings, ruleSettings), differing(e.MarkMask, math.MaxUint32)
	if e.Source.Bits() == 0 {
		e.Source = netip.Prefix{}
	}
	if e.Destination.Bits() == 0 {
		e.Destination = netip.Prefix{}
	}
	return e
}

// agreesWith reports whether a rule has each field that is set in the deleted one,
// which is all that the kernel compares. It ignores the inversion.
func (t rules) agreesWith(deleted, earlier *core.Rule) bool {
	pattern := t.Essence(deleted)
	pattern.Invert = false
	a, b := reflect.ValueOf(pattern), reflect.ValueOf(t.Essence(earlier))
	for i := range a.NumField() {
		if field := a.Field(i); field.Comparable() && !field.IsZero() && !field.Equal(b.Field(i)) {
			return false
		}
	}
	return true
}

func (t rules) AddOps(s *slot[core.Rule]) {
	clearsFirst := s.reorder(func(*pair[core.Rule]) bool { return false }, t.agreesWith)
	steps, replaced := make([]*Step, len(s.pairs)), make([]*Step, len(s.rows))
	for i := range s.pairs {
		if p := &s.pairs[i]; p.target != nil {
			steps[i] = s.stepOf(p)
			if p.partner >= 0 {
				steps[i].Anew, replaced[p.partner], clearsFirst = true, steps[i], true
			}
		}
	}
	at := stageOldRules
	if clearsFirst {
		at = stageRules
	}
	for j := range s.rows {
		if h := &s.rows[j]; replaced[j] != nil || h.isSurplus {
			o := s.remove(at, replaced[j], h, func(r core.Rule) core.Change { return core.DeleteRule{Rule: t.Essence(&r)} })
			s.add(o.losing(h.row.Omitted))
		}
	}
	for i := range s.pairs {
		if p := &s.pairs[i]; p.target != nil {
			// The kernel's test for an equal rule is as lax as that of a deletion.
			s.add(s.put(stageRules, steps[i], p, func(r core.Rule) core.Change { return core.AddRule{Rule: t.Essence(&r), Duplicate: true} }))
		}
	}
}

// warnOfDefaultRules names those that only one of a snapshot and the host has. A
// plan leaves them alone, though they decide where traffic goes.
func (r *resolver) warnOfDefaultRules() {
	if !r.file.whole || r.isNarrowed() || r.file.has&core.RuleObjects == 0 {
		return
	}
	defaultsOf := func(all []core.Rule) (names []string) {
		for i := range all {
			if rule := &all[i]; rule.Protocol == core.ProtocolKernel && !rule.VRFTable {
				names = append(names, rules{}.Describe(rule))
			}
		}
		return names
	}
	filed, held := defaultsOf(r.file.rows.Rules), defaultsOf(r.before.Rules)
	for _, name := range without(filed, held) {
		r.warn("%s is not added, as it is the kernel's own", name)
	}
	for _, name := range without(held, filed) {
		r.warn("%s is not removed, as it is the kernel's own", name)
	}
}

func (rules) Describe(r *core.Rule) string {
	return fmt.Sprintf("%v rule %d", r.Family, r.Priority.Value)
}
