package setting

// The settings of a VXLAN link.
var (
	VXLANID                      = Definition{Name: "id", Role: Fixed}
	VXLANRemote                  = Definition{Name: "remote", Type: Address}
	VXLANLocal                   = Definition{Name: "local", Type: Address}
	VXLANUnderlay                = Definition{Name: "underlay_index", Type: LinkIndex}
	VXLANRemotePort              = Definition{Name: "remote_port", Role: Fixed}
	VXLANSourcePortMin           = Definition{Name: "source_port_min", Role: Fixed}
	VXLANSourcePortMax           = Definition{Name: "source_port_max", Role: Fixed}
	VXLANTTL                     = Definition{Name: "ttl"}
	VXLANTTLInherit              = Definition{Name: "ttl_inherit", Type: Switch, Role: Fixed}
	VXLANTOS                     = Definition{Name: "tos"}
	VXLANDontFragment            = Definition{Name: "dont_fragment", Type: Word}
	VXLANFlowLabel               = Definition{Name: "flow_label"}
	VXLANFlowLabelPolicy         = Definition{Name: "flow_label_policy", Type: Word, Since: 1}
	VXLANLearning                = Definition{Name: "learning", Type: Switch}
	VXLANAgeing                  = Definition{Name: "ageing"}
	VXLANMaxEntries              = Definition{Name: "max_entries", Role: Fixed}
	VXLANProxy                   = Definition{Name: "proxy", Type: Switch, Role: Fixed}
	VXLANRouteShortCircuit       = Definition{Name: "route_short_circuit", Type: Switch, Role: Fixed}
	VXLANL2Miss                  = Definition{Name: "l2_miss", Type: Switch, Role: Fixed}
	VXLANL3Miss                  = Definition{Name: "l3_miss", Type: Switch, Role: Fixed}
	VXLANUDPChecksum             = Definition{Name: "udp_checksum", Type: Switch, Role: Fixed}
	VXLANZeroChecksumTx          = Definition{Name: "udp6_zero_checksum_tx", Type: Switch, Role: Fixed}
	VXLANZeroChecksumRx          = Definition{Name: "udp6_zero_checksum_rx", Type: Switch, Role: Fixed}
	VXLANRemoteChecksumTx        = Definition{Name: "remote_checksum_tx", Type: Switch, Role: Fixed}
	VXLANRemoteChecksumRx        = Definition{Name: "remote_checksum_rx", Type: Switch, Role: Fixed}
	VXLANRemoteChecksumNoPartial = Definition{Name: "remote_checksum_no_partial", Type: Switch, Role: Fixed, Since: 1}
	VXLANGroupPolicy             = Definition{Name: "group_policy", Type: Switch, Role: Fixed}
	VXLANProtocolExtension       = Definition{Name: "protocol_extension", Type: Switch, Role: Fixed}
	VXLANExternal                = Definition{Name: "external", Type: Switch, Role: Fixed}
	VXLANVNIFilter               = Definition{Name: "vni_filter", Type: Switch, Role: Fixed}
	VXLANLocalBypass             = Definition{Name: "local_bypass", Type: Switch, Since: 1}
	VXLANReservedBits            = Definition{Name: "reserved_bits", Role: Reported, Since: 1}
	VXLANMulticastRoute          = Definition{Name: "multicast_route", Type: Switch, Since: 1}
)

var vxlanSettings = []*Definition{
	&VXLANID, &VXLANRemote, &VXLANLocal, &VXLANUnderlay, &VXLANRemotePort, &VXLANSourcePortMin, &VXLANSourcePortMax,
	&VXLANTTL, &VXLANTTLInherit, &VXLANTOS, &VXLANDontFragment, &VXLANFlowLabel, &VXLANFlowLabelPolicy, &VXLANLearning,
	&VXLANAgeing, &VXLANMaxEntries, &VXLANProxy, &VXLANRouteShortCircuit, &VXLANL2Miss, &VXLANL3Miss, &VXLANUDPChecksum,
	&VXLANZeroChecksumTx, &VXLANZeroChecksumRx, &VXLANRemoteChecksumTx, &VXLANRemoteChecksumRx,
	&VXLANRemoteChecksumNoPartial, &VXLANGroupPolicy, &VXLANProtocolExtension, &VXLANExternal, &VXLANVNIFilter,
	&VXLANLocalBypass, &VXLANReservedBits, &VXLANMulticastRoute,
}
