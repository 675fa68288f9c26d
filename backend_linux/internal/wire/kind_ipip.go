package wire

import "github.com/ifkit/ifkit/internal/setting"

var (
	ipip = driver{
		attrs: ipipAttrs, underlay: &setting.TunnelUnderlay, update: updateWhole,
		lacks: []*setting.Definition{
			&setting.SITISATAP, &setting.SIT6RDPrefix, &setting.SIT6RDPrefixLength,
			&setting.SIT6RDRelayPrefix, &setting.SIT6RDRelayPrefixLength,
		},
	}
	sit = driver{attrs: ipipAttrs, underlay: &setting.TunnelUnderlay, update: updateWhole, lacks: []*setting.Definition{&setting.TunnelExternal}}
)

var ipipAttrs = attrTable{
	1:  {{setting: &setting.TunnelUnderlay, form: formUint32, sparse: true}},                     // IFLA_IPTUN_LINK
	2:  {{setting: &setting.TunnelLocal, form: formIPv4, sparse: true}},                          // IFLA_IPTUN_LOCAL
	3:  {{setting: &setting.TunnelRemote, form: formIPv4, sparse: true}},                         // IFLA_IPTUN_REMOTE
	4:  {{setting: &setting.TunnelTTL, form: formUint8}},                                         // IFLA_IPTUN_TTL
	5:  {{setting: &setting.TunnelTOS, form: formUint8}},                                         // IFLA_IPTUN_TOS
	8:  {{setting: &setting.SITISATAP, form: formUint16, mask: 1 << 0}},                          // IFLA_IPTUN_FLAGS
	9:  {{setting: &setting.TunnelPayload, form: formUint8, words: payloadWords}},                // IFLA_IPTUN_PROTO
	10: {{setting: &setting.TunnelPathMTUDiscovery, form: formUint8}},                            // IFLA_IPTUN_PMTUDISC
	11: {{setting: &setting.SIT6RDPrefix, form: formIPv6}},                                       // IFLA_IPTUN_6RD_PREFIX
	12: {{setting: &setting.SIT6RDRelayPrefix, form: formIPv4}},                                  // IFLA_IPTUN_6RD_RELAY_PREFIX
	13: {{setting: &setting.SIT6RDPrefixLength, form: formUint16}},                               // IFLA_IPTUN_6RD_PREFIXLEN
	14: {{setting: &setting.SIT6RDRelayPrefixLength, form: formUint16}},                          // IFLA_IPTUN_6RD_RELAY_PREFIXLEN
	15: {{setting: &setting.TunnelUDPEncapsulation, form: formUint16, words: udpEncapsulations}}, // IFLA_IPTUN_ENCAP_TYPE
	16: udpFlags,                                                                                 // IFLA_IPTUN_ENCAP_FLAGS
	17: {{setting: &setting.TunnelUDPSourcePort, form: formBig16}},                               // IFLA_IPTUN_ENCAP_SPORT
	18: {{setting: &setting.TunnelUDPRemotePort, form: formBig16}},                               // IFLA_IPTUN_ENCAP_DPORT
	19: {{setting: &setting.TunnelExternal, form: formPresence}},                                 // IFLA_IPTUN_COLLECT_METADATA
	20: {{setting: &setting.TunnelMark, form: formUint32}},                                       // IFLA_IPTUN_FWMARK
}
