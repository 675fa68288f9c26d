package core

// LinkCapabilities is a set of offloads and other features of a driver. Its
// bits are FreeBSD's IFCAP constants.
type LinkCapabilities uint64

var linkCapabilitiesWords = words[LinkCapabilities]{
	{1 << 0, "rxcsum"}, {1 << 1, "txcsum"}, {1 << 2, "netcons"}, {1 << 3, "vlan_mtu"},
	{1 << 4, "vlan_hwtagging"}, {1 << 5, "jumbo_mtu"}, {1 << 6, "polling"}, {1 << 7, "vlan_hwcsum"},
	{1 << 8, "tso4"}, {1 << 9, "tso6"}, {1 << 10, "lro"}, {1 << 11, "wol_ucast"},
	{1 << 12, "wol_mcast"}, {1 << 13, "wol_magic"}, {1 << 14, "toe4"}, {1 << 15, "toe6"},
	{1 << 16, "vlan_hwfilter"}, {1 << 17, "nv"}, {1 << 18, "vlan_hwtso"}, {1 << 19, "linkstate"},
	{1 << 20, "netmap"}, {1 << 21, "rxcsum_ipv6"}, {1 << 22, "txcsum_ipv6"}, {1 << 23, "hwstats"},
	{1 << 24, "txrtlmt"}, {1 << 25, "hwrxtstmp"}, {1 << 26, "mextpg"}, {1 << 27, "txtls4"},
	{1 << 28, "txtls6"}, {1 << 29, "vxlan_hwcsum"}, {1 << 30, "vxlan_hwtso"}, {1 << 31, "txtls_rtlmt"},
	{1 << 32, "rxtls4"}, {1 << 33, "rxtls6"}, {1 << 34, "ipsec"},
}

func (c LinkCapabilities) String() string { return linkCapabilitiesWords.joinBits(c) }

// MarshalJSON writes an array of words.
func (c LinkCapabilities) MarshalJSON() ([]byte, error) { return linkCapabilitiesWords.marshalBits(c) }

// UnmarshalJSON reads what MarshalJSON writes.
func (c *LinkCapabilities) UnmarshalJSON(data []byte) error {
	return linkCapabilitiesWords.unmarshalBits(c, "link capability", data)
}
