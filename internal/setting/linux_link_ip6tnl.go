package setting

var ip6tnlSettings = []*Definition{
	&TunnelUnderlay, &TunnelLocal, &TunnelRemote, &TunnelTTL, &TunnelEncapsulationLimit, &TunnelTOS, &TunnelFlowLabel,
	&TunnelNoEncapsulationLimit, &TunnelTOSInherit, &TunnelFlowLabelInherit, &TunnelMobileIPv6, &TunnelCopyDSCP,
	&TunnelMarkInherit, &TunnelAllowLocalRemote, &TunnelPayload, &TunnelUDPEncapsulation, &TunnelUDPChecksum,
	&TunnelUDP6Checksum, &TunnelRemoteChecksum, &TunnelUDPSourcePort, &TunnelUDPRemotePort, &TunnelExternal, &TunnelMark,
}
