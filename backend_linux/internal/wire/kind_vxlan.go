package wire

import "github.com/ifkit/ifkit/internal/setting"

var vxlan = driver{attrs: vxlanAttrs, underlay: &setting.VXLANUnderlay}

var vxlanAttrs = attrTable{
	1: {{setting: &setting.VXLANID, form: formUint32}},                     // IFLA_VXLAN_ID
	2: {{setting: &setting.VXLANRemote, form: formIPv4}},                   // IFLA_VXLAN_GROUP
	3: {{setting: &setting.VXLANUnderlay, form: formUint32, sparse: true}}, // IFLA_VXLAN_LINK
	4: {{setting: &setting.VXLANLocal, form: formIPv4}},                    // IFLA_VXLAN_LOCAL
	5: {{setting: &setting.VXLANTTL, form: formUint8}},                     // IFLA_VXLAN_TTL
	6: {{setting: &setting.VXLANTOS, form: formUint8}},                     // IFLA_VXLAN_TOS
	7: {{setting: &setting.VXLANLearning, form: formUint8}},                // IFLA_VXLAN_LEARNING
	8: {{setting: &setting.VXLANAgeing, form: formUint32}},                 // IFLA_VXLAN_AGEING
	9: {{setting: &setting.VXLANMaxEntries, form: formUint32}},             // IFLA_VXLAN_LIMIT
	10: { // IFLA_VXLAN_PORT_RANGE
		{setting: &setting.VXLANSourcePortMin, form: formBig32, mask: 0xffff0000},
		{setting: &setting.VXLANSourcePortMax, form: formBig32, mask: 0xffff},
	},
	11: {{setting: &setting.VXLANProxy, form: formUint8}},                                                         // IFLA_VXLAN_PROXY
	12: {{setting: &setting.VXLANRouteShortCircuit, form: formUint8}},                                             // IFLA_VXLAN_RSC
	13: {{setting: &setting.VXLANL2Miss, form: formUint8}},                                                        // IFLA_VXLAN_L2MISS
	14: {{setting: &setting.VXLANL3Miss, form: formUint8}},                                                        // IFLA_VXLAN_L3MISS
	15: {{setting: &setting.VXLANRemotePort, form: formBig16}},                                                    // IFLA_VXLAN_PORT
	16: {{setting: &setting.VXLANRemote, form: formIPv6}},                                                         // IFLA_VXLAN_GROUP6
	17: {{setting: &setting.VXLANLocal, form: formIPv6}},                                                          // IFLA_VXLAN_LOCAL6
	18: {{setting: &setting.VXLANUDPChecksum, form: formUint8}},                                                   // IFLA_VXLAN_UDP_CSUM
	19: {{setting: &setting.VXLANZeroChecksumTx, form: formUint8}},                                                // IFLA_VXLAN_UDP_ZERO_CSUM6_TX
	20: {{setting: &setting.VXLANZeroChecksumRx, form: formUint8}},                                                // IFLA_VXLAN_UDP_ZERO_CSUM6_RX
	21: {{setting: &setting.VXLANRemoteChecksumTx, form: formUint8}},                                              // IFLA_VXLAN_REMCSUM_TX
	22: {{setting: &setting.VXLANRemoteChecksumRx, form: formUint8}},                                              // IFLA_VXLAN_REMCSUM_RX
	23: {{setting: &setting.VXLANGroupPolicy, form: formPresence}},                                                // IFLA_VXLAN_GBP
	24: {{setting: &setting.VXLANRemoteChecksumNoPartial, form: formPresence}},                                    // IFLA_VXLAN_REMCSUM_NOPARTIAL
	25: {{setting: &setting.VXLANExternal, form: formUint8}},                                                      // IFLA_VXLAN_COLLECT_METADATA
	26: {{setting: &setting.VXLANFlowLabel, form: formBig32, mask: flowLabelMask}},                                // IFLA_VXLAN_LABEL
	27: {{setting: &setting.VXLANProtocolExtension, form: formPresence}},                                          // IFLA_VXLAN_GPE
	28: {{setting: &setting.VXLANTTLInherit, form: formAsked}},                                                    // IFLA_VXLAN_TTL_INHERIT
	29: {{setting: &setting.VXLANDontFragment, form: formUint8, words: dontFragmentWords}},                        // IFLA_VXLAN_DF
	30: {{setting: &setting.VXLANVNIFilter, form: formUint8}},                                                     // IFLA_VXLAN_VNIFILTER
	31: {{setting: &setting.VXLANLocalBypass, form: formUint8}},                                                   // IFLA_VXLAN_LOCALBYPASS
	32: {{setting: &setting.VXLANFlowLabelPolicy, form: formUint32, words: []word{{0, "fixed"}, {1, "inherit"}}}}, // IFLA_VXLAN_LABEL_POLICY
	33: {{setting: &setting.VXLANReservedBits, form: formBig64}},                                                  // IFLA_VXLAN_RESERVED_BITS
	34: {{setting: &setting.VXLANMulticastRoute, form: formUint8}},                                                // IFLA_VXLAN_MC_ROUTE
}
