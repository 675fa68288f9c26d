package setting

// The settings of GRE and ERSPAN over IPv4.
var (
	GREInputChecksum      = Definition{Name: "input_checksum", Type: Switch, Since: 1}
	GREInputKeyed         = Definition{Name: "input_keyed", Type: Switch, Since: 1}
	GREInputSequence      = Definition{Name: "input_sequence", Type: Switch, Since: 1}
	GREOutputChecksum     = Definition{Name: "output_checksum", Type: Switch, Since: 1}
	GREOutputKeyed        = Definition{Name: "output_keyed", Type: Switch, Since: 1}
	GREOutputSequence     = Definition{Name: "output_sequence", Type: Switch, Since: 1}
	GREIgnoreDontFragment = Definition{Name: "ignore_dont_fragment", Type: Switch, Since: 1}
	ERSPANIndex           = Definition{Name: "erspan_index", Since: 1}
	ERSPANVersion         = Definition{Name: "erspan_version", Since: 1}
	ERSPANDirection       = Definition{Name: "erspan_direction", Type: Word, Since: 1}
	ERSPANHardwareID      = Definition{Name: "erspan_hardware_id", Since: 1}
)

var greSettings = []*Definition{
	&TunnelUnderlay, &GREInputChecksum, &GREInputKeyed, &GREInputSequence, &GREOutputChecksum, &GREOutputKeyed,
	&GREOutputSequence, &TunnelInputKey, &TunnelOutputKey, &TunnelLocal, &TunnelRemote, &TunnelTTL, &TunnelTOS,
	&TunnelPathMTUDiscovery, &TunnelUDPEncapsulation, &TunnelUDPChecksum, &TunnelUDP6Checksum, &TunnelRemoteChecksum,
	&TunnelUDPSourcePort, &TunnelUDPRemotePort, &TunnelExternal, &GREIgnoreDontFragment, &TunnelMark, &ERSPANIndex,
	&ERSPANVersion, &ERSPANDirection, &ERSPANHardwareID,
}

var gre6Settings = []*Definition{
	&TunnelUnderlay, &GREInputChecksum, &GREInputKeyed, &GREInputSequence, &GREOutputChecksum, &GREOutputKeyed,
	&GREOutputSequence, &TunnelInputKey, &TunnelOutputKey, &TunnelLocal, &TunnelRemote, &TunnelTTL,
	&TunnelEncapsulationLimit, &TunnelTOS, &TunnelFlowLabel, &TunnelNoEncapsulationLimit, &TunnelTOSInherit,
	&TunnelFlowLabelInherit, &TunnelMobileIPv6, &TunnelCopyDSCP, &TunnelMarkInherit, &TunnelAllowLocalRemote,
	&TunnelUDPEncapsulation, &TunnelUDPChecksum, &TunnelUDP6Checksum, &TunnelRemoteChecksum, &TunnelUDPSourcePort,
	&TunnelUDPRemotePort, &TunnelExternal, &TunnelMark, &ERSPANIndex, &ERSPANVersion, &ERSPANDirection,
	&ERSPANHardwareID,
}
