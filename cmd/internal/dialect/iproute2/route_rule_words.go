package iproute2

import (
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// ruleWords is a rule as it was typed.
type ruleWords struct {
	core.Rule
	seen keywordSet
}

// The keywords of a rule that its fields do not tell of.
const (
	ruleTOS keywordSet = 1 << iota
	ruleMark
	ruleTable
	ruleProtocol
	ruleAction
)

// takeCondition takes a keyword that is the same in a write and in a selector.
func (w *ruleWords) takeCondition(a *args) bool {
	switch {
	case a.like("preference", "order", "priority"):
		w.Priority = core.Some(uint32(a.number(32, "preference value is invalid\n")))
	case a.is("not"):
		w.Invert = true
	case a.is("tos"):
		w.takeTOS(a)
	case a.is("fwmark"):
		a.unrepeated(&w.seen, ruleMark)
		mark, mask := a.masked(32)
		w.Mark, w.MarkMask = core.Some(uint32(mark)), core.Optional[uint32]{Value: uint32(mask.Value), Valid: mask.Valid}
	case a.is("iif", "dev"):
		w.InLink = a.ruleLink()
	case a.is("oif"):
		w.OutLink = a.ruleLink()
	case a.is("l3mdev"):
		w.VRFTable = true
	case a.is("uidrange"):
		first, last, _ := strings.Cut(a.next(), "-")
		w.UIDs = core.Some(core.Range{First: a.decimal(first, 32), Last: a.decimal(last, 32)})
	case a.like("tun_id"):
		a.addSetting(&w.Settings, setting.RuleTunnelID, a.number(64, "\"tun_id\" value is invalid\n"), "")
	case a.is("ipproto"):
		w.IPProtocol = a.ipProtocol()
	case a.is("sport"):
		w.takePorts(a, &w.SourcePorts, setting.RuleSourcePortMask)
	case a.is("dport"):
		w.takePorts(a, &w.DestinationPorts, setting.RuleDestinationPortMask)
	case a.is("dscp"):
		w.takeDSCP(a)
	case a.is("flowlabel"):
		w.takeFlowLabel(a)
	default:
		return false
	}
	return true
}

func (w *ruleWords) takeTOS(a *args) {
	w.TOS = uint8(a.named(&a.files.DSFields, "TOS value is invalid\n"))
	w.seen |= ruleTOS
}

// masked takes VALUE or VALUE/MASK.
func (a *args) masked(bitSize int) (value uint64, mask core.Optional[uint64]) {
	value, mask, ok := cutNumbers(a.next(), "/", bitSize)
	if !ok {
		a.notNative()
	}
	return value, mask
}

// decimal reads a part of the last word. Releases differ on what a leading 0 means.
func (a *args) decimal(part string, bitSize int) uint32 {
	number, err := strconv.ParseUint(part, 10, bitSize)
	if err != nil || part[0] == '0' && len(part) > 1 {
		a.notNative()
	}
	return uint32(number)
}

// ruleLink takes a name that a link could have.
func (a *args) ruleLink() string {
	const longestName = 15 // IFNAMSIZ, less its NUL
	name := a.next()
	if name == "" || name == "." || name == ".." || len(name) > longestName || strings.ContainsAny(name, "/ \t\n\v\f\r") {
		a.notNative()
	}
	return name
}

func (w *ruleWords) takePorts(a *args, ports *core.Optional[core.Range], maskSetting *setting.Definition) {
	if ports.Valid {
		a.notNative()
	}
	first, last, isRange := strings.Cut(a.peek(), "-")
	switch {
	case isRange:
		a.next()
		*ports = core.Some(core.Range{First: a.decimal(first, 16), Last: a.decimal(last, 16)})
	case a.since(printer.SinceRuleMasks):
		port, mask := a.masked(16)
		*ports = core.Some(core.Range{First: uint32(port), Last: uint32(port)})
		w.addMask(a, maskSetting, mask)
	default:
		port := a.decimal(a.next(), 16)
		*ports = core.Some(core.Range{First: port, Last: port})
	}
	if ports.Value.First == 0 { // in a selector, releases differ on what that means
		a.notNative()
	}
}

func (w *ruleWords) addMask(a *args, definition *setting.Definition, mask core.Optional[uint64]) {
	if mask.Valid && mask.Value == 0 { // which would switch a selector's condition off
		a.notNative()
	} else if mask.Valid {
		a.addSetting(&w.Settings, definition, mask.Value, "")
	}
}

func (w *ruleWords) takeDSCP(a *args) {
	if !a.since(printer.SinceRuleDSCP) {
		a.notNative()
	}
	// A name is that of the whole byte, of which the DSCP is the top.
	word, maskWord, hasMask := strings.Cut(a.next(), "/")
	dscp, ok := parseNumber(word, 32)
	if !ok {
		field, named := a.files.DSFields.Number(word)
		dscp, ok = uint64(field>>2), named
	}
	mask, maskOK := parseNumber(maskWord, 8)
	if !ok || dscp > setting.WholeDSCP || hasMask && (!maskOK || !a.since(printer.SinceRuleMasks)) {
		a.notNative()
	}
	a.addSetting(&w.Settings, setting.RuleDSCP, dscp, "")
	w.addMask(a, setting.RuleDSCPMask, core.Optional[uint64]{Value: mask, Valid: hasMask})
}

func (w *ruleWords) takeFlowLabel(a *args) {
	if !a.since(printer.SinceRuleFlowLabel) {
		a.notNative()
	}
	label, mask := a.masked(32)
	a.addSetting(&w.Settings, setting.RuleFlowLabel, label, "")
	w.addMask(a, setting.RuleFlowLabelMask, core.Some(mask.Or(setting.WholeFlowLabel)))
}
