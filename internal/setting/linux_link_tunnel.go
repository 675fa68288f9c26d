package setting

// The settings of several kinds of IP tunnel.
var (
	TunnelUnderlay             = Definition{Name: "underlay_index", Type: LinkIndex, Since: 1}
	TunnelLocal                = Definition{Name: "local", Type: Address, Since: 1}
	TunnelRemote               = Definition{Name: "remote", Type: Address, Since: 1}
	TunnelTTL                  = Definition{Name: "ttl", Since: 1}
	TunnelTOS                  = Definition{Name: "tos", Since: 1}
	TunnelPathMTUDiscovery     = Definition{Name: "path_mtu_discovery", Type: Switch, Since: 1}
	TunnelMark                 = Definition{Name: "mark", Since: 1}
	TunnelExternal             = Definition{Name: "external", Type: Switch, Role: Fixed, Since: 1}
	TunnelInputKey             = Definition{Name: "input_key", Since: 1}
	TunnelOutputKey            = Definition{Name: "output_key", Since: 1}
	TunnelUDPEncapsulation     = Definition{Name: "udp_encapsulation", Type: Word, Since: 1}
	TunnelUDPSourcePort        = Definition{Name: "udp_source_port", Since: 1}
	TunnelUDPRemotePort        = Definition{Name: "udp_remote_port", Since: 1}
	TunnelUDPChecksum          = Definition{Name: "udp_checksum", Type: Switch, Since: 1}
	TunnelUDP6Checksum         = Definition{Name: "udp6_checksum", Type: Switch, Since: 1}
	TunnelRemoteChecksum       = Definition{Name: "remote_checksum", Type: Switch, Since: 1}
	TunnelEncapsulationLimit   = Definition{Name: "encapsulation_limit", Since: 1}
	TunnelFlowLabel            = Definition{Name: "flow_label", Since: 1}
	TunnelNoEncapsulationLimit = Definition{Name: "no_encapsulation_limit", Type: Switch, Since: 1}
	TunnelTOSInherit           = Definition{Name: "tos_inherit", Type: Switch, Since: 1}
	TunnelFlowLabelInherit     = Definition{Name: "flow_label_inherit", Type: Switch, Since: 1}
	TunnelMobileIPv6           = Definition{Name: "mobile_ipv6", Type: Switch, Since: 1}
	TunnelCopyDSCP             = Definition{Name: "copy_dscp", Type: Switch, Since: 1}
	TunnelMarkInherit          = Definition{Name: "mark_inherit", Type: Switch, Since: 1}
	TunnelAllowLocalRemote     = Definition{Name: "allow_local_remote", Type: Switch, Since: 1}
	TunnelPayload              = Definition{Name: "payload", Type: Word, Since: 1}
)
