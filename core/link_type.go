package core

// LinkType is a link's framing. On both systems its values are the ARP
// hardware types, as Linux extends them. A VLAN or a bridge is Ethernet:
// [Link.Kind] tells them apart.
type LinkType uint16

// The link types.
const (
	LinkTypeEthernet   LinkType = 1
	LinkTypeATM        LinkType = 19
	LinkTypeFireWire   LinkType = 24
	LinkTypeInfiniBand LinkType = 32
	LinkTypePPP        LinkType = 512
	LinkTypeIPIP       LinkType = 768
	LinkTypeIP6Tunnel  LinkType = 769
	LinkTypeLoopback   LinkType = 772
	LinkTypeFDDI       LinkType = 774
	LinkTypeSIT        LinkType = 776
	LinkTypeGRE        LinkType = 778
	LinkTypeIP6GRE     LinkType = 823
	LinkTypeNone       LinkType = 0xfffe // carries bare IP packets
	LinkTypeVoid       LinkType = 0xffff // nothing is known
)

var linkTypeWords = words[LinkType]{
	{0, "netrom"}, {LinkTypeEthernet, "ether"}, {2, "eether"}, {3, "ax25"}, {4, "pronet"},
	{5, "chaos"}, {6, "ieee802"}, {7, "arcnet"}, {8, "atalk"}, {15, "dlci"}, {LinkTypeATM, "atm"},
	{23, "metricom"}, {LinkTypeFireWire, "ieee1394"}, {LinkTypeInfiniBand, "infiniband"},
	{256, "slip"}, {257, "cslip"}, {258, "slip6"}, {259, "cslip6"}, {260, "rsrvd"}, {264, "adapt"},
	{270, "rose"}, {271, "x25"}, {272, "hwx25"}, {280, "can"}, {LinkTypePPP, "ppp"}, {513, "hdlc"},
	{516, "lapb"}, {517, "ddcmp"}, {518, "rawhdlc"}, {LinkTypeIPIP, "ipip"},
	{LinkTypeIP6Tunnel, "tunnel6"}, {770, "frad"}, {771, "skip"}, {LinkTypeLoopback, "loopback"},
	{773, "ltalk"}, {LinkTypeFDDI, "fddi"}, {775, "bif"}, {LinkTypeSIT, "sit"}, {777, "ip/ddp"},
	{LinkTypeGRE, "gre"}, {779, "pimreg"}, {780, "hippi"}, {781, "ash"}, {782, "econet"},
	{783, "irda"}, {784, "fcpp"}, {785, "fcal"}, {786, "fcpl"}, {787, "fcfb0"}, {788, "fcfb1"},
	{789, "fcfb2"}, {790, "fcfb3"}, {791, "fcfb4"}, {792, "fcfb5"}, {793, "fcfb6"}, {794, "fcfb7"},
	{795, "fcfb8"}, {796, "fcfb9"}, {797, "fcfb10"}, {798, "fcfb11"}, {799, "fcfb12"}, {800, "tr"},
	{801, "ieee802.11"}, {802, "ieee802.11/prism"}, {803, "ieee802.11/radiotap"},
	{804, "ieee802.15.4"}, {805, "ieee802.15.4/monitor"}, {820, "phonet"}, {821, "phonet_pipe"},
	{822, "caif"}, {LinkTypeIP6GRE, "gre6"}, {824, "netlink"}, {825, "6lowpan"},
	{LinkTypeNone, "none"}, {LinkTypeVoid, "void"},
}

func (t LinkType) String() string { return linkTypeWords.spell(t) }

// MarshalText writes the word, or the number of a value that has none.
func (t LinkType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (t *LinkType) UnmarshalText(text []byte) error {
	return linkTypeWords.parse(t, "link type", string(text))
}
