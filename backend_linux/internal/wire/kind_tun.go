package wire

import "github.com/ifkit/ifkit/internal/setting"

var tun = driver{attrs: tunAttrs, standsAlone: true}

var tunAttrs = attrTable{
	1: {{setting: &setting.TunOwner, form: formUint32}},                                      // IFLA_TUN_OWNER
	2: {{setting: &setting.TunGroup, form: formUint32}},                                      // IFLA_TUN_GROUP
	3: {{setting: &setting.TunType, form: formUint8, words: []word{{1, "tun"}, {2, "tap"}}}}, // IFLA_TUN_TYPE
	4: {{setting: &setting.TunPacketInfo, form: formUint8}},                                  // IFLA_TUN_PI
	5: {{setting: &setting.TunVirtioHeader, form: formUint8}},                                // IFLA_TUN_VNET_HDR
	6: {{setting: &setting.TunPersistent, form: formUint8}},                                  // IFLA_TUN_PERSIST
	7: {{setting: &setting.TunMultiQueue, form: formUint8}},                                  // IFLA_TUN_MULTI_QUEUE
	8: {{setting: &setting.TunQueues, form: formUint32}},                                     // IFLA_TUN_NUM_QUEUES
	9: {{setting: &setting.TunDisabledQueues, form: formUint32}},                             // IFLA_TUN_NUM_DISABLED_QUEUES
}
