package wire

import (
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

var macvlan = driver{attrs: macvlanAttrs}

var macvlanAttrs = attrTable{
	1: {{setting: &setting.MACVLANMode, form: formUint32, words: macvlanModeWords}}, // IFLA_MACVLAN_MODE
	2: { // IFLA_MACVLAN_FLAGS
		{setting: &setting.MACVLANNoPromiscuous, form: formUint16, mask: 1 << 0},
		{setting: &setting.MACVLANNoDestination, form: formUint16, mask: 1 << 1},
	},
	5: {{setting: &setting.MACVLANSource, form: formMAC, item: 4, prelude: replaceSources}}, // IFLA_MACVLAN_MACADDR_DATA
	6: {{form: formIgnored}},                                                                // IFLA_MACVLAN_MACADDR_COUNT
	7: {{setting: &setting.MACVLANBroadcastQueueLength, form: formUint32}},                  // IFLA_MACVLAN_BC_QUEUE_LEN
	8: {{setting: &setting.MACVLANUsedBroadcastQueueLength, form: formUint32}},              // IFLA_MACVLAN_BC_QUEUE_LEN_USED
	9: {{setting: &setting.MACVLANBroadcastCutoff, form: formUint32}},                       // IFLA_MACVLAN_BC_CUTOFF
}

var macvlanModeWords = []word{{1, "private"}, {2, "vepa"}, {4, "bridge"}, {8, "passthru"}, {16, "source"}}

// replaceSources says what to do with the list of addresses that follows.
func replaceSources(b *netlink.Builder) {
	const (
		mode = 3 // IFLA_MACVLAN_MACADDR_MODE
		set  = 3 // MACVLAN_MACADDR_SET
	)
	b.Uint32(mode, set)
}
