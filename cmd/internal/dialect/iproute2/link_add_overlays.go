package iproute2

import (
	"cmp"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var dontFragmentWords = []string{"unset", "set", "inherit"}

var vxlanGrammar = kindGrammar{finish: (*kindWords).finishVXLAN, options: [][]linkOption{{
	{keyword: "id", take: (*kindWords).number, setting: &setting.VXLANID, most: most24, abbreviable: true},
	{keyword: "vni", take: (*kindWords).number, setting: &setting.VXLANID, most: most24, why: "invalid id", abbreviable: true},
	{keyword: "group", take: (*kindWords).overlayEnd, setting: &setting.VXLANRemote, abbreviable: true},
	{keyword: "remote", take: (*kindWords).overlayEnd, setting: &setting.VXLANRemote, abbreviable: true},
	{keyword: "local", take: (*kindWords).overlayEnd, setting: &setting.VXLANLocal, abbreviable: true},
	{keyword: "dev", take: (*kindWords).underlay, setting: &setting.VXLANUnderlay, abbreviable: true},
	{keyword: "ttl", take: (*kindWords).overlayTTL, setting: &setting.VXLANTTL, also: &setting.VXLANTTLInherit, abbreviable: true},
	{keyword: "hoplimit", take: (*kindWords).overlayTTL, setting: &setting.VXLANTTL, also: &setting.VXLANTTLInherit, abbreviable: true},
	{keyword: "tos", take: (*kindWords).tos, setting: &setting.VXLANTOS, abbreviable: true},
	{keyword: "df", take: (*kindWords).word, setting: &setting.VXLANDontFragment, words: dontFragmentWords},
	{keyword: "flowlabel", take: (*kindWords).number, setting: &setting.VXLANFlowLabel, most: most20},
	{
		keyword: "ageing", take: (*kindWords).number, setting: &setting.VXLANAgeing, abbreviable: true,
		most: most32, why: "ageing timer", words: []string{"none"},
	},
	{
		keyword: "maxaddress", take: (*kindWords).number, setting: &setting.VXLANMaxEntries, abbreviable: true,
		most: most32, why: "max addresses", words: []string{"unlimited"},
	},
	{keyword: "port", take: (*kindWords).sourcePorts, setting: &setting.VXLANSourcePortMin, abbreviable: true},
	{keyword: "srcport", take: (*kindWords).sourcePorts, setting: &setting.VXLANSourcePortMin, abbreviable: true},
	{keyword: "dstport", take: (*kindWords).remotePort, setting: &setting.VXLANRemotePort, why: "dst port"},
	{keyword: "learning", take: (*kindWords).flag, setting: &setting.VXLANLearning, negatable: true},
	{keyword: "proxy", take: (*kindWords).flag, setting: &setting.VXLANProxy, negatable: true},
	{keyword: "rsc", take: (*kindWords).flag, setting: &setting.VXLANRouteShortCircuit, negatable: true},
	{keyword: "l2miss", take: (*kindWords).flag, setting: &setting.VXLANL2Miss, negatable: true},
	{keyword: "l3miss", take: (*kindWords).flag, setting: &setting.VXLANL3Miss, negatable: true},
	{keyword: "udpcsum", take: (*kindWords).flag, setting: &setting.VXLANUDPChecksum, negatable: true},
	{keyword: "udp6zerocsumtx", take: (*kindWords).flag, setting: &setting.VXLANZeroChecksumTx, negatable: true},
	{keyword: "udp6zerocsumrx", take: (*kindWords).flag, setting: &setting.VXLANZeroChecksumRx, negatable: true},
	{keyword: "remcsumtx", take: (*kindWords).flag, setting: &setting.VXLANRemoteChecksumTx, negatable: true},
	{keyword: "remcsumrx", take: (*kindWords).flag, setting: &setting.VXLANRemoteChecksumRx, negatable: true},
	{keyword: "external", take: (*kindWords).flag, setting: &setting.VXLANExternal, negatable: true},
	{keyword: "gbp", take: (*kindWords).flag, setting: &setting.VXLANGroupPolicy},
	{keyword: "vnifilter", take: (*kindWords).flag, setting: &setting.VXLANVNIFilter, negatable: true, since: 519},
	{keyword: "localbypass", take: (*kindWords).flag, setting: &setting.VXLANLocalBypass, negatable: true, since: 605},
	{keyword: "mcroute", take: (*kindWords).flag, setting: &setting.VXLANMulticastRoute, negatable: true, since: 617},
}}}

func (k *kindWords) finishVXLAN() {
	external := k.isOn(&setting.VXLANExternal)
	remote, _ := parseAddr(k.value(&setting.VXLANRemote).Text, core.AnyFamily)
	if !external && k.isOn(&setting.VXLANVNIFilter) {
		k.complain("vxlan: vnifilter is valid only when 'external' is set")
	}
	k.needIDOrExternal("vxlan", &setting.VXLANID, external)
	if remote.IsMulticast() && !k.wasGiven(&setting.VXLANUnderlay) {
		k.complain("vxlan: 'group' requires 'dev' to be specified")
	}
	if !k.wasGiven(&setting.VXLANRemotePort) {
		k.warning = `vxlan: destination port not specified
Will use Linux kernel default (non-standard value)
Use 'dstport 4789' to get the IANA assigned value
Use 'dstport 0' to get default and quiet this message
`
	}
	k.putDefault(&setting.VXLANLearning, 1-k.value(&setting.VXLANExternal).Number, "")
	if k.endFamily == core.AnyFamily && k.a.family == core.IPv6 {
		k.put(&setting.VXLANRemote, 0, "::") // the kernel's default is IPv4
	}
}

func (k *kindWords) needIDOrExternal(kind string, id *setting.Definition, external bool) {
	switch hasID := k.wasGiven(id); {
	case external && hasID:
		k.complain(kind + ": both 'external' and vni cannot be specified")
	case !external && !hasID:
		k.complain(kind + ": missing virtual network identifier")
	}
}

func (k *kindWords) overlayEnd(o *linkOption) {
	addr := k.a.addr(k.endFamily)
	if addr.IsMulticast() != (o.keyword == "group") {
		k.a.wrong("invalid " + o.keyword + " address")
	}
	k.endFamily = cmp.Or(k.endFamily, core.FamilyOf(addr))
	k.put(o.setting, 0, addr.String())
}

func (k *kindWords) overlayTTL(o *linkOption) {
	switch a := k.a; {
	case a.is("inherit"):
		k.put(o.also, 1, "")
	case a.is("auto"):
		k.put(o.setting, 0, "")
	default:
		ttl := a.number(32, "invalid TTL")
		if ttl > most8 {
			a.wrong("TTL must be <= 255")
		}
		k.put(o.setting, ttl, "")
	}
}

func (k *kindWords) tos(o *linkOption) {
	if k.a.is("inherit") {
		k.put(o.setting, 1, "")
	} else {
		k.put(o.setting, uint64(k.a.named(&k.a.files.DSFields, "bad TOS value")), "")
	}
}

func (k *kindWords) sourcePorts(*linkOption) {
	k.put(&setting.VXLANSourcePortMin, k.a.number(16, "min port"), "")
	k.put(&setting.VXLANSourcePortMax, k.a.number(16, "max port"), "")
}

// remotePort leaves the port 0 to the kernel's default.
func (k *kindWords) remotePort(o *linkOption) {
	if port := k.a.number(16, o.why); port != 0 {
		k.put(o.setting, port, "")
	}
}

var geneveGrammar = kindGrammar{finish: (*kindWords).finishGeneve, options: [][]linkOption{{
	{keyword: "id", take: (*kindWords).number, setting: &setting.GeneveID, most: most24},
	{keyword: "vni", take: (*kindWords).number, setting: &setting.GeneveID, most: most24, why: "invalid id"},
	{keyword: "remote", take: (*kindWords).overlayEnd, setting: &setting.TunnelRemote},
	{keyword: "ttl", take: (*kindWords).overlayTTL, setting: &setting.TunnelTTL, also: &setting.GeneveTTLInherit},
	{keyword: "tos", take: (*kindWords).tos, setting: &setting.TunnelTOS},
	{keyword: "df", take: (*kindWords).word, setting: &setting.GeneveDontFragment, words: dontFragmentWords},
	{keyword: "flowlabel", take: (*kindWords).number, setting: &setting.TunnelFlowLabel, most: most20},
	{keyword: "dstport", take: (*kindWords).remotePort, setting: &setting.GeneveRemotePort, why: "dstport"},
	{keyword: "external", take: (*kindWords).flag, setting: &setting.TunnelExternal, negatable: true},
	{keyword: "udpcsum", take: (*kindWords).flag, setting: &setting.GeneveUDPChecksum, negatable: true},
	{keyword: "udp6zerocsumtx", take: (*kindWords).flag, setting: &setting.GeneveZeroChecksumTx, negatable: true},
	{keyword: "udp6zerocsumrx", take: (*kindWords).flag, setting: &setting.GeneveZeroChecksumRx, negatable: true},
	{keyword: "innerprotoinherit", take: (*kindWords).flag, setting: &setting.GeneveInnerProtocolInherit, since: 518},
}}}

func (k *kindWords) finishGeneve() {
	external := k.isOn(&setting.TunnelExternal)
	k.needIDOrExternal("geneve", &setting.GeneveID, external)
	if !external && !k.wasGiven(&setting.TunnelRemote) {
		k.complain("geneve: remote link partner not specified")
	}
}

var bareUDPGrammar = kindGrammar{finish: (*kindWords).finishBareUDP, options: [][]linkOption{{
	{keyword: "dstport", take: (*kindWords).number, setting: &setting.BareUDPRemotePort, most: most16, why: "dstport"},
	{keyword: "ethertype", take: (*kindWords).etherType, setting: &setting.BareUDPEtherType},
	{keyword: "srcportmin", take: (*kindWords).number, setting: &setting.BareUDPSourcePortMin, most: most16, why: "srcportmin"},
	{keyword: "multiproto", take: (*kindWords).flag, setting: &setting.BareUDPMultiProtocol, negatable: true},
}}}

func (k *kindWords) etherType(o *linkOption) {
	word := k.a.nextKeyword()
	number, ok := parseNumber(word, 16)
	for _, known := range &printer.BareUDPEtherTypes {
		if known.Name == word {
			number, ok = known.Number, true
		}
	}
	if !ok {
		k.a.notNative()
	}
	k.put(o.setting, number, "")
}

func (k *kindWords) finishBareUDP() {
	k.need(&setting.BareUDPRemotePort, "dstport")
	k.need(&setting.BareUDPEtherType, "ethertype")
}

func (k *kindWords) need(definition *setting.Definition, keyword string) {
	if !k.wasGiven(definition) {
		k.a.fail(cli.Exitf(statusUsage, "Error: argument \"%s\" is required\n", keyword))
	}
}
