package core

// Stack is what a host sets once for a whole IP version.
type Stack struct {
	Family Family `json:"family"`
	// Forwarding is the switch that makes the host a router. Linux has one on
	// each link too, among its [LinkDetails.Device] settings.
	Forwarding bool `json:"forwarding"`
}
