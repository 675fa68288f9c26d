package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var geneve = driver{attrs: geneveAttrs, standsAlone: true, complete: preferOwnTTL}

var geneveAttrs = attrTable{
	1:  {{setting: &setting.GeneveID, form: formUint32}},                                    // IFLA_GENEVE_ID
	2:  {{setting: &setting.TunnelRemote, form: formIPv4, sparse: true}},                    // IFLA_GENEVE_REMOTE
	3:  {{setting: &setting.TunnelTTL, form: formUint8}},                                    // IFLA_GENEVE_TTL
	4:  {{setting: &setting.TunnelTOS, form: formUint8}},                                    // IFLA_GENEVE_TOS
	5:  {{setting: &setting.GeneveRemotePort, form: formBig16}},                             // IFLA_GENEVE_PORT
	6:  {{setting: &setting.TunnelExternal, form: formPresence}},                            // IFLA_GENEVE_COLLECT_METADATA
	7:  {{setting: &setting.TunnelRemote, form: formIPv6, sparse: true}},                    // IFLA_GENEVE_REMOTE6
	8:  {{setting: &setting.GeneveUDPChecksum, form: formUint8}},                            // IFLA_GENEVE_UDP_CSUM
	9:  {{setting: &setting.GeneveZeroChecksumTx, form: formUint8}},                         // IFLA_GENEVE_UDP_ZERO_CSUM6_TX
	10: {{setting: &setting.GeneveZeroChecksumRx, form: formUint8}},                         // IFLA_GENEVE_UDP_ZERO_CSUM6_RX
	11: {{setting: &setting.TunnelFlowLabel, form: formBig32, mask: flowLabelMask}},         // IFLA_GENEVE_LABEL
	12: {{setting: &setting.GeneveTTLInherit, form: formUint8}},                             // IFLA_GENEVE_TTL_INHERIT
	13: {{setting: &setting.GeneveDontFragment, form: formUint8, words: dontFragmentWords}}, // IFLA_GENEVE_DF
	14: {{setting: &setting.GeneveInnerProtocolInherit, form: formPresence}},                // IFLA_GENEVE_INNER_PROTO_INHERIT
	15: { // IFLA_GENEVE_PORT_RANGE
		{setting: &setting.GeneveSourcePortMin, form: formBig32, mask: 0xffff0000},
		{setting: &setting.GeneveSourcePortMax, form: formBig32, mask: 0xffff},
	},
	16: {{setting: &setting.GeneveGROHint, form: formPresence}}, // IFLA_GENEVE_GRO_HINT
}

// preferOwnTTL says "do not inherit" by sending a TTL. The kernel ignores the
// TTL beside ttl_inherit, even if that is off.
func preferOwnTTL(wanted, current core.Settings) core.Settings {
	own := without(wanted, core.Setting{Name: setting.GeneveTTLInherit.Name})
	if len(own) < len(wanted) && !lists(own, &setting.TunnelTTL) {
		old, _ := current.Lookup(setting.TunnelTTL.Name)
		return append(own, core.Setting{Name: setting.TunnelTTL.Name, Number: old.Number})
	}
	return own
}
