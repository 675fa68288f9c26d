package wire

import (
	"cmp"
	"encoding/binary"
	"math"
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// AddRuleFilter writes the body of a dump's RTM_GETRULE.
func AddRuleFilter(b *netlink.Builder, family core.Family) {
	header := [ruleHeaderLen]byte{0: familyNumber(family)}
	*b = append(*b, header[:]...)
}

// AddRule writes the body of an RTM_NEWRULE or an RTM_DELRULE.
func AddRule(b *netlink.Builder, r *core.Rule) error {
	var flags uint32
	if r.Invert {
		flags = ruleInvert
	}
	bits := func(p netip.Prefix) uint8 { return uint8(max(p.Bits(), 0)) }
	*b = append(*b, familyNumber(r.Family), bits(r.Destination), bits(r.Source), r.TOS, 0, 0, 0, uint8(r.Action))
	*b = binary.NativeEndian.AppendUint32(*b, flags)
	b.Addr(ruleDestination, r.Destination.Addr())
	b.Addr(ruleSource, r.Source.Addr())
	b.NonZero(ruleTable, r.Table)
	if r.Action == core.RuleActionGoto || r.Goto != 0 {
		b.Uint32(ruleGoto, r.Goto)
	}
	if r.InLink != "" {
		b.String(ruleInLink, r.InLink)
	}
	if r.OutLink != "" {
		b.String(ruleOutLink, r.OutLink)
	}
	addPresent(b, rulePriority, r.Priority)
	addPresent(b, ruleSuppressGroup, r.SuppressGroup)
	addPresent(b, ruleSuppressLength, r.SuppressPrefixLength)
	addPresent(b, ruleMark, r.Mark)
	if r.Mark == core.Some[uint32](0) { // which alone would match every mark
		b.Uint32(ruleMarkMask, r.MarkMask.Or(ruleUnset))
	} else {
		addPresent(b, ruleMarkMask, r.MarkMask)
	}
	if r.VRFTable {
		b.Uint8(ruleVRFTable, 1)
	}
	if r.Protocol != 0 {
		b.Uint8(ruleProtocol, uint8(r.Protocol))
	}
	if r.IPProtocol != 0 {
		b.Uint8(ruleIPProtocol, r.IPProtocol)
	}
	if uids, ok := r.UIDs.Get(); ok {
		b.Bytes(ruleUIDs, binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uids.First), uids.Last))
	}
	return cmp.Or(addPorts(b, ruleSourcePorts, r.SourcePorts), addPorts(b, ruleDestinationPorts, r.DestinationPorts), addRuleSettings(b, r.Settings))
}

func addPresent(b *netlink.Builder, kind uint16, value core.Optional[uint32]) {
	if value.Valid {
		b.Uint32(kind, value.Value)
	}
}

func addPorts(b *netlink.Builder, kind uint16, ports core.Optional[core.Range]) error {
	if !ports.Valid {
		return nil
	}
	first, last := ports.Value.First, ports.Value.Last
	if max(first, last) > math.MaxUint16 {
		return unwritable("%d-%d is not a range of ports", first, last)
	}
	b.Bytes(kind, binary.NativeEndian.AppendUint16(binary.NativeEndian.AppendUint16(nil, uint16(first)), uint16(last)))
	return nil
}

func addRuleSettings(b *netlink.Builder, settings core.Settings) error {
	if err := checkRouting(settings, setting.Group{Place: setting.OfRule}); err != nil {
		return err
	}
	_, hasLabel := settings.Lookup(setting.RuleFlowLabel.Name)
	for _, field := range ruleFields() {
		s, given := settings.Lookup(field.definition.Name)
		if !given && hasLabel && field.definition == setting.RuleFlowLabelMask { // the kernel wants both
			s.Number, given = setting.WholeFlowLabel, true
		}
		if err := needBits(s, 8*field.size); err != nil {
			return err
		}
		switch {
		case !given || field.whole != 0 && s.Number == field.whole:
		case field.bigEndian:
			addNetworkNumber(b, field.attr, field.size, s.Number)
		case field.size == 2:
			b.Uint16(field.attr, uint16(s.Number))
		default:
			b.Uint32(field.attr, uint32(s.Number))
		}
	}
	return nil
}
