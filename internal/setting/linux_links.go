package setting

import "slices"

// The definitions of Linux's links are values, one file for each kind. The address
// of one is a constant, so another package's table of them costs no start-up time.
var linuxLinks = []Table{
	{Group{Place: OfDevice}, deviceSettings},
	{Group{OfKind, "vlan"}, vlanSettings},
	{Group{OfKind, "macvlan"}, macvlanSettings},
	{Group{OfKind, "macvtap"}, macvlanSettings},
	{Group{OfKind, "vxlan"}, vxlanSettings},
	{Group{OfKind, "tun"}, tunSettings},
	{Group{OfKind, "vrf"}, vrfSettings},
	{Group{OfPort, "vrf"}, vrfPortSettings},
	{Group{OfKind, "bridge"}, bridgeSettings},
	{Group{OfPort, "bridge"}, bridgePortSettings},
	{Group{OfKind, "bond"}, bondSettings},
	{Group{OfPort, "bond"}, bondPortSettings},
	{Group{OfKind, "ipip"}, ipipSettings},
	{Group{OfKind, "sit"}, ipipSettings},
	{Group{OfKind, "ip6tnl"}, ip6tnlSettings},
	{Group{OfKind, "gre"}, greSettings},
	{Group{OfKind, "gretap"}, greSettings},
	{Group{OfKind, "erspan"}, greSettings},
	{Group{OfKind, "ip6gre"}, gre6Settings},
	{Group{OfKind, "ip6gretap"}, gre6Settings},
	{Group{OfKind, "ip6erspan"}, gre6Settings},
	{Group{OfKind, "vti"}, vtiSettings},
	{Group{OfKind, "vti6"}, vtiSettings},
	{Group{OfKind, "geneve"}, geneveSettings},
	{Group{OfKind, "bareudp"}, bareudpSettings},
	{Group{OfKind, "ipvlan"}, ipvlanSettings},
	{Group{OfKind, "ipvtap"}, ipvlanSettings},
	{Group{OfKind, "macsec"}, macsecSettings},
	{Group{OfKind, "xfrm"}, xfrmSettings},
	{Group{OfKind, "netkit"}, netkitSettings},
}

func linuxLinkTables() []Table { return slices.Clip(linuxLinks) }

// LinuxLinkTables returns the tables of Linux's links, for the tests that hold each layer to them.
func LinuxLinkTables() []Table { return linuxLinkTables() }

// core.LinkDetails.Omitted is a kind and Unread if none of the kind's settings were
// read. It starts with Partly if some are newer than this release.
const (
	Unread = " settings"
	Partly = "some "
)
