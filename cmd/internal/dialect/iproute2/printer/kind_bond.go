package printer

import "github.com/ifkit/ifkit/internal/setting"

var (
	bondMonitoring = []detail{
		{asText, &setting.BondMode, "", "", 0},
		{asLink, &setting.BondActivePort, "active_slave", "", 0},
		{asNumber, &setting.BondMIIInterval, "miimon", "", 0},
		{asNumber, &setting.BondUpDelay, "updelay", "", 0},
		{asNumber, &setting.BondDownDelay, "downdelay", "", 0},
		{asNumber, &setting.BondPeerNotifyDelay, "", "", 0},
		{asNumber, &setting.BondUseCarrier, "", "", 0},
		{asNumber, &setting.BondARPInterval, "", "", 0},
		{asNumber, &setting.BondARPMissedMax, "", "", 517},
		{asList, &setting.BondARPTarget, "arp_ip_target", "", 0},
		{asList, &setting.BondNDPTarget, "ns_ip6_target", "", 518},
	}

	bondPolicies = []detail{
		{asText, &setting.BondARPAllTargets, "", "", 0},
		{asLink, &setting.BondPrimary, "primary", "", 0},
		{asText, &setting.BondPrimaryReselect, "", "", 0},
		{asText, &setting.BondFailOverMAC, "", "", 0},
		{asText, &setting.BondHashPolicy, "xmit_hash_policy", "", 0},
		{asNumber, &setting.BondResendIGMP, "", "", 0},
		{asNumber, &setting.BondPeerNotifications, "num_peer_notif", "num_grat_arp", 0},
		{asNumber, &setting.BondAllPortsActive, "all_slaves_active", "", 0},
		{asNumber, &setting.BondMinLinks, "", "", 0},
		{asNumber, &setting.BondLearningPacketInterval, "lp_interval", "", 0},
		{asNumber, &setting.BondPacketsPerPort, "packets_per_slave", "", 0},
	}

	bondAggregator = []detail{
		{asNumber, &setting.BondAggregatorID, "aggregator", "ad_aggregator", 0},
		{asNumber, &setting.BondAggregatorPorts, "num_ports", "ad_num_ports", 0},
		{asNumber, &setting.BondActorKey, "", "ad_actor_key", 0},
		{asNumber, &setting.BondPartnerKey, "", "ad_partner_key", 0},
		{asText, &setting.BondPartnerMAC, "", "ad_partner_mac", 0},
	}

	lacpStateWords = []bitWord{
		{1, "active"}, {2, "short_timeout"}, {4, "aggregating"}, {8, "in_sync"},
		{16, "collecting"}, {32, "distributing"}, {64, "defaulted"}, {128, "expired"},
	}
)

func (d *detailPrinter) bond() {
	e := &d.out
	d.show(bondMonitoring...)
	if d.text(&setting.BondARPValidate) == "none" {
		e.literal("arp_validate", "null", "arp_validate none ")
	} else {
		d.show(detail{asText, &setting.BondARPValidate, "", "", 0})
	}
	d.show(bondPolicies...)
	if active, ok := d.number(&setting.BondLACPActive); ok {
		e.word("ad_lacp_active", "lacp_active ", [...]string{"off", "on"}[min(active, 1)], " ")
	}
	d.show(
		detail{asText, &setting.BondLACPRate, "ad_lacp_rate", "lacp_rate", 0},
		detail{asOnOff, &setting.BondCoupledControl, "", "", 609},
		detail{asOnOff, &setting.BondBroadcastNeighbor, "", "", 618},
		detail{asText, &setting.BondAggregatorSelect, "ad_select", "", 0},
	)
	if d.has(&setting.BondAggregatorID) {
		e.openObject("ad_info")
		d.show(bondAggregator...)
		e.closeObject()
	}
	d.show(
		detail{asNumber, &setting.BondActorPriority, "ad_actor_sys_prio", "", 0},
		detail{asNumber, &setting.BondUserPortKey, "ad_user_port_key", "", 0},
		detail{asText, &setting.BondActorMAC, "ad_actor_system", "", 0},
		detail{asNumber, &setting.BondDynamicLoadBalancing, "tlb_dynamic_lb", "", 0},
	)
}

func (d *detailPrinter) bondPort() {
	d.show(
		detail{asCapitals, &setting.BondPortState, "", "", 0},
		detail{asCapitals, &setting.BondPortMIIStatus, "", "", 0},
		detail{asNumber, &setting.BondPortLinkFailures, "link_failure_count", "", 0},
		detail{asText, &setting.BondPortPermanentMAC, "perm_hwaddr", "", 0},
		detail{asNumber, &setting.BondPortQueueID, "", "", 0},
		detail{asSigned, &setting.BondPortPriority, "prio", "", 600},
		detail{asNumber, &setting.BondPortAggregatorID, "ad_aggregator_id", "", 0},
	)
	d.lacpState(&setting.BondPortActorState, "ad_actor_oper_port_state", "ad_actor_oper_port_state_str")
	d.lacpState(&setting.BondPortPartnerState, "ad_partner_oper_port_state", "ad_partner_oper_port_state_str")
	d.show(
		detail{asCapitals, &setting.BondPortActorChurn, "churn_actor_state", "", 701},
		detail{asCapitals, &setting.BondPortPartnerChurn, "churn_partner_state", "", 701},
		detail{asNumber, &setting.BondPortActorPriority, "actor_port_prio", "", 618},
	)
}

func (d *detailPrinter) lacpState(definition *setting.Definition, numberKey, wordsKey string) {
	if state, ok := d.number(definition); ok {
		d.show(detail{asNumber, definition, numberKey, "", 0})
		d.out.text(wordsKey)
		d.out.text(" ")
		d.bitSet(wordsKey, state, lacpStateWords)
	}
}
