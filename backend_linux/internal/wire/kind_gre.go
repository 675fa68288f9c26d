package wire

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var (
	gre     = driver{attrs: greAttrs, underlay: &setting.TunnelUnderlay, update: updateWhole, complete: useKeys, lacks: erspanOnly}
	erspan  = driver{attrs: greAttrs, underlay: &setting.TunnelUnderlay, update: updateWhole, complete: useKeys}
	gre6    = driver{attrs: gre6Attrs, underlay: &setting.TunnelUnderlay, update: updateWhole, complete: useKeys, lacks: erspanOnly}
	erspan6 = driver{attrs: gre6Attrs, underlay: &setting.TunnelUnderlay, update: updateWhole, complete: useKeys}

	erspanOnly       = []*setting.Definition{&setting.ERSPANIndex, &setting.ERSPANDirection, &setting.ERSPANHardwareID}
	erspanDirections = []word{{0, "ingress"}, {1, "egress"}}
)

// The flags of a GRE header (RFC 2890).
const (
	greChecksum = 0x8000
	greKey      = 0x2000
	greSequence = 0x1000
)

var (
	greInputFlags = []field{
		{setting: &setting.GREInputChecksum, form: formBig16, mask: greChecksum},
		{setting: &setting.GREInputKeyed, form: formBig16, mask: greKey},
		{setting: &setting.GREInputSequence, form: formBig16, mask: greSequence},
	}
	greOutputFlags = []field{
		{setting: &setting.GREOutputChecksum, form: formBig16, mask: greChecksum},
		{setting: &setting.GREOutputKeyed, form: formBig16, mask: greKey},
		{setting: &setting.GREOutputSequence, form: formBig16, mask: greSequence},
	}
)

var greAttrs = attrTable{
	1:  {{setting: &setting.TunnelUnderlay, form: formUint32, sparse: true}},                     // IFLA_GRE_LINK
	2:  greInputFlags,                                                                            // IFLA_GRE_IFLAGS
	3:  greOutputFlags,                                                                           // IFLA_GRE_OFLAGS
	4:  {{setting: &setting.TunnelInputKey, form: formBig32}},                                    // IFLA_GRE_IKEY
	5:  {{setting: &setting.TunnelOutputKey, form: formBig32}},                                   // IFLA_GRE_OKEY
	6:  {{setting: &setting.TunnelLocal, form: formIPv4, sparse: true}},                          // IFLA_GRE_LOCAL
	7:  {{setting: &setting.TunnelRemote, form: formIPv4, sparse: true}},                         // IFLA_GRE_REMOTE
	8:  {{setting: &setting.TunnelTTL, form: formUint8}},                                         // IFLA_GRE_TTL
	9:  {{setting: &setting.TunnelTOS, form: formUint8}},                                         // IFLA_GRE_TOS
	10: {{setting: &setting.TunnelPathMTUDiscovery, form: formUint8}},                            // IFLA_GRE_PMTUDISC
	14: {{setting: &setting.TunnelUDPEncapsulation, form: formUint16, words: udpEncapsulations}}, // IFLA_GRE_ENCAP_TYPE
	15: udpFlags,                                                                                 // IFLA_GRE_ENCAP_FLAGS
	16: {{setting: &setting.TunnelUDPSourcePort, form: formBig16}},                               // IFLA_GRE_ENCAP_SPORT
	17: {{setting: &setting.TunnelUDPRemotePort, form: formBig16}},                               // IFLA_GRE_ENCAP_DPORT
	18: {{setting: &setting.TunnelExternal, form: formPresence}},                                 // IFLA_GRE_COLLECT_METADATA
	19: {{setting: &setting.GREIgnoreDontFragment, form: formUint8}},                             // IFLA_GRE_IGNORE_DF
	20: {{setting: &setting.TunnelMark, form: formUint32}},                                       // IFLA_GRE_FWMARK
	21: {{setting: &setting.ERSPANIndex, form: formUint32}},                                      // IFLA_GRE_ERSPAN_INDEX
	22: {{setting: &setting.ERSPANVersion, form: formUint8}},                                     // IFLA_GRE_ERSPAN_VER
	23: {{setting: &setting.ERSPANDirection, form: formUint8, words: erspanDirections}},          // IFLA_GRE_ERSPAN_DIR
	24: {{setting: &setting.ERSPANHardwareID, form: formUint16}},                                 // IFLA_GRE_ERSPAN_HWID
}

var gre6Attrs = attrTable{
	1:  {{setting: &setting.TunnelUnderlay, form: formUint32, sparse: true}},                     // IFLA_GRE_LINK
	2:  greInputFlags,                                                                            // IFLA_GRE_IFLAGS
	3:  greOutputFlags,                                                                           // IFLA_GRE_OFLAGS
	4:  {{setting: &setting.TunnelInputKey, form: formBig32}},                                    // IFLA_GRE_IKEY
	5:  {{setting: &setting.TunnelOutputKey, form: formBig32}},                                   // IFLA_GRE_OKEY
	6:  {{setting: &setting.TunnelLocal, form: formIPv6, sparse: true}},                          // IFLA_GRE_LOCAL
	7:  {{setting: &setting.TunnelRemote, form: formIPv6, sparse: true}},                         // IFLA_GRE_REMOTE
	8:  {{setting: &setting.TunnelTTL, form: formUint8}},                                         // IFLA_GRE_TTL
	11: {{setting: &setting.TunnelEncapsulationLimit, form: formUint8}},                          // IFLA_GRE_ENCAP_LIMIT
	12: flowInfo,                                                                                 // IFLA_GRE_FLOWINFO
	13: ipv6TunnelFlags,                                                                          // IFLA_GRE_FLAGS
	14: {{setting: &setting.TunnelUDPEncapsulation, form: formUint16, words: udpEncapsulations}}, // IFLA_GRE_ENCAP_TYPE
	15: udpFlags,                                                                                 // IFLA_GRE_ENCAP_FLAGS
	16: {{setting: &setting.TunnelUDPSourcePort, form: formBig16}},                               // IFLA_GRE_ENCAP_SPORT
	17: {{setting: &setting.TunnelUDPRemotePort, form: formBig16}},                               // IFLA_GRE_ENCAP_DPORT
	18: {{setting: &setting.TunnelExternal, form: formPresence}},                                 // IFLA_GRE_COLLECT_METADATA
	20: {{setting: &setting.TunnelMark, form: formUint32}},                                       // IFLA_GRE_FWMARK
	21: {{setting: &setting.ERSPANIndex, form: formUint32}},                                      // IFLA_GRE_ERSPAN_INDEX
	22: {{setting: &setting.ERSPANVersion, form: formUint8}},                                     // IFLA_GRE_ERSPAN_VER
	23: {{setting: &setting.ERSPANDirection, form: formUint8, words: erspanDirections}},          // IFLA_GRE_ERSPAN_DIR
	24: {{setting: &setting.ERSPANHardwareID, form: formUint16}},                                 // IFLA_GRE_ERSPAN_HWID
}

// useKeys switches on each key that is given, unless the list says otherwise.
func useKeys(wanted, _ core.Settings) core.Settings {
	for _, way := range [...]struct{ key, keyed *setting.Definition }{
		{&setting.TunnelInputKey, &setting.GREInputKeyed}, {&setting.TunnelOutputKey, &setting.GREOutputKeyed},
	} {
		if lists(wanted, way.key) && !lists(wanted, way.keyed) {
			wanted = append(slices.Clip(wanted), core.Setting{Name: way.keyed.Name, Number: 1})
		}
	}
	return wanted
}
