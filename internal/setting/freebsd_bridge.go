package setting

// The settings of a bridge.
var (
	BSDBridgeMAC          = &Definition{Name: "bridge_mac", Type: MAC, Role: Reported}
	BSDBridgePriority     = &Definition{Name: "priority"}
	BSDBridgeHello        = &Definition{Name: "hello_seconds"}
	BSDBridgeForwardDelay = &Definition{Name: "forward_delay_seconds"}
	BSDBridgeMaxAge       = &Definition{Name: "max_age_seconds"}
	BSDBridgeHoldCount    = &Definition{Name: "hold_count"}
	BSDBridgeProtocol     = &Definition{Name: "stp_protocol", Type: Word}
	BSDBridgeMaxAddresses = &Definition{Name: "max_addresses"}
	BSDBridgeAgeing       = &Definition{Name: "ageing_seconds"}
	BSDBridgeRootMAC      = &Definition{Name: "root_mac", Type: MAC, Role: Reported}
	BSDBridgeRootPriority = &Definition{Name: "root_priority", Role: Reported}
	BSDBridgeRootCost     = &Definition{Name: "root_path_cost", Role: Reported}
	// BSDBridgeRootPort is 12 bits of a link's index. That port's role tells the same.
	BSDBridgeRootPort = &Definition{Name: "root_port", Role: Volatile}
	BSDBridgeFlags    = &Definition{Name: "bridge_flags", Since: 1}
	BSDBridgeUntagged = &Definition{Name: "default_untagged", Since: 1}
)

// The settings of a bridge's port.
var (
	BSDPortFlags        = &Definition{Name: "flags"}
	BSDPortMaxAddresses = &Definition{Name: "max_addresses"}
	// BSDPortNumber is 8 bits of the port's index, too few to renumber.
	BSDPortNumber       = &Definition{Name: "number", Role: Volatile}
	BSDPortPriority     = &Definition{Name: "priority"}
	BSDPortCost         = &Definition{Name: "cost"}
	BSDPortProtocol     = &Definition{Name: "stp_protocol", Type: Word, Role: Reported}
	BSDPortRole         = &Definition{Name: "stp_role", Type: Word, Role: Reported}
	BSDPortState        = &Definition{Name: "stp_state", Type: Word, Role: Reported}
	BSDPortVLANProtocol = &Definition{Name: "vlan_protocol", Type: Word, Since: 1}
	BSDPortUntagged     = &Definition{Name: "untagged", Since: 1}
	// BSDPortTagged is a list such as "1-5,7".
	BSDPortTagged = &Definition{Name: "tagged", Type: Text, Since: 1}
)

func freebsdBridgeTables() []Table {
	return []Table{
		{Group{OfKind, "bridge"}, []*Definition{
			BSDBridgeMAC, BSDBridgePriority, BSDBridgeHello, BSDBridgeForwardDelay, BSDBridgeMaxAge, BSDBridgeHoldCount,
			BSDBridgeProtocol, BSDBridgeMaxAddresses, BSDBridgeAgeing, BSDBridgeRootMAC, BSDBridgeRootPriority, BSDBridgeRootCost,
			BSDBridgeRootPort, BSDBridgeFlags, BSDBridgeUntagged,
		}},
		{Group{OfPort, "bridge"}, []*Definition{
			BSDPortFlags, BSDPortMaxAddresses, BSDPortNumber, BSDPortPriority, BSDPortCost, BSDPortProtocol,
			BSDPortRole, BSDPortState, BSDPortVLANProtocol, BSDPortUntagged, BSDPortTagged,
		}},
	}
}
