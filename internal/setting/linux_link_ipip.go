package setting

// The settings of an ipip or a sit tunnel.
var (
	SITISATAP               = Definition{Name: "isatap", Type: Switch, Since: 1}
	SIT6RDPrefix            = Definition{Name: "6rd_prefix", Type: Address, Since: 1}
	SIT6RDRelayPrefix       = Definition{Name: "6rd_relay_prefix", Type: Address, Since: 1}
	SIT6RDPrefixLength      = Definition{Name: "6rd_prefix_length", Since: 1}
	SIT6RDRelayPrefixLength = Definition{Name: "6rd_relay_prefix_length", Since: 1}
)

var ipipSettings = []*Definition{
	&TunnelUnderlay, &TunnelLocal, &TunnelRemote, &TunnelTTL, &TunnelTOS, &SITISATAP, &TunnelPayload,
	&TunnelPathMTUDiscovery, &SIT6RDPrefix, &SIT6RDRelayPrefix, &SIT6RDPrefixLength, &SIT6RDRelayPrefixLength,
	&TunnelUDPEncapsulation, &TunnelUDPChecksum, &TunnelUDP6Checksum, &TunnelRemoteChecksum, &TunnelUDPSourcePort,
	&TunnelUDPRemotePort, &TunnelExternal, &TunnelMark,
}
