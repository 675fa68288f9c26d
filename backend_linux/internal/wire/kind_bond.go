package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var (
	bond     = driver{attrs: bondAttrs, standsAlone: true, complete: dropIdleBondSettings}
	bondPort = driver{attrs: bondPortAttrs}
)

var bondAttrs = attrTable{
	1:  {{setting: &setting.BondMode, form: formUint8, words: bondModeWords}},                                                     // IFLA_BOND_MODE
	2:  {{setting: &setting.BondActivePort, form: formUint32, sparse: true}},                                                      // IFLA_BOND_ACTIVE_SLAVE
	3:  {{setting: &setting.BondMIIInterval, form: formUint32}},                                                                   // IFLA_BOND_MIIMON
	4:  {{setting: &setting.BondUpDelay, form: formUint32}},                                                                       // IFLA_BOND_UPDELAY
	5:  {{setting: &setting.BondDownDelay, form: formUint32}},                                                                     // IFLA_BOND_DOWNDELAY
	6:  {{setting: &setting.BondUseCarrier, form: formUint8}},                                                                     // IFLA_BOND_USE_CARRIER
	7:  {{setting: &setting.BondARPInterval, form: formUint32}},                                                                   // IFLA_BOND_ARP_INTERVAL
	8:  {{setting: &setting.BondARPTarget, form: formIPv4}},                                                                       // IFLA_BOND_ARP_IP_TARGET
	9:  {{setting: &setting.BondARPValidate, form: formUint32, words: bondARPValidateWords}},                                      // IFLA_BOND_ARP_VALIDATE
	10: {{setting: &setting.BondARPAllTargets, form: formUint32, words: []word{{0, "any"}, {1, "all"}}}},                          // IFLA_BOND_ARP_ALL_TARGETS
	11: {{setting: &setting.BondPrimary, form: formUint32, sparse: true}},                                                         // IFLA_BOND_PRIMARY
	12: {{setting: &setting.BondPrimaryReselect, form: formUint8, words: []word{{0, "always"}, {1, "better"}, {2, "failure"}}}},   // IFLA_BOND_PRIMARY_RESELECT
	13: {{setting: &setting.BondFailOverMAC, form: formUint8, words: []word{{0, "none"}, {1, "active"}, {2, "follow"}}}},          // IFLA_BOND_FAIL_OVER_MAC
	14: {{setting: &setting.BondHashPolicy, form: formUint8, words: bondHashPolicyWords}},                                         // IFLA_BOND_XMIT_HASH_POLICY
	15: {{setting: &setting.BondResendIGMP, form: formUint32}},                                                                    // IFLA_BOND_RESEND_IGMP
	16: {{setting: &setting.BondPeerNotifications, form: formUint8}},                                                              // IFLA_BOND_NUM_PEER_NOTIF
	17: {{setting: &setting.BondAllPortsActive, form: formUint8}},                                                                 // IFLA_BOND_ALL_SLAVES_ACTIVE
	18: {{setting: &setting.BondMinLinks, form: formUint32}},                                                                      // IFLA_BOND_MIN_LINKS
	19: {{setting: &setting.BondLearningPacketInterval, form: formUint32}},                                                        // IFLA_BOND_LP_INTERVAL
	20: {{setting: &setting.BondPacketsPerPort, form: formUint32}},                                                                // IFLA_BOND_PACKETS_PER_SLAVE
	21: {{setting: &setting.BondLACPRate, form: formUint8, words: []word{{0, "slow"}, {1, "fast"}}}},                              // IFLA_BOND_AD_LACP_RATE
	22: {{setting: &setting.BondAggregatorSelect, form: formUint8, words: []word{{0, "stable"}, {1, "bandwidth"}, {2, "count"}}}}, // IFLA_BOND_AD_SELECT
	23: {{form: formNest, inner: aggregatorAttrs}},                                                                                // IFLA_BOND_AD_INFO
	24: {{setting: &setting.BondActorPriority, form: formUint16}},                                                                 // IFLA_BOND_AD_ACTOR_SYS_PRIO
	25: {{setting: &setting.BondUserPortKey, form: formUint16}},                                                                   // IFLA_BOND_AD_USER_PORT_KEY
	26: {{setting: &setting.BondActorMAC, form: formMAC}},                                                                         // IFLA_BOND_AD_ACTOR_SYSTEM
	27: {{setting: &setting.BondDynamicLoadBalancing, form: formUint8}},                                                           // IFLA_BOND_TLB_DYNAMIC_LB
	28: {{setting: &setting.BondPeerNotifyDelay, form: formUint32}},                                                               // IFLA_BOND_PEER_NOTIF_DELAY
	29: {{setting: &setting.BondLACPActive, form: formUint8}},                                                                     // IFLA_BOND_AD_LACP_ACTIVE
	30: {{setting: &setting.BondARPMissedMax, form: formUint8}},                                                                   // IFLA_BOND_MISSED_MAX
	31: {{setting: &setting.BondNDPTarget, form: formIPv6}},                                                                       // IFLA_BOND_NS_IP6_TARGET
	32: {{setting: &setting.BondCoupledControl, form: formUint8}},                                                                 // IFLA_BOND_COUPLED_CONTROL
	33: {{setting: &setting.BondBroadcastNeighbor, form: formUint8}},                                                              // IFLA_BOND_BROADCAST_NEIGH
}

var bondModeWords = []word{{0, "balance-rr"}, {1, "active-backup"}, {2, "balance-xor"}, {3, "broadcast"}, {4, "802.3ad"}, {5, "balance-tlb"}, {6, "balance-alb"}}

var bondARPValidateWords = []word{{0, "none"}, {1, "active"}, {2, "backup"}, {3, "all"}, {4, "filter"}, {5, "filter_active"}, {6, "filter_backup"}}

var bondHashPolicyWords = []word{{0, "layer2"}, {1, "layer3+4"}, {2, "layer2+3"}, {3, "encap2+3"}, {4, "encap3+4"}, {5, "vlan+srcmac"}}

var aggregatorAttrs = attrTable{
	1: {{setting: &setting.BondAggregatorID, form: formUint16}},    // IFLA_BOND_AD_INFO_AGGREGATOR
	2: {{setting: &setting.BondAggregatorPorts, form: formUint16}}, // IFLA_BOND_AD_INFO_NUM_PORTS
	3: {{setting: &setting.BondActorKey, form: formUint16}},        // IFLA_BOND_AD_INFO_ACTOR_KEY
	4: {{setting: &setting.BondPartnerKey, form: formUint16}},      // IFLA_BOND_AD_INFO_PARTNER_KEY
	5: {{setting: &setting.BondPartnerMAC, form: formMAC}},         // IFLA_BOND_AD_INFO_PARTNER_MAC
}

var bondPortAttrs = attrTable{
	1:  {{setting: &setting.BondPortState, form: formUint8, words: []word{{0, "active"}, {1, "backup"}}}}, // IFLA_BOND_SLAVE_STATE
	2:  {{setting: &setting.BondPortMIIStatus, form: formUint8, words: bondPortMIIStatusWords}},           // IFLA_BOND_SLAVE_MII_STATUS
	3:  {{setting: &setting.BondPortLinkFailures, form: formUint32}},                                      // IFLA_BOND_SLAVE_LINK_FAILURE_COUNT
	4:  {{setting: &setting.BondPortPermanentMAC, form: formMAC}},                                         // IFLA_BOND_SLAVE_PERM_HWADDR
	5:  {{setting: &setting.BondPortQueueID, form: formUint16}},                                           // IFLA_BOND_SLAVE_QUEUE_ID
	6:  {{setting: &setting.BondPortAggregatorID, form: formUint16}},                                      // IFLA_BOND_SLAVE_AD_AGGREGATOR_ID
	7:  {{setting: &setting.BondPortActorState, form: formUint8}},                                         // IFLA_BOND_SLAVE_AD_ACTOR_OPER_PORT_STATE
	8:  {{setting: &setting.BondPortPartnerState, form: formUint16}},                                      // IFLA_BOND_SLAVE_AD_PARTNER_OPER_PORT_STATE
	9:  {{setting: &setting.BondPortPriority, form: formUint32}},                                          // IFLA_BOND_SLAVE_PRIO
	10: {{setting: &setting.BondPortActorPriority, form: formUint16}},                                     // IFLA_BOND_SLAVE_ACTOR_PORT_PRIO
	11: {{setting: &setting.BondPortActorChurn, form: formUint8, words: churnWords}},                      // IFLA_BOND_SLAVE_AD_CHURN_ACTOR_STATE
	12: {{setting: &setting.BondPortPartnerChurn, form: formUint8, words: churnWords}},                    // IFLA_BOND_SLAVE_AD_CHURN_PARTNER_STATE
}

var bondPortMIIStatusWords = []word{{0, "up"}, {1, "going_down"}, {2, "down"}, {3, "going_back"}}

var churnWords = []word{{0, "monitor"}, {1, "churn"}, {2, "no_churn"}}

// idleBondSettings are the defaults of the settings that only some modes, or
// only one way of monitoring, accept. A bond reports them all the same.
var idleBondSettings = [...]struct {
	setting *setting.Definition
	number  uint64
	text    string
}{
	{setting: &setting.BondUpDelay}, {setting: &setting.BondDownDelay}, {setting: &setting.BondPeerNotifyDelay},
	{setting: &setting.BondARPInterval}, {setting: &setting.BondARPValidate, text: "none"},
	{setting: &setting.BondARPMissedMax, number: 2}, {setting: &setting.BondPacketsPerPort, number: 1},
	{setting: &setting.BondLACPRate, text: "slow"}, {setting: &setting.BondLACPActive, number: 1},
	{setting: &setting.BondCoupledControl, number: 1}, {setting: &setting.BondBroadcastNeighbor},
	{setting: &setting.BondDynamicLoadBalancing, number: 1}, {setting: &setting.BondActorMAC, text: "00:00:00:00:00:00"},
}

// dropIdleBondSettings lets a new bond take a list that was read from another.
// No mode accepts both packets_per_port and lacp_rate, so a list with both is such a one.
func dropIdleBondSettings(wanted, current core.Settings) core.Settings {
	if current != nil || !lists(wanted, &setting.BondPacketsPerPort) || !lists(wanted, &setting.BondLACPRate) {
		return wanted
	}
	for _, idle := range &idleBondSettings {
		wanted = without(wanted, core.Setting{Name: idle.setting.Name, Number: idle.number, Text: idle.text})
	}
	return wanted
}
