package printer

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/ipproto"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// The releases that learned a rule's conditions.
const (
	SinceRuleDSCP      profile.Version = 613
	SinceRuleFlowLabel profile.Version = 614
	SinceRuleMasks     profile.Version = 615 // of ports and of the DSCP
)

// Rule writes a policy rule.
func (p *Printer) Rule(r *core.Rule) {
	p.omitRouting(r.Omitted)
	e := &p.out
	e.openObject("")
	e.uint("priority", "", uint64(r.Priority.Value), ":\t")
	if r.Invert {
		e.literal("not", "null", "not ")
	}
	p.ruleConditions(r)
	p.ruleAction(r)
	if r.Protocol != core.ProtocolUnspecified && r.Protocol != core.ProtocolKernel || p.Details > 0 {
		e.name("protocol", " proto ", p.names.Protocols.Name(uint32(r.Protocol)), "")
	}
	if dscp, ok := r.Settings.Lookup(setting.RuleDSCP.Name); ok && p.profile.Version >= SinceRuleDSCP {
		p.ruleDSCP(dscp.Number, p.ruleMask(r, setting.RuleDSCPMask))
	}
	if label, ok := r.Settings.Lookup(setting.RuleFlowLabel.Name); ok && p.profile.Version >= SinceRuleFlowLabel {
		e.hex("flowlabel", " flowlabel ", label.Number, "")
		if mask := routingNumber(r.Settings, setting.RuleFlowLabelMask); mask != setting.WholeFlowLabel || e.json {
			e.hex("flowlabel_mask", "/", mask, "")
		}
	}
	e.text("\n")
	e.closeObject()
}

func (p *Printer) ruleConditions(r *core.Rule) {
	e := &p.out
	if r.Source.IsValid() {
		e.rulePrefix("src", "srclen", "from ", r.Source)
	} else {
		e.word("src", "from ", "all", "")
	}
	if r.Destination.IsValid() {
		e.rulePrefix("dst", "dstlen", " to ", r.Destination)
	}
	if r.TOS != 0 {
		e.name("tos", " tos ", p.names.DSFields.Name(uint32(r.TOS)), "")
	}
	if r.Mark.Valid {
		e.hex("fwmark", " fwmark ", uint64(r.Mark.Value), "")
	}
	if r.MarkMask.Valid {
		e.hex("fwmask", "/", uint64(r.MarkMask.Value), "")
	}
	e.ruleLink("iif", r.InLink, r.Flags&core.RuleFlagsInLinkMissing != 0)
	e.ruleLink("oif", r.OutLink, r.Flags&core.RuleFlagsOutLinkMissing != 0)
	if r.VRFTable {
		e.literal("l3mdev", "null", " lookup [l3mdev-table]")
	}
	if uids, ok := r.UIDs.Get(); ok {
		e.uint("uid_start", " uidrange ", uint64(uids.First), "")
		e.uint("uid_end", "-", uint64(uids.Last), "")
	}
	if r.IPProtocol != 0 {
		e.name("ipproto", " ipproto ", ipproto.Name(r.IPProtocol), "")
	}
	if r.SourcePorts.Valid {
		e.rulePorts("sport", r.SourcePorts.Value, p.ruleMask(r, setting.RuleSourcePortMask))
	}
	if r.DestinationPorts.Valid {
		e.rulePorts("dport", r.DestinationPorts.Value, p.ruleMask(r, setting.RuleDestinationPortMask))
	}
	if id, ok := r.Settings.Lookup(setting.RuleTunnelID.Name); ok {
		e.uint("tun_id", " tun_id ", id.Number, "")
	}
}

func (p *Printer) ruleAction(r *core.Rule) {
	e := &p.out
	if r.Table != 0 {
		e.name("table", " lookup ", p.names.Tables.Name(r.Table), "")
		if length, ok := r.SuppressPrefixLength.Get(); ok {
			e.int("suppress_prefixlen", " suppress_prefixlength ", int64(int32(length)), "")
		}
		if group, ok := r.SuppressGroup.Get(); ok {
			e.name("suppress_ifgroup", " suppress_ifgroup ", p.names.Groups.Name(group), "")
		}
	}
	if realms := uint32(routingNumber(r.Settings, setting.RuleRealms)); realms != 0 {
		e.text(" realms ")
		if from := realms >> 16; from != 0 {
			e.name("flow_from", "", p.names.Realms.Name(from), "/")
		}
		e.name("flow_to", "", p.names.Realms.Name(realms&0xffff), "")
	}
	const translate = 10 // RTN_NAT, which the kernel stores and has long ignored
	switch r.Action {
	case core.RuleActionLookup:
	case core.RuleActionGoto:
		if r.Goto == 0 {
			e.word("goto", " goto ", "none", "")
		} else {
			e.uint("goto", " goto ", uint64(r.Goto), "")
		}
		if r.Flags&core.RuleFlagsUnresolved != 0 {
			e.literal("unresolved", "null", " [unresolved]")
		}
	case core.RuleActionNop:
		e.literal("nop", "null", " nop")
	case translate:
		e.literal("masquerade", "null", " masquerade")
	default: // the other actions have the numbers of route types
		e.word("action", " ", core.RouteType(r.Action).String(), "")
	}
}

func (e *emitter) rulePrefix(key, lengthKey, before string, p netip.Prefix) {
	e.addr(key, before, p.Addr(), "")
	if !p.IsSingleIP() {
		e.uint(lengthKey, "/", uint64(p.Bits()), "")
	}
}

func (e *emitter) ruleLink(word, name string, missing bool) {
	if name == "" {
		return
	}
	e.text(" " + word + " ")
	e.paint(colorLinks)
	e.name(word, "", name, "")
	e.unpaint(colorLinks)
	if missing {
		e.literal(word+"_detached", "null", " [detached]")
	}
}

// ruleMask is absent if either the kernel or the release knows no such mask.
func (p *Printer) ruleMask(r *core.Rule, definition *setting.Definition) core.Optional[uint64] {
	mask, listed := r.Settings.Lookup(definition.Name)
	return core.Optional[uint64]{Value: mask.Number, Valid: listed && p.profile.Version >= SinceRuleMasks}
}

func (e *emitter) rulePorts(word string, ports core.Range, mask core.Optional[uint64]) {
	e.text(" " + word + " ")
	switch {
	case ports.First != ports.Last:
		e.uint(word+"_start", "", uint64(ports.First), "")
		e.uint(word+"_end", "-", uint64(ports.Last), "")
	case !e.json && mask.Or(setting.WholePort) != setting.WholePort:
		e.hex("", "", uint64(ports.First), "/")
		e.hex("", "", mask.Value, "")
	default:
		e.uint(word, "", uint64(ports.First), "")
		if e.json && mask.Valid {
			e.hex(word+"_mask", "", mask.Value, "")
		}
	}
}

func (p *Printer) ruleDSCP(dscp uint64, mask core.Optional[uint64]) {
	e := &p.out
	if !e.json && mask.Or(setting.WholeDSCP) != setting.WholeDSCP {
		e.hex("", " dscp ", dscp, "/")
		e.hex("", "", mask.Value, "")
		return
	}
	// The names are those of the whole byte, of which the DSCP is the top.
	name := p.names.DSFields.Name(uint32(dscp) << 2)
	if strings.HasPrefix(name, "0x") {
		name = strconv.FormatUint(dscp, 10)
	}
	e.name("dscp", " dscp ", name, "")
	if e.json && mask.Valid {
		e.hex("dscp_mask", "", mask.Value, "")
	}
}
