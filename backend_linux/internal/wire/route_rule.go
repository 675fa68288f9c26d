package wire

import (
	"math"

	"github.com/ifkit/ifkit/core"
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
	*r = core.Rule{}
	r.Family, r.Priority, r.TOS, r.Table = modelFamily(family), core.Some[uint32](0), body[3], uint32(body[4])
	r.Action, r.Invert, r.Flags = core.RuleAction(body[7]), flags&ruleInvert != 0, core.RuleFlags(flags&^ruleInvert)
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
