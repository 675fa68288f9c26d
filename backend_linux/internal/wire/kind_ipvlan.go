package wire

import "github.com/ifkit/ifkit/internal/setting"

var ipvlan = driver{attrs: ipvlanAttrs}

var ipvlanAttrs = attrTable{
	1: {{setting: &setting.IPVLANMode, form: formUint16, words: []word{{0, "l2"}, {1, "l3"}, {2, "l3s"}}}},                // IFLA_IPVLAN_MODE
	2: {{setting: &setting.IPVLANIsolation, form: formUint16, words: []word{{0, "bridge"}, {1, "private"}, {2, "vepa"}}}}, // IFLA_IPVLAN_FLAGS
}
