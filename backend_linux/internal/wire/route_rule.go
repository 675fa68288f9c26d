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

// TypeNewRule is RTM_NEWRULE.
const TypeNewRule = 32

const (
	ruleHeaderLen = 12     // struct fib_rule_hdr
	ruleInvert    = 1 << 1 // FIB_RULE_INVERT
	// ruleUnset is how the kernel spells a suppressor that a rule lacks, and a whole mask.
	ruleUnset = math.MaxUint32
)

// Rule attributes.
const (
	ruleDestination      = 1  // FRA_DST
	ruleSource           = 2  // FRA_SRC
	ruleInLink           = 3  // FRA_IIFNAME
	ruleGoto             = 4  // FRA_GOTO
	rulePriority         = 6  // FRA_PRIORITY
	ruleMark             = 10 // FRA_FWMARK
	ruleSuppressGroup    = 13 // FRA_SUPPRESS_IFGROUP
	ruleSuppressLength   = 14 // FRA_SUPPRESS_PREFIXLEN
	ruleTable            = 15 // FRA_TABLE
	ruleMarkMask         = 16 // FRA_FWMASK
	ruleOutLink          = 17 // FRA_OIFNAME
	rulePadding          = 18 // FRA_PAD
	ruleVRFTable         = 19 // FRA_L3MDEV
	ruleUIDs             = 20 // FRA_UID_RANGE
	ruleProtocol         = 21 // FRA_PROTOCOL
	ruleIPProtocol       = 22 // FRA_IP_PROTO
	ruleSourcePorts      = 23 // FRA_SPORT_RANGE
	ruleDestinationPorts = 24 // FRA_DPORT_RANGE
)

// ruleField is an attribute that is one of a rule's settings.
type ruleField struct {
	attr       uint16
	definition *setting.Definition
	size       int
	bigEndian  bool
	// whole is the value of a mask that is not sent, as older kernels know no mask.
	whole uint64
}

func ruleFields() [8]ruleField {
	return [...]ruleField{
		{11, setting.RuleRealms, 4, false, 0},                              // FRA_FLOW
		{12, setting.RuleTunnelID, 8, true, 0},                             // FRA_TUN_ID
		{25, setting.RuleDSCP, 1, true, 0},                                 // FRA_DSCP
		{26, setting.RuleFlowLabel, 4, true, 0},                            // FRA_FLOWLABEL
		{27, setting.RuleFlowLabelMask, 4, true, 0},                        // FRA_FLOWLABEL_MASK
		{28, setting.RuleSourcePortMask, 2, false, setting.WholePort},      // FRA_SPORT_MASK
		{29, setting.RuleDestinationPortMask, 2, false, setting.WholePort}, // FRA_DPORT_MASK
		{30, setting.RuleDSCPMask, 1, true, setting.WholeDSCP},             // FRA_DSCP_MASK
	}
}

// Rule decodes a policy rule of IPv4 or IPv6. Multicast routing has rules of its own.
func (d *Decoder) Rule(body []byte, r *core.Rule) (bool, error) {
	if len(body) < ruleHeaderLen {
		return false, malformed("short rule header")
	}
	family, flags := body[0], d.Order.Uint32(body[8:])
	if !isIP(family) {
		return false, nil
	}
	*r = core.Rule{
		Family: modelFamily(family), Priority: core.Some[uint32](0), TOS: body[3], Table: uint32(body[4]),
		Action: core.RuleAction(body[7]), Invert: flags&ruleInvert != 0, Flags: core.RuleFlags(flags &^ ruleInvert),
	}
	attrs := d.Order.Attrs(body[ruleHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case ruleDestination:
			r.Destination = prefix(&attrs, attrs.Addr(family), body[1])
		case ruleSource:
			r.Source = prefix(&attrs, attrs.Addr(family), body[2])
		default:
			d.ruleAttr(&attrs, r)
		}
	}
	return true, attrs.Err
}

func (d *Decoder) ruleAttr(attrs *Attrs, r *core.Rule) {
	switch attrs.Type {
	case ruleInLink:
		r.InLink = attrs.String()
	case ruleOutLink:
		r.OutLink = attrs.String()
	case ruleGoto:
		r.Goto = attrs.Uint32()
	case rulePriority:
		r.Priority.Value = attrs.Uint32()
	case ruleMark:
		r.Mark = core.Some(attrs.Uint32())
	case ruleMarkMask: // a mark of 0 has only this
		r.Mark.Valid, r.MarkMask = true, unlessUnset(attrs.Uint32())
	case ruleSuppressGroup:
		r.SuppressGroup = unlessUnset(attrs.Uint32())
	case ruleSuppressLength:
		r.SuppressPrefixLength = unlessUnset(attrs.Uint32())
	case ruleTable:
		r.Table = attrs.Uint32()
	case ruleVRFTable:
		r.VRFTable = attrs.Uint8() != 0
	case ruleProtocol:
		r.Protocol = core.Protocol(attrs.Uint8())
	case ruleIPProtocol:
		r.IPProtocol = attrs.Uint8()
	case ruleUIDs:
		if attrs.Holds(8) {
			r.UIDs = core.Some(core.Range{First: attrs.Uint32(), Last: d.Order.Uint32(attrs.Data[4:])})
		}
	case ruleSourcePorts:
		r.SourcePorts = d.portRange(attrs)
	case ruleDestinationPorts:
		r.DestinationPorts = d.portRange(attrs)
	case rulePadding:
	default:
		ruleSetting(attrs, r)
	}
}

func unlessUnset(value uint32) core.Optional[uint32] {
	if value == ruleUnset {
		return core.Optional[uint32]{}
	}
	return core.Some(value)
}

func (d *Decoder) portRange(attrs *Attrs) core.Optional[core.Range] {
	if !attrs.Holds(4) {
		return core.Optional[core.Range]{}
	}
	return core.Some(core.Range{First: uint32(attrs.Uint16()), Last: uint32(d.Order.Uint16(attrs.Data[2:]))})
}

func ruleSetting(attrs *Attrs, r *core.Rule) {
	for _, field := range ruleFields() {
		var number uint64
		switch {
		case field.attr != attrs.Type:
			continue
		case field.bigEndian:
			number = networkNumber(attrs, field.size)
		case field.size == 2:
			number = uint64(attrs.Uint16())
		default:
			number = uint64(attrs.Uint32())
		}
		r.Settings = withNumber(r.Settings, field.definition, number)
		return
	}
	omitUnknownRouting(&r.Omitted, "rule attribute", attrs.Type)
}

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
