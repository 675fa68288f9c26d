package setting

// The settings of a bridge.
var (
	BridgeForwardDelay           = Definition{Name: "forward_delay"}
	BridgeHelloTime              = Definition{Name: "hello_time"}
	BridgeMaxAge                 = Definition{Name: "max_age"}
	BridgeAgeingTime             = Definition{Name: "ageing_time"}
	BridgeSTPState               = Definition{Name: "stp_state"}
	BridgePriority               = Definition{Name: "priority"}
	BridgeVLANFiltering          = Definition{Name: "vlan_filtering", Type: Switch}
	BridgeVLANProtocol           = Definition{Name: "vlan_protocol", Type: Word}
	BridgeGroupForwardMask       = Definition{Name: "group_forward_mask"}
	BridgeRootID                 = Definition{Name: "root_id", Type: Text, Role: Reported}
	BridgeID                     = Definition{Name: "bridge_id", Type: Text, Role: Reported}
	BridgeRootPort               = Definition{Name: "root_port", Role: Reported}
	BridgeRootPathCost           = Definition{Name: "root_path_cost", Role: Reported}
	BridgeTopologyChange         = Definition{Name: "topology_change", Type: Switch, Role: Volatile}
	BridgeTopologyChangeDetected = Definition{Name: "topology_change_detected", Type: Switch, Role: Volatile}
	BridgeHelloTimer             = Definition{Name: "hello_timer", Role: Volatile}
	BridgeTCNTimer               = Definition{Name: "tcn_timer", Role: Volatile}
	BridgeTopologyChangeTimer    = Definition{Name: "topology_change_timer", Role: Volatile}
	BridgeGCTimer                = Definition{Name: "gc_timer", Role: Volatile}
	BridgeGroupAddress           = Definition{Name: "group_address", Type: MAC}
	BridgeMulticastRouter        = Definition{Name: "multicast_router"}
	BridgeMulticastSnooping      = Definition{Name: "multicast_snooping", Type: Switch}
	BridgeQueryOwnAddress        = Definition{Name: "multicast_query_own_address", Type: Switch}
	BridgeQuerier                = Definition{Name: "multicast_querier", Type: Switch}
	BridgeHashElasticity         = Definition{Name: "multicast_hash_elasticity", Role: Reported}
	BridgeHashMax                = Definition{Name: "multicast_hash_max"}
	BridgeLastMemberCount        = Definition{Name: "multicast_last_member_count"}
	BridgeStartupQueryCount      = Definition{Name: "multicast_startup_query_count"}
	BridgeLastMemberInterval     = Definition{Name: "multicast_last_member_interval"}
	BridgeMembershipInterval     = Definition{Name: "multicast_membership_interval"}
	BridgeQuerierInterval        = Definition{Name: "multicast_querier_interval"}
	BridgeQueryInterval          = Definition{Name: "multicast_query_interval"}
	BridgeQueryResponseInterval  = Definition{Name: "multicast_query_response_interval"}
	BridgeStartupQueryInterval   = Definition{Name: "multicast_startup_query_interval"}
	BridgeCallIPTables           = Definition{Name: "call_iptables", Type: Switch}
	BridgeCallIP6Tables          = Definition{Name: "call_ip6tables", Type: Switch}
	BridgeCallARPTables          = Definition{Name: "call_arptables", Type: Switch}
	BridgeDefaultPVID            = Definition{Name: "vlan_default_pvid"}
	BridgeVLANStats              = Definition{Name: "vlan_stats", Type: Switch}
	BridgeMulticastStats         = Definition{Name: "multicast_stats", Type: Switch}
	BridgeIGMPVersion            = Definition{Name: "igmp_version"}
	BridgeMLDVersion             = Definition{Name: "mld_version"}
	BridgeVLANStatsPerPort       = Definition{Name: "vlan_stats_per_port", Type: Switch}
	BridgeNoLinkLocalLearning    = Definition{Name: "no_link_local_learning", Type: Switch}
	BridgeMulticastVLANSnooping  = Definition{Name: "multicast_vlan_snooping", Type: Switch}
	BridgeMST                    = Definition{Name: "multiple_spanning_trees", Type: Switch, Since: 1}
	BridgeOffloadFailureNotices  = Definition{Name: "multicast_offload_failure_notices", Type: Switch, Since: 1}
	BridgeLocalEntriesInVLAN0    = Definition{Name: "local_entries_in_vlan_0", Type: Switch, Since: 1}
	BridgeLearned                = Definition{Name: "fdb_n_learned", Role: Volatile, Since: 1}
	BridgeMaxLearned             = Definition{Name: "fdb_max_learned", Since: 1}
	BridgeSTPMode                = Definition{Name: "stp_mode", Type: Word, Since: 1}
	BridgeIPv4Querier            = Definition{Name: "ipv4_querier", Type: Address, Role: Volatile, Since: 1}
	BridgeIPv4QuerierPort        = Definition{Name: "ipv4_querier_index", Type: LinkIndex, Role: Volatile, Since: 1}
	BridgeIPv4QuerierTimer       = Definition{Name: "ipv4_querier_timer", Role: Volatile, Since: 1}
	BridgeIPv6Querier            = Definition{Name: "ipv6_querier", Type: Address, Role: Volatile, Since: 1}
	BridgeIPv6QuerierPort        = Definition{Name: "ipv6_querier_index", Type: LinkIndex, Role: Volatile, Since: 1}
	BridgeIPv6QuerierTimer       = Definition{Name: "ipv6_querier_timer", Role: Volatile, Since: 1}
)

var bridgeSettings = []*Definition{
	&BridgeForwardDelay, &BridgeHelloTime, &BridgeMaxAge, &BridgeAgeingTime, &BridgeSTPState, &BridgePriority,
	&BridgeVLANFiltering, &BridgeVLANProtocol, &BridgeGroupForwardMask, &BridgeRootID, &BridgeID, &BridgeRootPort,
	&BridgeRootPathCost, &BridgeTopologyChange, &BridgeTopologyChangeDetected, &BridgeHelloTimer, &BridgeTCNTimer,
	&BridgeTopologyChangeTimer, &BridgeGCTimer, &BridgeGroupAddress, &BridgeMulticastRouter, &BridgeMulticastSnooping,
	&BridgeQueryOwnAddress, &BridgeQuerier, &BridgeHashElasticity, &BridgeHashMax, &BridgeLastMemberCount,
	&BridgeStartupQueryCount, &BridgeLastMemberInterval, &BridgeMembershipInterval, &BridgeQuerierInterval,
	&BridgeQueryInterval, &BridgeQueryResponseInterval, &BridgeStartupQueryInterval, &BridgeCallIPTables,
	&BridgeCallIP6Tables, &BridgeCallARPTables, &BridgeDefaultPVID, &BridgeVLANStats, &BridgeMulticastStats,
	&BridgeIGMPVersion, &BridgeMLDVersion, &BridgeVLANStatsPerPort, &BridgeNoLinkLocalLearning,
	&BridgeMulticastVLANSnooping, &BridgeMST, &BridgeOffloadFailureNotices, &BridgeLocalEntriesInVLAN0, &BridgeLearned,
	&BridgeMaxLearned, &BridgeSTPMode, &BridgeIPv4Querier, &BridgeIPv4QuerierPort, &BridgeIPv4QuerierTimer,
	&BridgeIPv6Querier, &BridgeIPv6QuerierPort, &BridgeIPv6QuerierTimer,
}
