package iproute2

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var (
	ipipGrammar = kindGrammar{family: core.IPv4, finish: (*kindWords).finishIPIP, options: [][]linkOption{
		tunnelEndOptions, ipv4HeaderOptions, udpOptions, externalOption,
		{{keyword: "mode", take: (*kindWords).word, setting: &setting.TunnelPayload, words: []string{"ipip=ipv4", "mplsip=mpls", "any"}}},
	}}
	sitGrammar = kindGrammar{family: core.IPv4, finish: (*kindWords).finishIPIP, options: [][]linkOption{
		tunnelEndOptions, ipv4HeaderOptions, udpOptions, {
			{keyword: "mode", take: (*kindWords).word, setting: &setting.TunnelPayload, words: []string{"ip6ip=ipv6", "ipip=ipv4", "mplsip=mpls", "any"}},
			{keyword: "isatap", take: (*kindWords).flag, setting: &setting.SITISATAP},
			{keyword: "6rd-prefix", take: (*kindWords).prefix, setting: &setting.SIT6RDPrefix, also: &setting.SIT6RDPrefixLength},
			{keyword: "6rd-relay_prefix", take: (*kindWords).prefix, setting: &setting.SIT6RDRelayPrefix, also: &setting.SIT6RDRelayPrefixLength},
		},
	}}
	ip6tnlGrammar = kindGrammar{family: core.IPv6, finish: (*kindWords).finishIPv6Tunnel, options: [][]linkOption{
		tunnelEndOptions, ipv6HeaderOptions, udpOptions, externalOption,
		{{keyword: "mode", take: (*kindWords).word, setting: &setting.TunnelPayload, words: []string{"ip6ip6=ipv6", "ipip6=ipv4", "ip4ip6=ipv4", "any"}}},
	}}
	greGrammar = kindGrammar{family: core.IPv4, finish: (*kindWords).finishGRE, options: [][]linkOption{
		tunnelEndOptions, ipv4HeaderOptions, udpOptions, externalOption, keyOptions, greOptions, ignoreDFOption,
	}}
	erspanGrammar = kindGrammar{family: core.IPv4, finish: (*kindWords).finishGRE, options: [][]linkOption{
		tunnelEndOptions, ipv4HeaderOptions, udpOptions, externalOption, keyOptions, greOptions, ignoreDFOption, erspanOptions,
	}}
	gre6Grammar = kindGrammar{family: core.IPv6, finish: (*kindWords).finishIPv6Tunnel, options: [][]linkOption{
		tunnelEndOptions, ipv6HeaderOptions, udpOptions, externalOption, keyOptions, greOptions,
	}}
	erspan6Grammar = kindGrammar{family: core.IPv6, finish: (*kindWords).finishIPv6Tunnel, options: [][]linkOption{
		tunnelEndOptions, ipv6HeaderOptions, udpOptions, externalOption, keyOptions, greOptions, erspanOptions,
	}}
	vtiGrammar  = kindGrammar{family: core.IPv4, options: [][]linkOption{tunnelEndOptions, keyOptions, markOption}}
	vti6Grammar = kindGrammar{family: core.IPv6, options: [][]linkOption{tunnelEndOptions, keyOptions, markOption}}
	xfrmGrammar = kindGrammar{finish: (*kindWords).finishXFRM, options: [][]linkOption{{
		{keyword: "dev", take: (*kindWords).underlay, setting: &setting.XFRMUnderlay},
		{keyword: "if_id", take: (*kindWords).number, setting: &setting.XFRMID, most: most32, why: "if_id value is invalid"},
		{keyword: "external", take: (*kindWords).flag, setting: &setting.TunnelExternal, since: 601},
	}}}
)

var (
	tunnelEndOptions = []linkOption{
		{keyword: "remote", take: (*kindWords).tunnelEnd, setting: &setting.TunnelRemote},
		{keyword: "local", take: (*kindWords).tunnelEnd, setting: &setting.TunnelLocal},
		{keyword: "dev", take: (*kindWords).underlay, setting: &setting.TunnelUnderlay},
	}
	ipv4HeaderOptions = []linkOption{
		{keyword: "ttl", take: (*kindWords).number, setting: &setting.TunnelTTL, most: most8, why: "invalid TTL\n", words: []string{"inherit"}},
		{keyword: "tos", take: (*kindWords).tos, setting: &setting.TunnelTOS},
		{keyword: "pmtudisc", take: (*kindWords).flag, setting: &setting.TunnelPathMTUDiscovery, negatable: true},
		{keyword: "fwmark", take: (*kindWords).number, setting: &setting.TunnelMark, most: most32, why: "invalid fwmark\n"},
	}
	ipv6HeaderOptions = []linkOption{
		{keyword: "ttl", take: (*kindWords).number, setting: &setting.TunnelTTL, most: most8, why: "invalid HLIM\n", words: []string{"inherit"}},
		{keyword: "hoplimit", take: (*kindWords).number, setting: &setting.TunnelTTL, most: most8, why: "invalid HLIM\n", words: []string{"inherit"}},
		{keyword: "tos", take: (*kindWords).hexOrInherit, setting: &setting.TunnelTOS, also: &setting.TunnelTOSInherit, most: most8},
		{keyword: "tclass", take: (*kindWords).hexOrInherit, setting: &setting.TunnelTOS, also: &setting.TunnelTOSInherit, most: most8},
		{keyword: "flowlabel", take: (*kindWords).hexOrInherit, setting: &setting.TunnelFlowLabel, also: &setting.TunnelFlowLabelInherit, most: most20},
		{keyword: "dscp", take: (*kindWords).numberOrSwitch, also: &setting.TunnelCopyDSCP, words: []string{"inherit"}},
		{
			keyword: "encaplimit", take: (*kindWords).numberOrSwitch, words: []string{"none"}, most: most8,
			setting: &setting.TunnelEncapsulationLimit, also: &setting.TunnelNoEncapsulationLimit,
		},
		{
			keyword: "fwmark", take: (*kindWords).numberOrSwitch, words: []string{"inherit"}, most: most32,
			setting: &setting.TunnelMark, also: &setting.TunnelMarkInherit,
		},
		{keyword: "allow-localremote", take: (*kindWords).flag, setting: &setting.TunnelAllowLocalRemote, negatable: true},
	}
	udpOptions = []linkOption{
		{keyword: "encap", take: (*kindWords).word, setting: &setting.TunnelUDPEncapsulation, words: []string{"none", "fou", "gue"}},
		{keyword: "encap-sport", take: (*kindWords).number, setting: &setting.TunnelUDPSourcePort, most: most16, why: "Invalid source port.", words: []string{"auto"}},
		{keyword: "encap-dport", take: (*kindWords).number, setting: &setting.TunnelUDPRemotePort, most: most16, why: "Invalid destination port."},
		{keyword: "encap-csum", take: (*kindWords).flag, setting: &setting.TunnelUDPChecksum, negatable: true},
		{keyword: "encap-udp6-csum", take: (*kindWords).flag, setting: &setting.TunnelUDP6Checksum, negatable: true},
		{keyword: "encap-remcsum", take: (*kindWords).flag, setting: &setting.TunnelRemoteChecksum, negatable: true},
	}
	keyOptions = []linkOption{
		{keyword: "key", take: (*kindWords).key, setting: &setting.TunnelInputKey, also: &setting.TunnelOutputKey},
		{keyword: "ikey", take: (*kindWords).key, setting: &setting.TunnelInputKey},
		{keyword: "okey", take: (*kindWords).key, setting: &setting.TunnelOutputKey},
	}
	greOptions = []linkOption{
		{keyword: "seq", take: (*kindWords).flag, setting: &setting.GREInputSequence, also: &setting.GREOutputSequence, negatable: true},
		{keyword: "iseq", take: (*kindWords).flag, setting: &setting.GREInputSequence, negatable: true},
		{keyword: "oseq", take: (*kindWords).flag, setting: &setting.GREOutputSequence, negatable: true},
		{keyword: "csum", take: (*kindWords).flag, setting: &setting.GREInputChecksum, also: &setting.GREOutputChecksum, negatable: true},
		{keyword: "icsum", take: (*kindWords).flag, setting: &setting.GREInputChecksum, negatable: true},
		{keyword: "ocsum", take: (*kindWords).flag, setting: &setting.GREOutputChecksum, negatable: true},
	}
	erspanOptions = []linkOption{
		{keyword: "erspan", take: (*kindWords).erspanIndex, setting: &setting.ERSPANIndex, most: most20},
		{keyword: "erspan_ver", take: (*kindWords).number, setting: &setting.ERSPANVersion, most: 2, why: "erspan version must be 0/1/2\n"},
		{keyword: "erspan_dir", take: (*kindWords).word, setting: &setting.ERSPANDirection, words: []string{"ingress", "egress"}},
		{keyword: "erspan_hwid", take: (*kindWords).number, setting: &setting.ERSPANHardwareID, most: most16, why: "invalid erspan hwid\n"},
	}
	externalOption = []linkOption{{keyword: "external", take: (*kindWords).flag, setting: &setting.TunnelExternal}}
	ignoreDFOption = []linkOption{{keyword: "ignore-df", take: (*kindWords).flag, setting: &setting.GREIgnoreDontFragment, negatable: true}}
	markOption     = []linkOption{{keyword: "fwmark", take: (*kindWords).number, setting: &setting.TunnelMark, most: most32, why: "invalid fwmark\n"}}
)

// isExternal reports whether routes choose the tunnel's ends. ip then drops
// every option but the mode, which is left to it.
func (k *kindWords) isExternal() bool {
	isDropped := func(given *setting.Definition) bool {
		return given != &setting.TunnelExternal && given != &setting.TunnelPayload
	}
	external := k.isOn(&setting.TunnelExternal)
	if external && slices.ContainsFunc(k.given, isDropped) {
		k.a.fail(cli.NotNative("external"))
	}
	return external
}

func (k *kindWords) finishIPIP() {
	k.putDefault(&setting.TunnelPayload, 0, "any")
	if k.isExternal() {
		return
	}
	k.putDefault(&setting.TunnelPathMTUDiscovery, 1, "")
	k.putDefault(&setting.TunnelTTL, 0, "")
	if k.isOn(&setting.TunnelTTL) && !k.isOn(&setting.TunnelPathMTUDiscovery) {
		k.a.fail(cli.Exitf(statusUsage, "ttl != 0 and nopmtudisc are incompatible\n"))
	}
}

func (k *kindWords) finishGRE() {
	if k.isExternal() {
		return
	}
	k.putDefault(&setting.TunnelPathMTUDiscovery, 1, "")
	remote, _ := netip.ParseAddr(k.value(&setting.TunnelRemote).Text)
	if !remote.IsMulticast() {
		return
	}
	// A tunnel to a group is keyed by the group's address, unless it has a key.
	for _, key := range [...]*setting.Definition{&setting.TunnelInputKey, &setting.TunnelOutputKey} {
		if !k.isOn(key) {
			k.put(key, uint64(ipv4Bits(remote)), "")
		}
	}
	if k.value(&setting.TunnelLocal).Text == "" {
		k.complain("A broadcast tunnel requires a source address.")
	}
}

func (k *kindWords) finishIPv6Tunnel() {
	const usualHopLimit, usualEncapsulationLimit = 64, 4
	if !k.isExternal() {
		k.putDefault(&setting.TunnelTTL, usualHopLimit, "")
		k.putDefault(&setting.TunnelEncapsulationLimit, usualEncapsulationLimit, "")
		k.putDefault(&setting.TunnelUDP6Checksum, 1, "")
	}
}

func (k *kindWords) finishXFRM() {
	// Releases differ in what they make of an ID that is 0 or missing.
	if !k.isExternal() && !k.isOn(&setting.XFRMID) {
		k.a.fail(cli.NotNative("if_id"))
	}
}

func (k *kindWords) tunnelEnd(o *linkOption) {
	if k.a.is("any") {
		return
	}
	if addr := k.a.addr(k.endFamily); !addr.IsUnspecified() {
		k.put(o.setting, 0, addr.String())
	}
}

func (k *kindWords) prefix(o *linkOption) {
	family := core.IPv4
	if o.setting == &setting.SIT6RDPrefix {
		family = core.IPv6
	}
	p := k.a.prefix(family)
	if p.wildcard {
		k.a.notNative()
	}
	k.put(o.setting, 0, p.Addr().String())
	k.put(o.also, uint64(max(p.Bits(), 0)), "")
}

// key takes a number, or one written as an IPv4 address.
func (k *kindWords) key(o *linkOption) {
	word := k.a.next()
	n, ok := parseNumber(word, 32)
	if addr, dotted := parseIPv4(word); dotted && strings.Contains(word, ".") {
		n, ok = uint64(ipv4Bits(addr)), true
	}
	if !ok {
		k.a.fail(cli.Exitf(statusUsage, "invalid value for \"%s\": \"%s\"; it should be an unsigned integer\n", o.keyword, word))
	}
	k.put(o.setting, n, "")
	if o.also != nil {
		k.put(o.also, n, "")
	}
}

func (k *kindWords) erspanIndex(o *linkOption) {
	k.number(o)
	if !k.isOn(o.setting) {
		k.a.wrong("erspan index must be > 0 and <= 20-bit\n")
	}
}

func (k *kindWords) hexOrInherit(o *linkOption) {
	if k.a.is("inherit") {
		k.put(o.also, 1, "")
		return
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(k.a.next(), "0x"), 16, 32)
	if err != nil || n > o.most {
		k.a.notNative()
	}
	k.put(o.setting, n, "")
}

// numberOrSwitch takes a word that switches the second setting on, or else a number for the first.
func (k *kindWords) numberOrSwitch(o *linkOption) {
	switch {
	case k.a.is(o.words[0]):
		k.put(o.also, 1, "")
	case o.setting != nil:
		k.number(o)
	default:
		k.a.next()
		k.a.wrong("not " + o.words[0])
	}
}
