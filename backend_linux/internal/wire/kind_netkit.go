package wire

import "github.com/ifkit/ifkit/internal/setting"

var netkit = driver{attrs: netkitAttrs, standsAlone: true, peer: 1} // IFLA_NETKIT_PEER_INFO

var (
	netkitPolicies = []word{{0, "forward"}, {2, "blackhole"}}
	netkitScrubs   = []word{{0, "none"}, {1, "default"}}
)

var netkitAttrs = attrTable{
	2:  {{setting: &setting.NetkitPrimary, form: formUint8}},                                             // IFLA_NETKIT_PRIMARY
	3:  {{setting: &setting.NetkitPolicy, form: formUint32, words: netkitPolicies}},                      // IFLA_NETKIT_POLICY
	4:  {{setting: &setting.NetkitPeerPolicy, form: formUint32, words: netkitPolicies}},                  // IFLA_NETKIT_PEER_POLICY
	5:  {{setting: &setting.NetkitMode, form: formUint32, words: []word{{0, "l2"}, {1, "l3"}}}},          // IFLA_NETKIT_MODE
	6:  {{setting: &setting.NetkitScrub, form: formUint32, words: netkitScrubs}},                         // IFLA_NETKIT_SCRUB
	7:  {{setting: &setting.NetkitPeerScrub, form: formUint32, words: netkitScrubs}},                     // IFLA_NETKIT_PEER_SCRUB
	8:  {{setting: &setting.NetkitHeadroom, form: formUint16}},                                           // IFLA_NETKIT_HEADROOM
	9:  {{setting: &setting.NetkitTailroom, form: formUint16}},                                           // IFLA_NETKIT_TAILROOM
	10: {{setting: &setting.NetkitPairing, form: formUint32, words: []word{{0, "pair"}, {1, "single"}}}}, // IFLA_NETKIT_PAIRING
}
