package setting

// The settings of what any link may have.
var (
	DevicePromiscuity        = Definition{Name: "promiscuity", Role: Reported}
	DeviceAllMulticast       = Definition{Name: "all_multicast", Role: Reported}
	DeviceMinMTU             = Definition{Name: "min_mtu", Role: Reported}
	DeviceMaxMTU             = Definition{Name: "max_mtu", Role: Reported}
	DeviceTxQueues           = Definition{Name: "tx_queues", Role: Reported}
	DeviceRxQueues           = Definition{Name: "rx_queues", Role: Reported}
	DeviceGSOMaxSize         = Definition{Name: "gso_max_size"}
	DeviceGSOMaxSegments     = Definition{Name: "gso_max_segments"}
	DeviceTSOMaxSize         = Definition{Name: "tso_max_size", Role: Reported}
	DeviceTSOMaxSegments     = Definition{Name: "tso_max_segments", Role: Reported}
	DeviceGROMaxSize         = Definition{Name: "gro_max_size"}
	DeviceGSOIPv4MaxSize     = Definition{Name: "gso_ipv4_max_size", Since: 1}
	DeviceGROIPv4MaxSize     = Definition{Name: "gro_ipv4_max_size", Since: 1}
	DeviceNamespaceImmutable = Definition{Name: "namespace_immutable", Type: Switch, Role: Reported, Since: 1}
	DevicePortName           = Definition{Name: "port_name", Type: Text, Role: Reported}
	DevicePortID             = Definition{Name: "port_id", Type: Text, Role: Reported}
	DeviceSwitchID           = Definition{Name: "switch_id", Type: Text, Role: Reported}
	DeviceParentBus          = Definition{Name: "parent_bus", Type: Text, Role: Reported}
	DeviceParentDevice       = Definition{Name: "parent_device", Type: Text, Role: Reported}
	DeviceIPv6AddrGenMode    = Definition{Name: "ipv6_addr_gen_mode", Type: Word}
	DeviceIPv4Forwarding     = Definition{Name: "ipv4_forwarding", Type: Switch, Since: 1}
	DeviceIPv6Forwarding     = Definition{Name: "ipv6_forwarding", Type: Switch, Since: 1}
	DeviceMemStart           = Definition{Name: "mem_start", Role: Reported}
	DeviceMemEnd             = Definition{Name: "mem_end", Role: Reported}
	DeviceBaseAddress        = Definition{Name: "base_address", Role: Reported}
	DeviceIRQ                = Definition{Name: "irq", Role: Reported}
	DeviceDMA                = Definition{Name: "dma", Role: Reported}
	DevicePort               = Definition{Name: "port", Role: Reported}
)

var deviceSettings = []*Definition{
	&DevicePromiscuity, &DeviceAllMulticast, &DeviceMinMTU, &DeviceMaxMTU, &DeviceTxQueues, &DeviceRxQueues,
	&DeviceGSOMaxSize, &DeviceGSOMaxSegments, &DeviceTSOMaxSize, &DeviceTSOMaxSegments, &DeviceGROMaxSize,
	&DeviceGSOIPv4MaxSize, &DeviceGROIPv4MaxSize, &DeviceNamespaceImmutable, &DevicePortName, &DevicePortID,
	&DeviceSwitchID, &DeviceParentBus, &DeviceParentDevice, &DeviceIPv6AddrGenMode, &DeviceIPv4Forwarding,
	&DeviceIPv6Forwarding, &DeviceMemStart, &DeviceMemEnd, &DeviceBaseAddress, &DeviceIRQ, &DeviceDMA, &DevicePort,
}
