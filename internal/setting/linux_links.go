package setting

// The settings of Linux's links that are not plain configuration.
var (
	VXLANUnderlay = &Definition{Name: "underlay_index", Type: LinkIndex}

	BridgeHelloTimer          = &Definition{Name: "hello_timer", Role: Volatile}
	BridgeTCNTimer            = &Definition{Name: "tcn_timer", Role: Volatile}
	BridgeTopologyChangeTimer = &Definition{Name: "topology_change_timer", Role: Volatile}
	BridgeGCTimer             = &Definition{Name: "gc_timer", Role: Volatile}

	BridgePortHoldTimer         = &Definition{Name: "hold_timer", Role: Volatile}
	BridgePortMessageAgeTimer   = &Definition{Name: "message_age_timer", Role: Volatile}
	BridgePortForwardDelayTimer = &Definition{Name: "forward_delay_timer", Role: Volatile}
)

func linuxLinkTables() []Table {
	return []Table{
		{Group{OfKind, "vxlan"}, []*Definition{VXLANUnderlay}},
		{Group{OfKind, "bridge"}, []*Definition{BridgeHelloTimer, BridgeTCNTimer, BridgeTopologyChangeTimer, BridgeGCTimer}},
		{Group{OfPort, "bridge"}, []*Definition{BridgePortHoldTimer, BridgePortMessageAgeTimer, BridgePortForwardDelayTimer}},
	}
}
