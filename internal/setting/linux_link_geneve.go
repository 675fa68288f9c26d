package setting

// The settings of a Geneve link.
var (
	GeneveID                   = Definition{Name: "id", Role: Fixed, Since: 1}
	GeneveRemotePort           = Definition{Name: "remote_port", Role: Fixed, Since: 1}
	GeneveUDPChecksum          = Definition{Name: "udp_checksum", Type: Switch, Role: Fixed, Since: 1}
	GeneveZeroChecksumTx       = Definition{Name: "udp6_zero_checksum_tx", Type: Switch, Role: Fixed, Since: 1}
	GeneveZeroChecksumRx       = Definition{Name: "udp6_zero_checksum_rx", Type: Switch, Role: Fixed, Since: 1}
	GeneveTTLInherit           = Definition{Name: "ttl_inherit", Type: Switch, Since: 1}
	GeneveDontFragment         = Definition{Name: "dont_fragment", Type: Word, Since: 1}
	GeneveInnerProtocolInherit = Definition{Name: "inner_protocol_inherit", Type: Switch, Role: Fixed, Since: 1}
	GeneveSourcePortMin        = Definition{Name: "source_port_min", Role: Fixed, Since: 1}
	GeneveSourcePortMax        = Definition{Name: "source_port_max", Role: Fixed, Since: 1}
	GeneveGROHint              = Definition{Name: "gro_hint", Type: Switch, Role: Fixed, Since: 1}
)

var geneveSettings = []*Definition{
	&GeneveID, &TunnelRemote, &TunnelTTL, &TunnelTOS, &GeneveRemotePort, &TunnelExternal, &GeneveUDPChecksum,
	&GeneveZeroChecksumTx, &GeneveZeroChecksumRx, &TunnelFlowLabel, &GeneveTTLInherit, &GeneveDontFragment,
	&GeneveInnerProtocolInherit, &GeneveSourcePortMin, &GeneveSourcePortMax, &GeneveGROHint,
}
