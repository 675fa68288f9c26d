package behavior

import (
	"slices"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
)

func writes() *backend.Writes {
	ends := []string{"local", "remote", "underlay_index", "input_key", "output_key"}
	return &backend.Writes{
		Kinds: []string{
			"bareudp", "bond", "bridge", "dummy", "erspan", "geneve", "gre", "gretap", "ifb", "ip6erspan", "ip6gre", "ip6gretap", "ip6tnl", "ipip",
			"ipvlan", "ipvtap", "macsec", "macvlan", "macvtap", "nlmon", "sit", "tun", "veth", "vlan", "vrf", "vti", "vti6", "vxlan", "wireguard", "xfrm",
		},
		Stacked:       []string{"vlan", "macvlan", "macvtap", "ipvlan", "ipvtap", "macsec"},
		PeerKind:      "veth",
		SharesAddress: []string{"ipvlan", "ipvtap"},
		NotInNames:    "/:% \t\n\v\f\r",
		Modes:         core.LinkNoARP | core.LinkPromiscuous | core.LinkAllMulticast | core.LinkMulticast | core.LinkDynamic,
		// A tunnel driver makes one link for the packets that no tunnel claims.
		OwnLinks:      []string{"lo", "tunl0", "sit0", "gre0", "gretap0", "erspan0", "ip6tnl0", "ip6gre0", "ip_vti0", "ip6_vti0"},
		HardwareKinds: []string{"dsa", "can", "wwan", "ipoib"},
		Masters: map[string]backend.Master{
			"bridge": {}, "vrf": {},
			"bond": {
				SetsMTU: true, SetsAddress: true, JoinsDown: true,
				WhenDown: []string{
					setting.BondLACPRate.Name, setting.BondLACPActive.Name, setting.BondAggregatorSelect.Name,
					setting.BondUserPortKey.Name, setting.BondDynamicLoadBalancing.Name, setting.BondCoupledControl.Name,
				},
				WhenEmpty: []string{setting.BondMode.Name, setting.BondFailOverMAC.Name},
			},
		},
		Exclusive: map[string][]string{
			"vlan":   {setting.VLANID.Name, setting.VLANProtocol.Name},
			"vxlan":  {setting.VXLANID.Name, setting.VXLANRemotePort.Name},
			"vrf":    {setting.VRFTable.Name},
			"geneve": {"id", "remote", "remote_port"},
			"ipip":   ends, "sit": ends, "ip6tnl": ends, "gre": ends, "gretap": ends, "ip6gre": ends, "ip6gretap": ends, "vti": ends, "vti6": ends,
		},
		Defaults: map[string]core.Settings{
			"vlan":  {{Name: setting.VLANProtocol.Name, Text: "802.1Q"}},
			"vxlan": {{Name: setting.VXLANRemotePort.Name, Number: 8472}},
		},
		CheckSettings: checkSettings,
		IPv6Metric:    1024, Secondaries: true, DownDropsRoutes: true,
	}
}

// checkSettings tries to encode the values. One that is empty only clears a setting.
func checkSettings(group setting.Group, list core.Settings) (err error) {
	list = slices.DeleteFunc(slices.Clone(list), func(s core.Setting) bool { return s == core.Setting{Name: s.Name} })
	switch {
	case len(list) == 0:
	case group.Place == setting.OfKind:
		_, err = wire.EncodeNewLink(group.Kind, 0, list)
	case group.Place == setting.OfPort:
		_, err = wire.SettingsToSend(group, list, nil)
	}
	return err
}
