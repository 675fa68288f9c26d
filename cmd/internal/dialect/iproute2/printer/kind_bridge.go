package printer

import (
	"net/netip"
	"strconv"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/setting"
)

var bridgeIdentity = []detail{
	{asNumber, &setting.BridgeForwardDelay, "", "", 0},
	{asNumber, &setting.BridgeHelloTime, "", "", 0},
	{asNumber, &setting.BridgeMaxAge, "", "", 0},
	{asNumber, &setting.BridgeAgeingTime, "", "", 0},
	{asNumber, &setting.BridgeSTPState, "", "", 0},
	{asNumber, &setting.BridgePriority, "", "", 0},
	{asNumber, &setting.BridgeVLANFiltering, "", "", 0},
	{asText, &setting.BridgeVLANProtocol, "", "", 0},
	{asBridgeID, &setting.BridgeID, "", "", 0},
}

var bridgeState = []detail{
	{asNumber, &setting.BridgeRootPort, "", "", 0},
	{asNumber, &setting.BridgeRootPathCost, "", "", 0},
	{asNumber, &setting.BridgeTopologyChange, "", "", 0},
	{asNumber, &setting.BridgeTopologyChangeDetected, "", "", 0},
	{asTimer, &setting.BridgeHelloTimer, "", "", 0},
	{asTimer, &setting.BridgeTCNTimer, "", "", 0},
	{asTimer, &setting.BridgeTopologyChangeTimer, "", "", 0},
	{asTimer, &setting.BridgeGCTimer, "", "", 0},
	{asNumber, &setting.BridgeLearned, "", "", 607},
	{asNumber, &setting.BridgeMaxLearned, "", "", 607},
	{asNumber, &setting.BridgeDefaultPVID, "", "", 0},
	{asNumber, &setting.BridgeVLANStats, "vlan_stats_enabled", "", 0},
	{asNumber, &setting.BridgeVLANStatsPerPort, "", "", 0},
	{asHex, &setting.BridgeGroupForwardMask, "group_fwd_mask", "", 0},
	{asText, &setting.BridgeGroupAddress, "group_addr", "group_address", 0},
	{asNumber, &setting.BridgeMulticastSnooping, "mcast_snooping", "", 0},
	{asNumber, &setting.BridgeNoLinkLocalLearning, "no_linklocal_learn", "", 601},
	{asNumber, &setting.BridgeMulticastVLANSnooping, "mcast_vlan_snooping", "", 516},
	{asNumber, &setting.BridgeMST, "mst_enabled", "", 611},
	{asNumber, &setting.BridgeOffloadFailureNotices, "mdb_offload_fail_notification", "", 617},
	{asNumber, &setting.BridgeLocalEntriesInVLAN0, "fdb_local_vlan_0", "", 618},
	{asNumber, &setting.BridgeMulticastRouter, "mcast_router", "", 0},
	{asNumber, &setting.BridgeQueryOwnAddress, "mcast_query_use_ifaddr", "", 0},
	{asNumber, &setting.BridgeQuerier, "mcast_querier", "", 0},
}

var bridgeMulticast = []detail{
	{asNumber, &setting.BridgeHashElasticity, "mcast_hash_elasticity", "", 0},
	{asNumber, &setting.BridgeHashMax, "mcast_hash_max", "", 0},
	{asNumber, &setting.BridgeLastMemberCount, "mcast_last_member_cnt", "mcast_last_member_count", 0},
	{asNumber, &setting.BridgeStartupQueryCount, "mcast_startup_query_cnt", "mcast_startup_query_count", 0},
	{asNumber, &setting.BridgeLastMemberInterval, "mcast_last_member_intvl", "mcast_last_member_interval", 0},
	{asNumber, &setting.BridgeMembershipInterval, "mcast_membership_intvl", "mcast_membership_interval", 0},
	{asNumber, &setting.BridgeQuerierInterval, "mcast_querier_intvl", "mcast_querier_interval", 0},
	{asNumber, &setting.BridgeQueryInterval, "mcast_query_intvl", "mcast_query_interval", 0},
	{asNumber, &setting.BridgeQueryResponseInterval, "mcast_query_response_intvl", "mcast_query_response_interval", 0},
	{asNumber, &setting.BridgeStartupQueryInterval, "mcast_startup_query_intvl", "mcast_startup_query_interval", 0},
	{asNumber, &setting.BridgeMulticastStats, "mcast_stats_enabled", "", 0},
	{asNumber, &setting.BridgeIGMPVersion, "mcast_igmp_version", "", 0},
	{asNumber, &setting.BridgeMLDVersion, "mcast_mld_version", "", 0},
	{asNumber, &setting.BridgeCallIPTables, "nf_call_iptables", "", 0},
	{asNumber, &setting.BridgeCallIP6Tables, "nf_call_ip6tables", "", 0},
	{asNumber, &setting.BridgeCallARPTables, "nf_call_arptables", "", 0},
}

func (d *detailPrinter) bridge() {
	d.show(bridgeIdentity...)
	root := detail{asBridgeID, &setting.BridgeRootID, "root_id", "designated_root", 0}
	if d.profile.Has(profile.Span{Until: 605}) {
		root.setting = &setting.BridgeID // whichever bridge is the root
	}
	d.show(root)
	d.show(bridgeState...)
	if d.from(613) && (d.has(&setting.BridgeIPv4Querier) || d.has(&setting.BridgeIPv6Querier)) {
		for i := range queriers {
			d.querier(&queriers[i])
		}
	}
	d.show(bridgeMulticast...)
}

// querier is how the multicast querier of one family is shown.
type querier struct {
	key                  string
	address, port, timer detail
}

var queriers = [...]querier{
	{
		"mcast_querier_state_ipv4",
		detail{setting: &setting.BridgeIPv4Querier, key: "mcast_querier_ipv4_addr"},
		detail{setting: &setting.BridgeIPv4QuerierPort, key: "mcast_querier_ipv4_port"},
		detail{setting: &setting.BridgeIPv4QuerierTimer, key: "mcast_querier_ipv4_other_timer"},
	},
	{
		"mcast_querier_state_ipv6",
		detail{setting: &setting.BridgeIPv6Querier, key: "mcast_querier_ipv6_addr"},
		detail{setting: &setting.BridgeIPv6QuerierPort, key: "mcast_querier_ipv6_port"},
		detail{setting: &setting.BridgeIPv6QuerierTimer, key: "mcast_querier_ipv6_other_timer"},
	},
}

func (d *detailPrinter) querier(q *querier) {
	e := &d.out
	e.openObject(q.key)
	if addr, err := netip.ParseAddr(d.text(q.address.setting)); err == nil {
		e.text(q.address.key)
		e.addr(q.address.key, " ", addr.WithZone(""), " ")
	}
	d.show(q.port)
	// ip takes the timer's hundredths of a second for nanoseconds.
	if timer, ok := d.number(q.timer.setting); ok {
		e.text(q.timer.key)
		e.begin(q.timer.key, " ")
		units, value := []string{"ns", "us", "ms", "s"}, float64(timer)
		for value >= 1000 && len(units) > 1 {
			units, value = units[1:], value/1000
		}
		e.Buf = append(strconv.AppendFloat(e.Buf, value, 'g', 3, 64), units[0]...)
		e.end(" ")
	}
	e.closeObject()
}
