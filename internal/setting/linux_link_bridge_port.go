package setting

// The settings of a bridge's port.
var (
	BridgePortState                = Definition{Name: "state", Type: Word, Role: Reported}
	BridgePortPriority             = Definition{Name: "priority"}
	BridgePortCost                 = Definition{Name: "cost"}
	BridgePortHairpin              = Definition{Name: "hairpin", Type: Switch}
	BridgePortBPDUGuard            = Definition{Name: "bpdu_guard", Type: Switch}
	BridgePortRootBlock            = Definition{Name: "root_block", Type: Switch}
	BridgePortFastLeave            = Definition{Name: "fast_leave", Type: Switch}
	BridgePortLearning             = Definition{Name: "learning", Type: Switch}
	BridgePortUnicastFlood         = Definition{Name: "unicast_flood", Type: Switch}
	BridgePortProxyARP             = Definition{Name: "proxy_arp", Type: Switch}
	BridgePortProxyARPWiFi         = Definition{Name: "proxy_arp_wifi", Type: Switch}
	BridgePortDesignatedRoot       = Definition{Name: "designated_root", Type: Text, Role: Reported}
	BridgePortDesignatedBridge     = Definition{Name: "designated_bridge", Type: Text, Role: Reported}
	BridgePortDesignatedPort       = Definition{Name: "designated_port", Role: Reported}
	BridgePortDesignatedCost       = Definition{Name: "designated_cost", Role: Reported}
	BridgePortID                   = Definition{Name: "port_id", Role: Reported}
	BridgePortNumber               = Definition{Name: "port_number", Role: Reported}
	BridgePortTopologyChangeAck    = Definition{Name: "topology_change_ack", Type: Switch, Role: Volatile}
	BridgePortConfigPending        = Definition{Name: "config_pending", Type: Switch, Role: Volatile}
	BridgePortMessageAgeTimer      = Definition{Name: "message_age_timer", Role: Volatile}
	BridgePortForwardDelayTimer    = Definition{Name: "forward_delay_timer", Role: Volatile}
	BridgePortHoldTimer            = Definition{Name: "hold_timer", Role: Volatile}
	BridgePortMulticastRouter      = Definition{Name: "multicast_router"}
	BridgePortMulticastFlood       = Definition{Name: "multicast_flood", Type: Switch}
	BridgePortMulticastToUnicast   = Definition{Name: "multicast_to_unicast", Type: Switch}
	BridgePortVLANTunnel           = Definition{Name: "vlan_tunnel", Type: Switch}
	BridgePortBroadcastFlood       = Definition{Name: "broadcast_flood", Type: Switch}
	BridgePortGroupForwardMask     = Definition{Name: "group_forward_mask"}
	BridgePortNeighborSuppress     = Definition{Name: "neighbor_suppress", Type: Switch}
	BridgePortIsolated             = Definition{Name: "isolated", Type: Switch}
	BridgePortBackup               = Definition{Name: "backup_port_index", Type: LinkIndex}
	BridgePortRingOpen             = Definition{Name: "mrp_ring_open", Type: Switch, Role: Reported, Since: 1}
	BridgePortInterconnectOpen     = Definition{Name: "mrp_interconnect_open", Type: Switch, Role: Reported, Since: 1}
	BridgePortMaxTrackedHosts      = Definition{Name: "multicast_max_tracked_hosts", Since: 1}
	BridgePortLocked               = Definition{Name: "locked", Type: Switch}
	BridgePortMAB                  = Definition{Name: "mac_authentication_bypass", Type: Switch, Since: 1}
	BridgePortMaxGroups            = Definition{Name: "multicast_max_groups", Since: 1}
	BridgePortNeighborVLANSuppress = Definition{Name: "neighbor_vlan_suppress", Type: Switch, Since: 1}
	BridgePortBackupNextHop        = Definition{Name: "backup_next_hop_id", Since: 1}
	BridgePortForwardGratuitous    = Definition{Name: "neighbor_forward_gratuitous", Type: Switch, Since: 1}
)

var bridgePortSettings = []*Definition{
	&BridgePortState, &BridgePortPriority, &BridgePortCost, &BridgePortHairpin, &BridgePortBPDUGuard,
	&BridgePortRootBlock, &BridgePortFastLeave, &BridgePortLearning, &BridgePortUnicastFlood, &BridgePortProxyARP,
	&BridgePortProxyARPWiFi, &BridgePortDesignatedRoot, &BridgePortDesignatedBridge, &BridgePortDesignatedPort,
	&BridgePortDesignatedCost, &BridgePortID, &BridgePortNumber, &BridgePortTopologyChangeAck, &BridgePortConfigPending,
	&BridgePortMessageAgeTimer, &BridgePortForwardDelayTimer, &BridgePortHoldTimer, &BridgePortMulticastRouter,
	&BridgePortMulticastFlood, &BridgePortMulticastToUnicast, &BridgePortVLANTunnel, &BridgePortBroadcastFlood,
	&BridgePortGroupForwardMask, &BridgePortNeighborSuppress, &BridgePortIsolated, &BridgePortBackup,
	&BridgePortRingOpen, &BridgePortInterconnectOpen, &BridgePortMaxTrackedHosts, &BridgePortLocked, &BridgePortMAB,
	&BridgePortMaxGroups, &BridgePortNeighborVLANSuppress, &BridgePortBackupNextHop, &BridgePortForwardGratuitous,
}
