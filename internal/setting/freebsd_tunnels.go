package setting

// The settings of gif, gre, me and ipsec links, and of a VXLAN.
var (
	BSDTunnelLocal  = &Definition{Name: "local", Type: Address}
	BSDTunnelRemote = &Definition{Name: "remote", Type: Address}
	BSDTunnelFIB    = &Definition{Name: "tunnel_fib"}
)

// The settings of one sort of tunnel.
var (
	BSDGIFFlags         = &Definition{Name: "gif_flags"}
	BSDGREKey           = &Definition{Name: "gre_key"}
	BSDGREFlags         = &Definition{Name: "gre_flags"}
	BSDGREPort          = &Definition{Name: "udp_port"}
	BSDIPsecRequest     = &Definition{Name: "reqid"}
	BSDSixToFourNetwork = &Definition{Name: "ipv4_network", Type: Text, Role: Reported}
	BSDSixToFourRelay   = &Definition{Name: "border_relay", Type: Address, Role: Reported}
)

// The settings of a VXLAN.
var (
	BSDVXLANID         = &Definition{Name: "id", Role: Reported}
	BSDVXLANLocalPort  = &Definition{Name: "local_port", Role: Reported}
	BSDVXLANRemotePort = &Definition{Name: "remote_port", Role: Reported}
	BSDVXLANPortMin    = &Definition{Name: "source_port_min", Role: Reported}
	BSDVXLANPortMax    = &Definition{Name: "source_port_max", Role: Reported}
	BSDVXLANLearning   = &Definition{Name: "learning", Type: Switch, Role: Reported}
	BSDVXLANTTL        = &Definition{Name: "ttl", Role: Reported}
	BSDVXLANLearned    = &Definition{Name: "fdb_n_learned", Role: Volatile}
	BSDVXLANMaxEntries = &Definition{Name: "max_entries", Role: Reported}
	BSDVXLANAgeing     = &Definition{Name: "ageing", Role: Reported}
)

func freebsdTunnelTables() []Table {
	return []Table{
		{Group{OfKind, "vxlan"}, []*Definition{
			BSDVXLANID, BSDVXLANLocalPort, BSDVXLANRemotePort, BSDVXLANPortMin, BSDVXLANPortMax, BSDVXLANLearning,
			BSDVXLANTTL, BSDVXLANLearned, BSDVXLANMaxEntries, BSDVXLANAgeing,
		}},
		{Group{OfKind, "vxlan"}, []*Definition{BSDTunnelLocal, BSDTunnelRemote, BSDTunnelFIB}},
		{Group{OfKind, "me"}, []*Definition{BSDTunnelLocal, BSDTunnelRemote, BSDTunnelFIB}},
		{Group{OfKind, "gif"}, []*Definition{BSDTunnelLocal, BSDTunnelRemote, BSDTunnelFIB, BSDGIFFlags}},
		{Group{OfKind, "gre"}, []*Definition{BSDTunnelLocal, BSDTunnelRemote, BSDTunnelFIB, BSDGREKey, BSDGREFlags, BSDGREPort}},
		{Group{OfKind, "ipsec"}, []*Definition{BSDTunnelLocal, BSDTunnelRemote, BSDTunnelFIB, BSDIPsecRequest}},
		{Group{OfKind, "stf"}, []*Definition{BSDSixToFourNetwork, BSDSixToFourRelay}},
	}
}
