package setting

// The settings of a macvlan or a macvtap.
var (
	MACVLANMode                     = Definition{Name: "mode", Type: Word}
	MACVLANNoPromiscuous            = Definition{Name: "no_promiscuous", Type: Switch, Role: Fixed}
	MACVLANNoDestination            = Definition{Name: "no_destination", Type: Switch}
	MACVLANSource                   = Definition{Name: "source_mac", Type: MAC, Repeats: true}
	MACVLANBroadcastQueueLength     = Definition{Name: "broadcast_queue_length"}
	MACVLANUsedBroadcastQueueLength = Definition{Name: "used_broadcast_queue_length", Role: Reported}
	MACVLANBroadcastCutoff          = Definition{Name: "broadcast_cutoff", Since: 1}
)

var macvlanSettings = []*Definition{
	&MACVLANMode, &MACVLANNoPromiscuous, &MACVLANNoDestination, &MACVLANSource, &MACVLANBroadcastQueueLength,
	&MACVLANUsedBroadcastQueueLength, &MACVLANBroadcastCutoff,
}
