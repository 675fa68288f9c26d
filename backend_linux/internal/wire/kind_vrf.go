package wire

import "github.com/ifkit/ifkit/internal/setting"

var (
	vrf     = driver{attrs: vrfAttrs, standsAlone: true}
	vrfPort = driver{attrs: vrfPortAttrs}
)

var vrfAttrs = attrTable{
	1: {{setting: &setting.VRFTable, form: formUint32}}, // IFLA_VRF_TABLE
}

var vrfPortAttrs = attrTable{
	1: {{setting: &setting.VRFPortTable, form: formUint32}}, // IFLA_VRF_PORT_TABLE
}
