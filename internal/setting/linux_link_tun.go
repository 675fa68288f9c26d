package setting

// The settings of a tun or tap device.
var (
	TunType           = Definition{Name: "type", Type: Word, Role: Fixed}
	TunOwner          = Definition{Name: "owner_uid", Role: Fixed}
	TunGroup          = Definition{Name: "owner_gid", Role: Fixed}
	TunPacketInfo     = Definition{Name: "packet_info", Type: Switch, Role: Fixed}
	TunVirtioHeader   = Definition{Name: "virtio_header", Type: Switch, Role: Fixed}
	TunPersistent     = Definition{Name: "persistent", Type: Switch, Role: Reported}
	TunMultiQueue     = Definition{Name: "multi_queue", Type: Switch, Role: Fixed}
	TunQueues         = Definition{Name: "queues", Role: Reported}
	TunDisabledQueues = Definition{Name: "disabled_queues", Role: Reported}
)

var tunSettings = []*Definition{
	&TunType, &TunOwner, &TunGroup, &TunPacketInfo, &TunVirtioHeader, &TunPersistent, &TunMultiQueue, &TunQueues,
	&TunDisabledQueues,
}
