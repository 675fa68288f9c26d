package setting

// The settings of a bond.
var (
	BondMode                   = Definition{Name: "mode", Type: Word}
	BondActivePort             = Definition{Name: "active_port_index", Type: LinkIndex, Role: Reported}
	BondMIIInterval            = Definition{Name: "mii_interval"}
	BondUpDelay                = Definition{Name: "up_delay"}
	BondDownDelay              = Definition{Name: "down_delay"}
	BondUseCarrier             = Definition{Name: "use_carrier", Type: Switch}
	BondARPInterval            = Definition{Name: "arp_interval"}
	BondARPTarget              = Definition{Name: "arp_target", Type: Address, Repeats: true}
	BondARPValidate            = Definition{Name: "arp_validate", Type: Word}
	BondARPAllTargets          = Definition{Name: "arp_all_targets", Type: Word}
	BondPrimary                = Definition{Name: "primary_index", Type: LinkIndex}
	BondPrimaryReselect        = Definition{Name: "primary_reselect", Type: Word}
	BondFailOverMAC            = Definition{Name: "fail_over_mac", Type: Word}
	BondHashPolicy             = Definition{Name: "hash_policy", Type: Word}
	BondResendIGMP             = Definition{Name: "resend_igmp"}
	BondPeerNotifications      = Definition{Name: "peer_notifications"}
	BondAllPortsActive         = Definition{Name: "all_ports_active", Type: Switch}
	BondMinLinks               = Definition{Name: "min_links"}
	BondLearningPacketInterval = Definition{Name: "learning_packet_interval"}
	BondPacketsPerPort         = Definition{Name: "packets_per_port"}
	BondLACPRate               = Definition{Name: "lacp_rate", Type: Word}
	BondAggregatorSelect       = Definition{Name: "aggregator_select", Type: Word}
	BondActorPriority          = Definition{Name: "actor_priority"}
	BondUserPortKey            = Definition{Name: "user_port_key"}
	BondActorMAC               = Definition{Name: "actor_mac", Type: MAC}
	BondDynamicLoadBalancing   = Definition{Name: "dynamic_load_balancing", Type: Switch}
	BondPeerNotifyDelay        = Definition{Name: "peer_notify_delay"}
	BondLACPActive             = Definition{Name: "lacp_active", Type: Switch}
	BondARPMissedMax           = Definition{Name: "arp_missed_max"}
	BondNDPTarget              = Definition{Name: "ndp_target", Type: Address, Repeats: true}
	BondCoupledControl         = Definition{Name: "coupled_control", Type: Switch, Since: 1}
	BondBroadcastNeighbor      = Definition{Name: "broadcast_neighbor", Type: Switch, Since: 1}
	BondAggregatorID           = Definition{Name: "aggregator_id", Role: Reported}
	BondAggregatorPorts        = Definition{Name: "aggregator_ports", Role: Reported}
	BondActorKey               = Definition{Name: "actor_key", Role: Reported}
	BondPartnerKey             = Definition{Name: "partner_key", Role: Reported}
	BondPartnerMAC             = Definition{Name: "partner_mac", Type: MAC, Role: Reported}
)

var bondSettings = []*Definition{
	&BondMode, &BondActivePort, &BondMIIInterval, &BondUpDelay, &BondDownDelay, &BondUseCarrier, &BondARPInterval,
	&BondARPTarget, &BondARPValidate, &BondARPAllTargets, &BondPrimary, &BondPrimaryReselect, &BondFailOverMAC,
	&BondHashPolicy, &BondResendIGMP, &BondPeerNotifications, &BondAllPortsActive, &BondMinLinks,
	&BondLearningPacketInterval, &BondPacketsPerPort, &BondLACPRate, &BondAggregatorSelect, &BondActorPriority,
	&BondUserPortKey, &BondActorMAC, &BondDynamicLoadBalancing, &BondPeerNotifyDelay, &BondLACPActive, &BondARPMissedMax,
	&BondNDPTarget, &BondCoupledControl, &BondBroadcastNeighbor, &BondAggregatorID, &BondAggregatorPorts, &BondActorKey,
	&BondPartnerKey, &BondPartnerMAC,
}

// The settings of a bond's port.
var (
	BondPortState         = Definition{Name: "state", Type: Word, Role: Reported}
	BondPortMIIStatus     = Definition{Name: "mii_status", Type: Word, Role: Reported}
	BondPortLinkFailures  = Definition{Name: "link_failures", Role: Volatile}
	BondPortPermanentMAC  = Definition{Name: "permanent_mac", Type: MAC, Role: Reported}
	BondPortQueueID       = Definition{Name: "queue_id"}
	BondPortAggregatorID  = Definition{Name: "aggregator_id", Role: Reported}
	BondPortActorState    = Definition{Name: "actor_state", Role: Reported}
	BondPortPartnerState  = Definition{Name: "partner_state", Role: Reported}
	BondPortPriority      = Definition{Name: "priority"}
	BondPortActorPriority = Definition{Name: "actor_port_priority", Since: 1}
	BondPortActorChurn    = Definition{Name: "actor_churn", Type: Word, Role: Volatile, Since: 1}
	BondPortPartnerChurn  = Definition{Name: "partner_churn", Type: Word, Role: Volatile, Since: 1}
)

var bondPortSettings = []*Definition{
	&BondPortState, &BondPortMIIStatus, &BondPortLinkFailures, &BondPortPermanentMAC, &BondPortQueueID,
	&BondPortAggregatorID, &BondPortActorState, &BondPortPartnerState, &BondPortPriority, &BondPortActorPriority,
	&BondPortActorChurn, &BondPortPartnerChurn,
}
