package wire

import (
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var vlan = driver{attrs: vlanAttrs, complete: clearOldPriorities}

var vlanProtocols = []word{{0x8100, "802.1Q"}, {0x88a8, "802.1ad"}}

var vlanAttrs = attrTable{
	1: {{setting: &setting.VLANID, form: formUint16}}, // IFLA_VLAN_ID
	2: { // IFLA_VLAN_FLAGS
		{setting: &setting.VLANReorderHeader, form: formMasked, mask: 1 << 0},
		{setting: &setting.VLANGVRP, form: formMasked, mask: 1 << 1},
		{setting: &setting.VLANLooseBinding, form: formMasked, mask: 1 << 2},
		{setting: &setting.VLANMVRP, form: formMasked, mask: 1 << 3},
		{setting: &setting.VLANBridgeBinding, form: formMasked, mask: 1 << 4},
	},
	3: {{setting: &setting.VLANEgressQoS, form: formPair, item: 1}},              // IFLA_VLAN_EGRESS_QOS
	4: {{setting: &setting.VLANIngressQoS, form: formPair, item: 1}},             // IFLA_VLAN_INGRESS_QOS
	5: {{setting: &setting.VLANProtocol, form: formBig16, words: vlanProtocols}}, // IFLA_VLAN_PROTOCOL
}

// clearOldPriorities makes a list of mappings replace the link's. The kernel
// adds to them, and forgets one that is mapped to 0.
func clearOldPriorities(wanted, current core.Settings) core.Settings {
	var cleared core.Settings
	for _, old := range current {
		isMapping := old.Name == setting.VLANIngressQoS.Name || old.Name == setting.VLANEgressQoS.Name
		if _, replaced := wanted.Lookup(old.Name); isMapping && replaced && !slices.Contains(wanted, old) {
			from, _, _ := strings.Cut(old.Text, ":")
			cleared = append(cleared, core.Setting{Name: old.Name, Text: from + ":0"})
		}
	}
	return append(cleared, wanted...)
}
