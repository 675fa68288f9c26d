package printer

import (
	"math/bits"
)

var bridgeDetails = []detail{
	{asNumber, "forward_delay", "", ""},
	{asNumber, "hello_time", "", ""},
	{asNumber, "max_age", "", ""},
	{asNumber, "ageing_time", "", ""},
	{asNumber, "stp_state", "", ""},
	{asNumber, "priority", "", ""},
	{asNumber, "vlan_filtering", "", ""},
	{asText, "vlan_protocol", "", ""},
	{asBridgeID, "bridge_id", "", ""},
	{asBridgeID, "bridge_id", "root_id", "designated_root"}, // not "root_id", as in ip 6.1
	{asNumber, "root_port", "", ""},
	{asNumber, "root_path_cost", "", ""},
	{asNumber, "topology_change", "", ""},
	{asNumber, "topology_change_detected", "", ""},
	{asTimer, "hello_timer", "", ""},
	{asTimer, "tcn_timer", "", ""},
	{asTimer, "topology_change_timer", "", ""},
	{asTimer, "gc_timer", "", ""},
	{asNumber, "vlan_default_pvid", "", ""},
	{asNumber, "vlan_stats", "vlan_stats_enabled", ""},
	{asNumber, "vlan_stats_per_port", "", ""},
	{asHex, "group_forward_mask", "group_fwd_mask", ""},
	{asText, "group_address", "group_addr", "group_address"},
	{asNumber, "multicast_snooping", "mcast_snooping", ""},
	{asNumber, "no_link_local_learning", "no_linklocal_learn", ""},
	{asNumber, "multicast_vlan_snooping", "mcast_vlan_snooping", ""},
	{asNumber, "multicast_router", "mcast_router", ""},
	{asNumber, "multicast_query_own_address", "mcast_query_use_ifaddr", ""},
	{asNumber, "multicast_querier", "mcast_querier", ""},
	{asNumber, "multicast_hash_elasticity", "mcast_hash_elasticity", ""},
	{asNumber, "multicast_hash_max", "mcast_hash_max", ""},
	{asNumber, "multicast_last_member_count", "mcast_last_member_cnt", "mcast_last_member_count"},
	{asNumber, "multicast_startup_query_count", "mcast_startup_query_cnt", "mcast_startup_query_count"},
	{asNumber, "multicast_last_member_interval", "mcast_last_member_intvl", "mcast_last_member_interval"},
	{asNumber, "multicast_membership_interval", "mcast_membership_intvl", "mcast_membership_interval"},
	{asNumber, "multicast_querier_interval", "mcast_querier_intvl", "mcast_querier_interval"},
	{asNumber, "multicast_query_interval", "mcast_query_intvl", "mcast_query_interval"},
	{asNumber, "multicast_query_response_interval", "mcast_query_response_intvl", "mcast_query_response_interval"},
	{asNumber, "multicast_startup_query_interval", "mcast_startup_query_intvl", "mcast_startup_query_interval"},
	{asNumber, "multicast_stats", "mcast_stats_enabled", ""},
	{asNumber, "igmp_version", "mcast_igmp_version", ""},
	{asNumber, "mld_version", "mcast_mld_version", ""},
	{asNumber, "call_iptables", "nf_call_iptables", ""},
	{asNumber, "call_ip6tables", "nf_call_ip6tables", ""},
	{asNumber, "call_arptables", "nf_call_arptables", ""},
}

func (d *detailPrinter) bridge() { d.show(bridgeDetails...) }

var bridgePortDetails = []detail{
	{asText, "state", "", ""},
	{asNumber, "priority", "", ""},
	{asNumber, "cost", "", ""},
	{asOnOff, "hairpin", "", ""},
	{asOnOff, "bpdu_guard", "guard", ""},
	{asOnOff, "root_block", "", ""},
	{asOnOff, "fast_leave", "fastleave", ""},
	{asOnOff, "learning", "", ""},
	{asOnOff, "unicast_flood", "flood", ""},
	{asHex, "port_id", "id", "port_id"},
	{asHex, "port_number", "no", "port_no"},
	{asNumber, "designated_port", "", ""},
	{asNumber, "designated_cost", "", ""},
	{asBridgeID, "designated_bridge", "bridge_id", "designated_bridge"},
	{asBridgeID, "designated_root", "root_id", "designated_root"},
	{asTimer, "hold_timer", "", ""},
	{asTimer, "message_age_timer", "", ""},
	{asTimer, "forward_delay_timer", "", ""},
	{asNumber, "topology_change_ack", "", ""},
	{asNumber, "config_pending", "", ""},
	{asOnOff, "proxy_arp", "", ""},
	{asOnOff, "proxy_arp_wifi", "", ""},
	{asNumber, "multicast_router", "", "mcast_router"},
}

func (d *detailPrinter) bridgePort() {
	d.show(bridgePortDetails...)
	if !d.out.json {
		d.show(detail{asOnOff, "fast_leave", "mcast_fast_leave", ""})
	}
	d.show(
		detail{asOnOff, "multicast_flood", "mcast_flood", ""},
		detail{asOnOff, "broadcast_flood", "bcast_flood", ""},
		detail{asOnOff, "multicast_to_unicast", "mcast_to_unicast", ""},
		detail{asOnOff, "neighbor_suppress", "neigh_suppress", ""},
		detail{asHex, "group_forward_mask", "group_fwd_mask", ""},
	)
	if mask, ok := d.number("group_forward_mask"); ok {
		d.forwardedGroups(mask)
	}
	d.show(
		detail{asOnOff, "vlan_tunnel", "", ""},
		detail{asOnOff, "isolated", "", ""},
		detail{asOnOff, "locked", "", ""},
		detail{asLink, "backup_port_index", "backup_port", ""},
	)
}

func (d *detailPrinter) forwardedGroups(mask uint64) {
	e := &d.out
	e.begin("group_fwd_mask_str", "group_fwd_mask_str ")
	if mask == 0 {
		e.Str("0x0")
	}
	for comma := ""; mask != 0; mask, comma = mask&(mask-1), "," {
		e.Str(comma)
		if word := [64]string{0: "stp", 2: "lacp", 14: "lldp"}[bits.TrailingZeros64(mask)]; word != "" {
			e.Str(word)
		} else {
			e.Str("0x")
			e.Hex(mask&-mask, 1)
		}
	}
	e.end(" ")
}
