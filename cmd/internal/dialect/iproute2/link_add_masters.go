package iproute2

import (
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var bridgeGrammar = kindGrammar{lastCounts: true, finish: (*kindWords).finishBridge, options: [][]linkOption{bridgeOptions}}

// finishBridge leaves to ip the values that a kernel may refuse even though they
// change nothing. The library would not send them.
func (k *kindWords) finishBridge() {
	switch {
	case !k.a.env.CanAsk():
	case k.wasGiven(&setting.BridgeMST):
		k.a.fail(cli.NotNative("mst_enabled"))
	case k.wasGiven(&setting.BridgeVLANFiltering) && !k.isOn(&setting.BridgeVLANFiltering):
		k.a.fail(cli.NotNative("vlan_filtering"))
	}
}

var bridgeOptions = []linkOption{
	{keyword: "forward_delay", take: (*kindWords).number, setting: &setting.BridgeForwardDelay, most: most32, abbreviable: true},
	{keyword: "hello_time", take: (*kindWords).number, setting: &setting.BridgeHelloTime, most: most32, abbreviable: true},
	{keyword: "max_age", take: (*kindWords).number, setting: &setting.BridgeMaxAge, most: most32, abbreviable: true},
	{keyword: "ageing_time", take: (*kindWords).number, setting: &setting.BridgeAgeingTime, most: most32, abbreviable: true},
	{keyword: "stp_state", take: (*kindWords).number, setting: &setting.BridgeSTPState, most: most32, abbreviable: true},
	{keyword: "priority", take: (*kindWords).number, setting: &setting.BridgePriority, most: most16, abbreviable: true},
	{keyword: "vlan_filtering", take: (*kindWords).number, setting: &setting.BridgeVLANFiltering, most: most8, abbreviable: true},
	{keyword: "vlan_protocol", take: (*kindWords).word, setting: &setting.BridgeVLANProtocol, words: vlanProtocolWords},
	{keyword: "group_fwd_mask", take: (*kindWords).number, setting: &setting.BridgeGroupForwardMask, most: most16},
	{keyword: "no_linklocal_learn", take: (*kindWords).number, setting: &setting.BridgeNoLinkLocalLearning, most: 1, since: 601},
	{keyword: "mst_enabled", take: (*kindWords).number, setting: &setting.BridgeMST, most: 1, since: 611},
	{keyword: "fdb_max_learned", take: (*kindWords).number, setting: &setting.BridgeMaxLearned, most: most32, since: 607},
	{keyword: "vlan_default_pvid", take: (*kindWords).number, setting: &setting.BridgeDefaultPVID, most: most16},
	{keyword: "vlan_stats_enabled", take: (*kindWords).number, setting: &setting.BridgeVLANStats, most: most8},
	{keyword: "vlan_stats_per_port", take: (*kindWords).number, setting: &setting.BridgeVLANStatsPerPort, most: most8},
	{keyword: "mcast_router", take: (*kindWords).number, setting: &setting.BridgeMulticastRouter, most: most8},
	{keyword: "mcast_snooping", take: (*kindWords).number, setting: &setting.BridgeMulticastSnooping, most: most8},
	{keyword: "mcast_vlan_snooping", take: (*kindWords).number, setting: &setting.BridgeMulticastVLANSnooping, most: 1, since: 516},
	{keyword: "mcast_query_use_ifaddr", take: (*kindWords).number, setting: &setting.BridgeQueryOwnAddress, most: most8},
	{keyword: "mcast_querier", take: (*kindWords).number, setting: &setting.BridgeQuerier, most: most8},
	{keyword: "mcast_hash_max", take: (*kindWords).number, setting: &setting.BridgeHashMax, most: most32},
	{keyword: "mcast_last_member_count", take: (*kindWords).number, setting: &setting.BridgeLastMemberCount, most: most32},
	{keyword: "mcast_startup_query_count", take: (*kindWords).number, setting: &setting.BridgeStartupQueryCount, most: most32},
	{keyword: "mcast_last_member_interval", take: (*kindWords).number, setting: &setting.BridgeLastMemberInterval, most: most64},
	{keyword: "mcast_membership_interval", take: (*kindWords).number, setting: &setting.BridgeMembershipInterval, most: most64},
	{keyword: "mcast_querier_interval", take: (*kindWords).number, setting: &setting.BridgeQuerierInterval, most: most64},
	{keyword: "mcast_query_interval", take: (*kindWords).number, setting: &setting.BridgeQueryInterval, most: most64},
	{keyword: "mcast_query_response_interval", take: (*kindWords).number, setting: &setting.BridgeQueryResponseInterval, most: most64},
	{keyword: "mcast_startup_query_interval", take: (*kindWords).number, setting: &setting.BridgeStartupQueryInterval, most: most64},
	{keyword: "mcast_stats_enabled", take: (*kindWords).number, setting: &setting.BridgeMulticastStats, most: most8},
	{keyword: "mcast_igmp_version", take: (*kindWords).number, setting: &setting.BridgeIGMPVersion, most: most8},
	{keyword: "mcast_mld_version", take: (*kindWords).number, setting: &setting.BridgeMLDVersion, most: most8},
	{keyword: "nf_call_iptables", take: (*kindWords).number, setting: &setting.BridgeCallIPTables, most: most8},
	{keyword: "nf_call_ip6tables", take: (*kindWords).number, setting: &setting.BridgeCallIP6Tables, most: most8},
	{keyword: "nf_call_arptables", take: (*kindWords).number, setting: &setting.BridgeCallARPTables, most: most8},
	{keyword: "mdb_offload_fail_notification", take: (*kindWords).number, setting: &setting.BridgeOffloadFailureNotices, most: 1, since: 617},
	{keyword: "fdb_local_vlan_0", take: (*kindWords).number, setting: &setting.BridgeLocalEntriesInVLAN0, most: 1, since: 618},
}

var bridgePortGrammar = kindGrammar{options: [][]linkOption{{
	{keyword: "priority", take: (*kindWords).number, setting: &setting.BridgePortPriority, most: most16},
	{keyword: "cost", take: (*kindWords).number, setting: &setting.BridgePortCost, most: most32},
	{keyword: "hairpin", take: (*kindWords).onOff, setting: &setting.BridgePortHairpin},
	{keyword: "guard", take: (*kindWords).onOff, setting: &setting.BridgePortBPDUGuard},
	{keyword: "root_block", take: (*kindWords).onOff, setting: &setting.BridgePortRootBlock},
	{keyword: "fastleave", take: (*kindWords).onOff, setting: &setting.BridgePortFastLeave},
	{keyword: "mcast_fast_leave", take: (*kindWords).onOff, setting: &setting.BridgePortFastLeave},
	{keyword: "learning", take: (*kindWords).onOff, setting: &setting.BridgePortLearning},
	{keyword: "flood", take: (*kindWords).onOff, setting: &setting.BridgePortUnicastFlood},
	{keyword: "mcast_flood", take: (*kindWords).onOff, setting: &setting.BridgePortMulticastFlood},
	{keyword: "bcast_flood", take: (*kindWords).onOff, setting: &setting.BridgePortBroadcastFlood, since: 518},
	{keyword: "mcast_to_unicast", take: (*kindWords).onOff, setting: &setting.BridgePortMulticastToUnicast},
	{keyword: "proxy_arp", take: (*kindWords).onOff, setting: &setting.BridgePortProxyARP},
	{keyword: "proxy_arp_wifi", take: (*kindWords).onOff, setting: &setting.BridgePortProxyARPWiFi},
	{keyword: "mcast_router", take: (*kindWords).number, setting: &setting.BridgePortMulticastRouter, most: most8},
	{keyword: "neigh_suppress", take: (*kindWords).onOff, setting: &setting.BridgePortNeighborSuppress},
	{keyword: "neigh_vlan_suppress", take: (*kindWords).onOff, setting: &setting.BridgePortNeighborVLANSuppress, since: 604},
	{keyword: "group_fwd_mask", take: (*kindWords).number, setting: &setting.BridgePortGroupForwardMask, most: most16},
	{keyword: "vlan_tunnel", take: (*kindWords).onOff, setting: &setting.BridgePortVLANTunnel},
	{keyword: "isolated", take: (*kindWords).onOff, setting: &setting.BridgePortIsolated},
	{keyword: "locked", take: (*kindWords).onOff, setting: &setting.BridgePortLocked, since: 518},
	{keyword: "mab", take: (*kindWords).onOff, setting: &setting.BridgePortMAB, since: 602},
	{keyword: "backup_nhid", take: (*kindWords).number, setting: &setting.BridgePortBackupNextHop, most: most32, since: 606},
	{keyword: "backup_port", take: (*kindWords).backupPort, setting: &setting.BridgePortBackup, negatable: true},
}}}

func (k *kindWords) backupPort(o *linkOption) {
	if k.negated {
		k.put(o.setting, 0, "")
		return
	}
	k.links = append(k.links, namedLink{o.setting, k.a.next(), func(name string) error {
		return wrongArgument(name, "Device does not exist\n")
	}})
}

var bondGrammar = kindGrammar{finish: (*kindWords).finishBond, options: [][]linkOption{{
	{
		keyword: "mode", take: (*kindWords).wordOrIndex, setting: &setting.BondMode,
		words: []string{"balance-rr", "active-backup", "balance-xor", "broadcast", "802.3ad", "balance-tlb", "balance-alb"},
	},
	{keyword: "miimon", take: (*kindWords).number, setting: &setting.BondMIIInterval, most: most32},
	{keyword: "updelay", take: (*kindWords).number, setting: &setting.BondUpDelay, most: most32},
	{keyword: "downdelay", take: (*kindWords).number, setting: &setting.BondDownDelay, most: most32},
	{keyword: "peer_notify_delay", take: (*kindWords).number, setting: &setting.BondPeerNotifyDelay, most: most32},
	{keyword: "use_carrier", take: (*kindWords).number, setting: &setting.BondUseCarrier, most: most8},
	{keyword: "arp_interval", take: (*kindWords).number, setting: &setting.BondARPInterval, most: most32},
	{keyword: "arp_missed_max", take: (*kindWords).number, setting: &setting.BondARPMissedMax, most: most8, since: 517},
	{keyword: "arp_ip_target", take: (*kindWords).probeTargets, setting: &setting.BondARPTarget},
	{keyword: "ns_ip6_target", take: (*kindWords).probeTargets, setting: &setting.BondNDPTarget, since: 518},
	{
		keyword: "arp_validate", take: (*kindWords).wordOrIndex, setting: &setting.BondARPValidate,
		words: []string{"none", "active", "backup", "all", "filter", "filter_active", "filter_backup"},
	},
	{keyword: "arp_all_targets", take: (*kindWords).wordOrIndex, setting: &setting.BondARPAllTargets, words: []string{"any", "all"}},
	{keyword: "primary", take: (*kindWords).primaryPort, setting: &setting.BondPrimary},
	{keyword: "primary_reselect", take: (*kindWords).wordOrIndex, setting: &setting.BondPrimaryReselect, words: []string{"always", "better", "failure"}},
	{keyword: "fail_over_mac", take: (*kindWords).wordOrIndex, setting: &setting.BondFailOverMAC, words: []string{"none", "active", "follow"}},
	{
		keyword: "xmit_hash_policy", take: (*kindWords).wordOrIndex, setting: &setting.BondHashPolicy,
		words: []string{"layer2", "layer3+4", "layer2+3", "encap2+3", "encap3+4", "vlan+srcmac"},
	},
	{keyword: "resend_igmp", take: (*kindWords).number, setting: &setting.BondResendIGMP, most: most32},
	{keyword: "num_grat_arp", take: (*kindWords).number, setting: &setting.BondPeerNotifications, most: most8},
	{keyword: "num_unsol_na", take: (*kindWords).number, setting: &setting.BondPeerNotifications, most: most8},
	{keyword: "all_slaves_active", take: (*kindWords).number, setting: &setting.BondAllPortsActive, most: most8},
	{keyword: "min_links", take: (*kindWords).number, setting: &setting.BondMinLinks, most: most32},
	{keyword: "lp_interval", take: (*kindWords).number, setting: &setting.BondLearningPacketInterval, most: most32},
	{keyword: "packets_per_slave", take: (*kindWords).number, setting: &setting.BondPacketsPerPort, most: most32},
	{keyword: "lacp_rate", take: (*kindWords).wordOrIndex, setting: &setting.BondLACPRate, words: []string{"slow", "fast"}},
	{keyword: "lacp_active", take: (*kindWords).onOff, setting: &setting.BondLACPActive},
	{keyword: "coupled_control", take: (*kindWords).onOff, setting: &setting.BondCoupledControl, since: 609},
	{keyword: "broadcast_neighbor", take: (*kindWords).onOff, setting: &setting.BondBroadcastNeighbor, since: 618},
	{keyword: "ad_select", take: (*kindWords).wordOrIndex, setting: &setting.BondAggregatorSelect, words: []string{"stable", "bandwidth", "count"}},
	{keyword: "ad_user_port_key", take: (*kindWords).number, setting: &setting.BondUserPortKey, most: most16},
	{keyword: "ad_actor_sys_prio", take: (*kindWords).number, setting: &setting.BondActorPriority, most: most16},
	{keyword: "tlb_dynamic_lb", take: (*kindWords).number, setting: &setting.BondDynamicLoadBalancing, most: most8},
	{keyword: "ad_actor_system", take: (*kindWords).mac, setting: &setting.BondActorMAC},
}}}

func (k *kindWords) finishBond() {
	// No mode has both. The library would take them for a list that was read, and leave one out.
	if k.wasGiven(&setting.BondPacketsPerPort) && k.wasGiven(&setting.BondLACPRate) {
		k.a.fail(cli.NotNative("packets_per_slave"))
	}
}

func (k *kindWords) primaryPort(o *linkOption) {
	k.links = append(k.links, namedLink{o.setting, k.a.next(), noDevice})
}

func (k *kindWords) probeTargets(o *linkOption) {
	const mostTargets = 16
	family := core.IPv4
	if o.setting == &setting.BondNDPTarget {
		family = core.IPv6
	}
	for i, target := range strings.Split(k.a.next(), ",") {
		addr, ok := parseAddr(target, family)
		if !ok || i == mostTargets {
			k.a.notNative()
			return
		}
		k.put(o.setting, 0, addr.String())
	}
}

func (k *kindWords) mac(o *linkOption) {
	const size = 6
	addr := k.a.hardwareAddr()
	if len(addr) != size {
		k.a.notNative()
	}
	k.put(o.setting, 0, addr.String())
}
