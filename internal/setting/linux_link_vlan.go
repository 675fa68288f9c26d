package setting

// The settings of a VLAN.
var (
	VLANID            = Definition{Name: "id", Role: Fixed}
	VLANProtocol      = Definition{Name: "protocol", Type: Word, Role: Fixed}
	VLANReorderHeader = Definition{Name: "reorder_header", Type: Switch}
	VLANGVRP          = Definition{Name: "gvrp", Type: Switch}
	VLANLooseBinding  = Definition{Name: "loose_binding", Type: Switch}
	VLANMVRP          = Definition{Name: "mvrp", Type: Switch}
	VLANBridgeBinding = Definition{Name: "bridge_binding", Type: Switch}
	VLANIngressQoS    = Definition{Name: "ingress_qos", Type: Text, Repeats: true}
	VLANEgressQoS     = Definition{Name: "egress_qos", Type: Text, Repeats: true}
)

var vlanSettings = []*Definition{
	&VLANID, &VLANProtocol, &VLANReorderHeader, &VLANGVRP, &VLANLooseBinding, &VLANMVRP, &VLANBridgeBinding,
	&VLANIngressQoS, &VLANEgressQoS,
}
