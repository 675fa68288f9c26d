package printer

import "strings"

var (
	bondMonitoring = []detail{
		{asText, "mode", "", ""},
		{asLink, "active_port_index", "active_slave", ""},
		{asNumber, "mii_interval", "miimon", ""},
		{asNumber, "up_delay", "updelay", ""},
		{asNumber, "down_delay", "downdelay", ""},
		{asNumber, "peer_notify_delay", "", ""},
		{asNumber, "use_carrier", "", ""},
		{asNumber, "arp_interval", "", ""},
		{asNumber, "arp_missed_max", "", ""},
		{asList, "arp_target", "arp_ip_target", ""},
		{asList, "ndp_target", "ns_ip6_target", ""},
	}

	bondPolicies = []detail{
		{asText, "arp_all_targets", "", ""},
		{asLink, "primary_index", "primary", ""},
		{asText, "primary_reselect", "", ""},
		{asText, "fail_over_mac", "", ""},
		{asText, "hash_policy", "xmit_hash_policy", ""},
		{asNumber, "resend_igmp", "", ""},
		{asNumber, "peer_notifications", "num_peer_notif", "num_grat_arp"},
		{asNumber, "all_ports_active", "all_slaves_active", ""},
		{asNumber, "min_links", "", ""},
		{asNumber, "learning_packet_interval", "lp_interval", ""},
		{asNumber, "packets_per_port", "packets_per_slave", ""},
	}

	bondAggregator = []detail{
		{asNumber, "aggregator_id", "aggregator", "ad_aggregator"},
		{asNumber, "aggregator_ports", "num_ports", "ad_num_ports"},
		{asNumber, "actor_key", "", "ad_actor_key"},
		{asNumber, "partner_key", "", "ad_partner_key"},
		{asText, "partner_mac", "", "ad_partner_mac"},
	}

	lacpStateWords = []bitWord{
		{1, "active"}, {2, "short_timeout"}, {4, "aggregating"}, {8, "in_sync"},
		{16, "collecting"}, {32, "distributing"}, {64, "defaulted"}, {128, "expired"},
	}
)

func (d *detailPrinter) bond() {
	e := &d.out
	d.show(bondMonitoring...)
	if validate, _ := d.settings.Lookup("arp_validate"); validate.Text == "none" {
		e.literal("arp_validate", "null", "arp_validate none ")
	} else {
		d.show(detail{asText, "arp_validate", "", ""})
	}
	d.show(bondPolicies...)
	if active, ok := d.number("lacp_active"); ok {
		e.word("ad_lacp_active", "lacp_active ", [...]string{"off", "on"}[min(active, 1)], " ")
	}
	d.show(detail{asText, "lacp_rate", "ad_lacp_rate", "lacp_rate"}, detail{asText, "aggregator_select", "ad_select", ""})
	if _, ok := d.number("aggregator_id"); ok {
		e.openObject("ad_info")
		d.show(bondAggregator...)
		e.closeObject()
	}
	d.show(
		detail{asNumber, "actor_priority", "ad_actor_sys_prio", ""},
		detail{asNumber, "user_port_key", "ad_user_port_key", ""},
		detail{asText, "actor_mac", "ad_actor_system", ""},
		detail{asNumber, "dynamic_load_balancing", "tlb_dynamic_lb", ""},
	)
}

func (d *detailPrinter) bondPort() {
	for _, how := range [...]detail{{asText, "state", "", ""}, {asText, "mii_status", "", ""}} {
		if value, ok := d.settings.Lookup(how.setting); ok {
			value.Text = strings.ToUpper(value.Text)
			d.showValue(&how, value)
		}
	}
	d.show(
		detail{asNumber, "link_failures", "link_failure_count", ""},
		detail{asText, "permanent_mac", "perm_hwaddr", ""},
		detail{asNumber, "queue_id", "", ""},
		detail{asSigned, "priority", "prio", ""},
		detail{asNumber, "aggregator_id", "ad_aggregator_id", ""},
	)
	d.lacpState("actor_state", "ad_actor_oper_port_state", "ad_actor_oper_port_state_str")
	d.lacpState("partner_state", "ad_partner_oper_port_state", "ad_partner_oper_port_state_str")
}

func (d *detailPrinter) lacpState(setting, numberKey, wordsKey string) {
	if state, ok := d.number(setting); ok {
		d.show(detail{asNumber, setting, numberKey, ""})
		d.out.text(wordsKey)
		d.out.text(" ")
		d.bitSet(wordsKey, state, lacpStateWords)
	}
}
