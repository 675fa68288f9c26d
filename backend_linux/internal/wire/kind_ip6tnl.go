package wire

import "github.com/ifkit/ifkit/internal/setting"

var ip6tnl = driver{attrs: ip6tnlAttrs, underlay: &setting.TunnelUnderlay, update: updateWhole}

var ip6tnlAttrs = attrTable{
	1:  {{setting: &setting.TunnelUnderlay, form: formUint32, sparse: true}},                     // IFLA_IPTUN_LINK
	2:  {{setting: &setting.TunnelLocal, form: formIPv6, sparse: true}},                          // IFLA_IPTUN_LOCAL
	3:  {{setting: &setting.TunnelRemote, form: formIPv6, sparse: true}},                         // IFLA_IPTUN_REMOTE
	4:  {{setting: &setting.TunnelTTL, form: formUint8}},                                         // IFLA_IPTUN_TTL
	6:  {{setting: &setting.TunnelEncapsulationLimit, form: formUint8}},                          // IFLA_IPTUN_ENCAP_LIMIT
	7:  flowInfo,                                                                                 // IFLA_IPTUN_FLOWINFO
	8:  ipv6TunnelFlags,                                                                          // IFLA_IPTUN_FLAGS
	9:  {{setting: &setting.TunnelPayload, form: formUint8, words: payloadWords}},                // IFLA_IPTUN_PROTO
	15: {{setting: &setting.TunnelUDPEncapsulation, form: formUint16, words: udpEncapsulations}}, // IFLA_IPTUN_ENCAP_TYPE
	16: udpFlags,                                                                                 // IFLA_IPTUN_ENCAP_FLAGS
	17: {{setting: &setting.TunnelUDPSourcePort, form: formBig16}},                               // IFLA_IPTUN_ENCAP_SPORT
	18: {{setting: &setting.TunnelUDPRemotePort, form: formBig16}},                               // IFLA_IPTUN_ENCAP_DPORT
	19: {{setting: &setting.TunnelExternal, form: formPresence}},                                 // IFLA_IPTUN_COLLECT_METADATA
	20: {{setting: &setting.TunnelMark, form: formUint32}},                                       // IFLA_IPTUN_FWMARK
}
