package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var bridge = driver{attrs: bridgeAttrs, standsAlone: true, complete: dropIdleVLANFiltering}

var bridgeAttrs = attrTable{
	1:  {{setting: &setting.BridgeForwardDelay, form: formUint32, pins: true}},          // IFLA_BR_FORWARD_DELAY
	2:  {{setting: &setting.BridgeHelloTime, form: formUint32, pins: true}},             // IFLA_BR_HELLO_TIME
	3:  {{setting: &setting.BridgeMaxAge, form: formUint32, pins: true}},                // IFLA_BR_MAX_AGE
	4:  {{setting: &setting.BridgeAgeingTime, form: formUint32, pins: true}},            // IFLA_BR_AGEING_TIME
	5:  {{setting: &setting.BridgeSTPState, form: formUint32}},                          // IFLA_BR_STP_STATE
	6:  {{setting: &setting.BridgePriority, form: formUint16}},                          // IFLA_BR_PRIORITY
	7:  {{setting: &setting.BridgeVLANFiltering, form: formUint8}},                      // IFLA_BR_VLAN_FILTERING
	8:  {{setting: &setting.BridgeVLANProtocol, form: formBig16, words: vlanProtocols}}, // IFLA_BR_VLAN_PROTOCOL
	9:  {{setting: &setting.BridgeGroupForwardMask, form: formUint16}},                  // IFLA_BR_GROUP_FWD_MASK
	10: {{setting: &setting.BridgeRootID, form: formBridgeID}},                          // IFLA_BR_ROOT_ID
	11: {{setting: &setting.BridgeID, form: formBridgeID}},                              // IFLA_BR_BRIDGE_ID
	12: {{setting: &setting.BridgeRootPort, form: formUint16}},                          // IFLA_BR_ROOT_PORT
	13: {{setting: &setting.BridgeRootPathCost, form: formUint32}},                      // IFLA_BR_ROOT_PATH_COST
	14: {{setting: &setting.BridgeTopologyChange, form: formUint8}},                     // IFLA_BR_TOPOLOGY_CHANGE
	15: {{setting: &setting.BridgeTopologyChangeDetected, form: formUint8}},             // IFLA_BR_TOPOLOGY_CHANGE_DETECTED
	16: {{setting: &setting.BridgeHelloTimer, form: formUint64}},                        // IFLA_BR_HELLO_TIMER
	17: {{setting: &setting.BridgeTCNTimer, form: formUint64}},                          // IFLA_BR_TCN_TIMER
	18: {{setting: &setting.BridgeTopologyChangeTimer, form: formUint64}},               // IFLA_BR_TOPOLOGY_CHANGE_TIMER
	19: {{setting: &setting.BridgeGCTimer, form: formUint64}},                           // IFLA_BR_GC_TIMER
	20: {{setting: &setting.BridgeGroupAddress, form: formMAC}},                         // IFLA_BR_GROUP_ADDR
	22: {{setting: &setting.BridgeMulticastRouter, form: formUint8}},                    // IFLA_BR_MCAST_ROUTER
	23: {{setting: &setting.BridgeMulticastSnooping, form: formUint8}},                  // IFLA_BR_MCAST_SNOOPING
	24: {{setting: &setting.BridgeQueryOwnAddress, form: formUint8}},                    // IFLA_BR_MCAST_QUERY_USE_IFADDR
	25: {{setting: &setting.BridgeQuerier, form: formUint8}},                            // IFLA_BR_MCAST_QUERIER
	26: {{setting: &setting.BridgeHashElasticity, form: formUint32}},                    // IFLA_BR_MCAST_HASH_ELASTICITY
	27: {{setting: &setting.BridgeHashMax, form: formUint32}},                           // IFLA_BR_MCAST_HASH_MAX
	28: {{setting: &setting.BridgeLastMemberCount, form: formUint32}},                   // IFLA_BR_MCAST_LAST_MEMBER_CNT
	29: {{setting: &setting.BridgeStartupQueryCount, form: formUint32}},                 // IFLA_BR_MCAST_STARTUP_QUERY_CNT
	30: {{setting: &setting.BridgeLastMemberInterval, form: formUint64}},                // IFLA_BR_MCAST_LAST_MEMBER_INTVL
	31: {{setting: &setting.BridgeMembershipInterval, form: formUint64}},                // IFLA_BR_MCAST_MEMBERSHIP_INTVL
	32: {{setting: &setting.BridgeQuerierInterval, form: formUint64}},                   // IFLA_BR_MCAST_QUERIER_INTVL
	33: {{setting: &setting.BridgeQueryInterval, form: formUint64}},                     // IFLA_BR_MCAST_QUERY_INTVL
	34: {{setting: &setting.BridgeQueryResponseInterval, form: formUint64}},             // IFLA_BR_MCAST_QUERY_RESPONSE_INTVL
	35: {{setting: &setting.BridgeStartupQueryInterval, form: formUint64}},              // IFLA_BR_MCAST_STARTUP_QUERY_INTVL
	36: {{setting: &setting.BridgeCallIPTables, form: formUint8}},                       // IFLA_BR_NF_CALL_IPTABLES
	37: {{setting: &setting.BridgeCallIP6Tables, form: formUint8}},                      // IFLA_BR_NF_CALL_IP6TABLES
	38: {{setting: &setting.BridgeCallARPTables, form: formUint8}},                      // IFLA_BR_NF_CALL_ARPTABLES
	39: {{setting: &setting.BridgeDefaultPVID, form: formUint16}},                       // IFLA_BR_VLAN_DEFAULT_PVID
	40: {{form: formIgnored}},                                                           // IFLA_BR_PAD
	41: {{setting: &setting.BridgeVLANStats, form: formUint8}},                          // IFLA_BR_VLAN_STATS_ENABLED
	42: {{setting: &setting.BridgeMulticastStats, form: formUint8}},                     // IFLA_BR_MCAST_STATS_ENABLED
	43: {{setting: &setting.BridgeIGMPVersion, form: formUint8}},                        // IFLA_BR_MCAST_IGMP_VERSION
	44: {{setting: &setting.BridgeMLDVersion, form: formUint8}},                         // IFLA_BR_MCAST_MLD_VERSION
	45: {{setting: &setting.BridgeVLANStatsPerPort, form: formUint8}},                   // IFLA_BR_VLAN_STATS_PER_PORT
	46: { // IFLA_BR_MULTI_BOOLOPT
		{setting: &setting.BridgeNoLinkLocalLearning, form: formMasked, mask: 1 << 0},
		{setting: &setting.BridgeMulticastVLANSnooping, form: formMasked, mask: 1 << 1},
		{setting: &setting.BridgeMST, form: formMasked, mask: 1 << 2},
		{setting: &setting.BridgeOffloadFailureNotices, form: formMasked, mask: 1 << 3},
		{setting: &setting.BridgeLocalEntriesInVLAN0, form: formMasked, mask: 1 << 4},
	},
	47: {{form: formNest, inner: querierAttrs}},                                                                       // IFLA_BR_MCAST_QUERIER_STATE
	48: {{setting: &setting.BridgeLearned, form: formUint32}},                                                         // IFLA_BR_FDB_N_LEARNED
	49: {{setting: &setting.BridgeMaxLearned, form: formUint32}},                                                      // IFLA_BR_FDB_MAX_LEARNED
	50: {{setting: &setting.BridgeSTPMode, form: formUint32, words: []word{{0, "auto"}, {1, "user"}, {2, "kernel"}}}}, // IFLA_BR_STP_MODE
}

var querierAttrs = attrTable{
	1: {{setting: &setting.BridgeIPv4Querier, form: formIPv4}},        // BRIDGE_QUERIER_IP_ADDRESS
	2: {{setting: &setting.BridgeIPv4QuerierPort, form: formUint32}},  // BRIDGE_QUERIER_IP_PORT
	3: {{setting: &setting.BridgeIPv4QuerierTimer, form: formUint64}}, // BRIDGE_QUERIER_IP_OTHER_TIMER
	4: {{form: formIgnored}},                                          // BRIDGE_QUERIER_PAD
	5: {{setting: &setting.BridgeIPv6Querier, form: formIPv6}},        // BRIDGE_QUERIER_IPV6_ADDRESS
	6: {{setting: &setting.BridgeIPv6QuerierPort, form: formUint32}},  // BRIDGE_QUERIER_IPV6_PORT
	7: {{setting: &setting.BridgeIPv6QuerierTimer, form: formUint64}}, // BRIDGE_QUERIER_IPV6_OTHER_TIMER
}

// dropIdleVLANFiltering lets a new bridge take a list that was read from another.
// A kernel without VLAN filtering reports these two as off, and refuses to be told so.
func dropIdleVLANFiltering(wanted, current core.Settings) core.Settings {
	if current != nil {
		return wanted
	}
	wanted = without(wanted, core.Setting{Name: setting.BridgeVLANFiltering.Name})
	return without(wanted, core.Setting{Name: setting.BridgeMST.Name})
}
