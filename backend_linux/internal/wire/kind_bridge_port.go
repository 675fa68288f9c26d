package wire

import "github.com/ifkit/ifkit/internal/setting"

var bridgePort = driver{attrs: bridgePortAttrs}

var bridgePortAttrs = attrTable{
	1:  {{setting: &setting.BridgePortState, form: formUint8, words: bridgePortStateWords}}, // IFLA_BRPORT_STATE
	2:  {{setting: &setting.BridgePortPriority, form: formUint16}},                          // IFLA_BRPORT_PRIORITY
	3:  {{setting: &setting.BridgePortCost, form: formUint32, pins: true}},                  // IFLA_BRPORT_COST
	4:  {{setting: &setting.BridgePortHairpin, form: formUint8}},                            // IFLA_BRPORT_MODE
	5:  {{setting: &setting.BridgePortBPDUGuard, form: formUint8}},                          // IFLA_BRPORT_GUARD
	6:  {{setting: &setting.BridgePortRootBlock, form: formUint8}},                          // IFLA_BRPORT_PROTECT
	7:  {{setting: &setting.BridgePortFastLeave, form: formUint8}},                          // IFLA_BRPORT_FAST_LEAVE
	8:  {{setting: &setting.BridgePortLearning, form: formUint8}},                           // IFLA_BRPORT_LEARNING
	9:  {{setting: &setting.BridgePortUnicastFlood, form: formUint8}},                       // IFLA_BRPORT_UNICAST_FLOOD
	10: {{setting: &setting.BridgePortProxyARP, form: formUint8}},                           // IFLA_BRPORT_PROXYARP
	12: {{setting: &setting.BridgePortProxyARPWiFi, form: formUint8}},                       // IFLA_BRPORT_PROXYARP_WIFI
	13: {{setting: &setting.BridgePortDesignatedRoot, form: formBridgeID}},                  // IFLA_BRPORT_ROOT_ID
	14: {{setting: &setting.BridgePortDesignatedBridge, form: formBridgeID}},                // IFLA_BRPORT_BRIDGE_ID
	15: {{setting: &setting.BridgePortDesignatedPort, form: formUint16}},                    // IFLA_BRPORT_DESIGNATED_PORT
	16: {{setting: &setting.BridgePortDesignatedCost, form: formUint16}},                    // IFLA_BRPORT_DESIGNATED_COST
	17: {{setting: &setting.BridgePortID, form: formUint16}},                                // IFLA_BRPORT_ID
	18: {{setting: &setting.BridgePortNumber, form: formUint16}},                            // IFLA_BRPORT_NO
	19: {{setting: &setting.BridgePortTopologyChangeAck, form: formUint8}},                  // IFLA_BRPORT_TOPOLOGY_CHANGE_ACK
	20: {{setting: &setting.BridgePortConfigPending, form: formUint8}},                      // IFLA_BRPORT_CONFIG_PENDING
	21: {{setting: &setting.BridgePortMessageAgeTimer, form: formUint64}},                   // IFLA_BRPORT_MESSAGE_AGE_TIMER
	22: {{setting: &setting.BridgePortForwardDelayTimer, form: formUint64}},                 // IFLA_BRPORT_FORWARD_DELAY_TIMER
	23: {{setting: &setting.BridgePortHoldTimer, form: formUint64}},                         // IFLA_BRPORT_HOLD_TIMER
	25: {{setting: &setting.BridgePortMulticastRouter, form: formUint8}},                    // IFLA_BRPORT_MULTICAST_ROUTER
	26: {{form: formIgnored}},                                                               // IFLA_BRPORT_PAD
	27: {{setting: &setting.BridgePortMulticastFlood, form: formUint8}},                     // IFLA_BRPORT_MCAST_FLOOD
	28: {{setting: &setting.BridgePortMulticastToUnicast, form: formUint8}},                 // IFLA_BRPORT_MCAST_TO_UCAST
	29: {{setting: &setting.BridgePortVLANTunnel, form: formUint8}},                         // IFLA_BRPORT_VLAN_TUNNEL
	30: {{setting: &setting.BridgePortBroadcastFlood, form: formUint8}},                     // IFLA_BRPORT_BCAST_FLOOD
	31: {{setting: &setting.BridgePortGroupForwardMask, form: formUint16}},                  // IFLA_BRPORT_GROUP_FWD_MASK
	32: {{setting: &setting.BridgePortNeighborSuppress, form: formUint8}},                   // IFLA_BRPORT_NEIGH_SUPPRESS
	33: {{setting: &setting.BridgePortIsolated, form: formUint8}},                           // IFLA_BRPORT_ISOLATED
	34: {{setting: &setting.BridgePortBackup, form: formUint32, sparse: true}},              // IFLA_BRPORT_BACKUP_PORT
	35: {{setting: &setting.BridgePortRingOpen, form: formUint8, sparse: true}},             // IFLA_BRPORT_MRP_RING_OPEN
	36: {{setting: &setting.BridgePortInterconnectOpen, form: formUint8, sparse: true}},     // IFLA_BRPORT_MRP_IN_OPEN
	37: {{setting: &setting.BridgePortMaxTrackedHosts, form: formUint32}},                   // IFLA_BRPORT_MCAST_EHT_HOSTS_LIMIT
	38: {{form: formIgnored}},                                                               // IFLA_BRPORT_MCAST_EHT_HOSTS_CNT
	39: {{setting: &setting.BridgePortLocked, form: formUint8}},                             // IFLA_BRPORT_LOCKED
	40: {{setting: &setting.BridgePortMAB, form: formUint8}},                                // IFLA_BRPORT_MAB
	41: {{form: formIgnored}},                                                               // IFLA_BRPORT_MCAST_N_GROUPS
	42: {{setting: &setting.BridgePortMaxGroups, form: formUint32}},                         // IFLA_BRPORT_MCAST_MAX_GROUPS
	43: {{setting: &setting.BridgePortNeighborVLANSuppress, form: formUint8}},               // IFLA_BRPORT_NEIGH_VLAN_SUPPRESS
	44: {{setting: &setting.BridgePortBackupNextHop, form: formUint32}},                     // IFLA_BRPORT_BACKUP_NHID
	45: {{setting: &setting.BridgePortForwardGratuitous, form: formUint8}},                  // IFLA_BRPORT_NEIGH_FORWARD_GRAT
}

var bridgePortStateWords = []word{{0, "disabled"}, {1, "listening"}, {2, "learning"}, {3, "forwarding"}, {4, "blocking"}}
