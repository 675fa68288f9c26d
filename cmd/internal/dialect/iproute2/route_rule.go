package iproute2

import (
	"cmp"
	"errors"
	"math"
	"net/netip"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

func parseRule(a *args) (plan, error) {
	switch {
	case a.linkFamily:
		return plan{}, cli.NotNative("-0")
	case !a.more(), a.verb("list", "lst", "show"):
		return a.done(plan{run: parseRuleSelector(a).show})
	case a.verb("save", "restore"):
		return plan{}, cli.NotNative(a.last)
	case a.verb("add"):
		return parseRuleWrite(a, false)
	case a.verb("delete"):
		return parseRuleWrite(a, true)
	case a.verb("flush"):
		return a.done(plan{run: parseRuleSelector(a).flush})
	}
	return a.unknownCommand("rule")
}

// ruleSelector is the words of "ip rule show" and "ip rule flush".
type ruleSelector struct {
	ruleWords
	// protocol narrows only a flush: ip lists the rules of every protocol.
	protocol core.Optional[core.Protocol]
	// byMasks is set if a port or a DSCP selects only the rules with its mask.
	byMasks bool
	// hasNoWords spares each rule the comparisons.
	hasNoWords bool
}

func parseRuleSelector(a *args) *ruleSelector {
	sel := &ruleSelector{byMasks: a.since(printer.SinceRuleMasks), hasNoWords: !a.more()}
	sel.Family = cmp.Or(a.family, core.IPv4)
	for a.more() {
		switch {
		case sel.takeCondition(a):
		case a.is("dsfield"):
			if !a.since(517) {
				a.notNative()
			}
			sel.takeTOS(a)
		case a.like("lookup", "table"):
			sel.Table = a.named(&a.files.Tables, "table id value is invalid\n")
		case a.like("from", "src"):
			sel.Source = a.prefix(sel.Family).Prefix
		case a.like("protocol"):
			sel.protocol = core.Optional[core.Protocol]{}
			if !a.is("all") {
				sel.protocol = core.Some(core.Protocol(a.named(&a.files.Protocols, "invalid \"protocol\"\n")))
			}
		default:
			a.like("dst", "to")
			sel.Destination = a.prefix(sel.Family).Prefix
		}
	}
	return sel
}

// match takes a number that is 0 for no condition, as ip does.
func (sel *ruleSelector) match(r *core.Rule) bool {
	var mask uint32
	if r.Mark.Valid {
		mask = r.MarkMask.Or(math.MaxUint32)
	}
	switch {
	case sel.Priority.Valid && sel.Priority != r.Priority:
	case sel.Invert && !r.Invert, sel.VRFTable && !r.VRFTable:
	case !encloses(sel.Source, r.Source), !encloses(sel.Destination, r.Destination):
	case sel.seen&ruleTOS != 0 && sel.TOS != r.TOS:
	case differs(sel.Mark.Value, r.Mark.Value), differs(sel.MarkMask.Value, mask):
	case differs(sel.InLink, r.InLink), differs(sel.OutLink, r.OutLink):
	case differs(sel.UIDs, r.UIDs), differs(sel.IPProtocol, r.IPProtocol), differs(sel.Table, r.Table):
	case differs(sel.SourcePorts, r.SourcePorts), differs(sel.DestinationPorts, r.DestinationPorts):
	case sel.SourcePorts.Valid && !sel.sameMask(r, setting.RuleSourcePortMask, setting.WholePort):
	case sel.DestinationPorts.Valid && !sel.sameMask(r, setting.RuleDestinationPortMask, setting.WholePort):
	case differs(ruleNumber(&sel.Rule, setting.RuleTunnelID).Value, ruleNumber(r, setting.RuleTunnelID).Value):
	case differs(ruleNumber(&sel.Rule, setting.RuleDSCP), ruleNumber(r, setting.RuleDSCP)):
	case ruleNumber(&sel.Rule, setting.RuleDSCP).Valid && !sel.sameMask(r, setting.RuleDSCPMask, setting.WholeDSCP):
	case differs(ruleNumber(&sel.Rule, setting.RuleFlowLabel), ruleNumber(r, setting.RuleFlowLabel)):
	case differs(ruleNumber(&sel.Rule, setting.RuleFlowLabelMask), ruleNumber(r, setting.RuleFlowLabelMask)):
	default:
		return true
	}
	return false
}

// differs is false if wanted is the zero value.
func differs[T comparable](wanted, value T) bool { return wanted != *new(T) && wanted != value }

func encloses(wanted, p netip.Prefix) bool {
	return wanted.Bits() <= 0 || p.Bits() >= wanted.Bits() && wanted.Contains(p.Addr())
}

func ruleNumber(r *core.Rule, definition *setting.Definition) core.Optional[uint64] {
	s, listed := r.Settings.Lookup(definition.Name)
	return core.Optional[uint64]{Value: s.Number, Valid: listed}
}

func (sel *ruleSelector) sameMask(r *core.Rule, mask *setting.Definition, whole uint64) bool {
	return !sel.byMasks || ruleNumber(&sel.Rule, mask).Or(whole) == ruleNumber(r, mask).Or(whole)
}

// each passes the selected rules to visit, inside the brackets of a JSON list.
func (sel *ruleSelector) each(s *session, visit func(*core.Rule) error) error {
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	s.print.OpenList()
	defer s.print.CloseList()
	var rule core.Rule // outside the loop, as it escapes
	for rule, err = range host.Rules(s.ctx, core.RuleFilter{Family: sel.Family}) {
		if err != nil {
			return s.dumpTerminated(err, statusUsage)
		}
		if sel.hasNoWords || sel.match(&rule) {
			if err := visit(&rule); err != nil {
				return err
			}
		}
	}
	return nil
}

// dumpTerminated words a listing that the kernel refused.
func (s *session) dumpTerminated(err error, status int) error {
	if _, refused := errors.AsType[syscall.Errno](err); refused {
		return failf(status, "%sDump terminated\n", refusalText(err))
	}
	return s.env.ListingError(err)
}

func (sel *ruleSelector) show(s *session) error {
	s.env.Hold() // ip cannot be asked for one rule
	return sel.each(s, func(rule *core.Rule) error {
		s.print.Rule(rule)
		return s.out.EndRow()
	})
}

// flush spares the rules of priority 0, among which is the one for the local table.
func (sel *ruleSelector) flush(s *session) error {
	var changes []core.Change
	err := sel.each(s, func(rule *core.Rule) error {
		if rule.Priority.Value == 0 || sel.protocol.Or(rule.Protocol) != rule.Protocol {
			return nil
		}
		if rule.Omitted != "" && s.env.CanHandOver() {
			return cli.NotNative("flush") // without that condition, an earlier rule might go in its place
		}
		changes = append(changes, core.DeleteRule{Rule: *rule})
		return nil
	})
	if err != nil || len(changes) == 0 {
		return err
	}
	return s.dumpTerminated(s.env.Apply(s.ctx, changes...), statusUsage)
}
