package printer

import "github.com/ifkit/ifkit/core"

// kernelLinkFlags has the model's flag for each bit of FreeBSD's flag word.
var kernelLinkFlags = [...]core.LinkFlags{
	core.LinkUp, core.LinkBroadcast, core.LinkDebug, core.LinkLoopback,
	core.LinkPointToPoint, core.LinkEpoch, core.LinkRunning, core.LinkNoARP,
	core.LinkPromiscuous, core.LinkAllMulticast, core.LinkOutputActive, core.LinkSimplex,
	core.LinkDriver0, core.LinkDriver1, core.LinkDriver2, core.LinkMulticast,
	core.LinkUnconfigurable, core.LinkStayPromiscuous, core.LinkMonitor, core.LinkStaticARP,
	core.LinkStickyARP, core.LinkDying, core.LinkRenaming, core.LinkStayAllMulticast,
}

func linkFlagWord(flags core.LinkFlags) (word uint64) {
	for bit, flag := range &kernelLinkFlags {
		if flags&flag != 0 {
			word |= 1 << bit
		}
	}
	return word
}

var linkFlagNames = []flagName{
	{1 << 0, "UP"}, {1 << 1, "BROADCAST"}, {1 << 2, "DEBUG"}, {1 << 3, "LOOPBACK"},
	{1 << 4, "POINTOPOINT"}, {1 << 6, "RUNNING"}, {1 << 7, "NOARP"}, {1 << 8, "PROMISC"},
	{1 << 9, "ALLMULTI"}, {1 << 10, "OACTIVE"}, {1 << 11, "SIMPLEX"}, {1 << 12, "LINK0"},
	{1 << 13, "LINK1"}, {1 << 14, "LINK2"}, {1 << 15, "MULTICAST"}, {1 << 17, "PPROMISC"},
	{1 << 18, "MONITOR"}, {1 << 19, "STATICARP"}, {1 << 20, "STICKYARP"},
}

var capabilityNames = []flagName{
	{1 << 0, "RXCSUM"}, {1 << 1, "TXCSUM"}, {1 << 2, "NETCONS"}, {1 << 3, "VLAN_MTU"},
	{1 << 4, "VLAN_HWTAGGING"}, {1 << 5, "JUMBO_MTU"}, {1 << 6, "POLLING"}, {1 << 7, "VLAN_HWCSUM"},
	{1 << 8, "TSO4"}, {1 << 9, "TSO6"}, {1 << 10, "LRO"}, {1 << 11, "WOL_UCAST"},
	{1 << 12, "WOL_MCAST"}, {1 << 13, "WOL_MAGIC"}, {1 << 14, "TOE4"}, {1 << 15, "TOE6"},
	{1 << 16, "VLAN_HWFILTER"}, {1 << 18, "VLAN_HWTSO"}, {1 << 19, "LINKSTATE"}, {1 << 20, "NETMAP"},
	{1 << 21, "RXCSUM_IPV6"}, {1 << 22, "TXCSUM_IPV6"}, {1 << 24, "TXRTLMT"}, {1 << 25, "HWRXTSTMP"},
	{1 << 26, "NOMAP"}, {1 << 27, "TXTLS4"}, {1 << 28, "TXTLS6"}, {1 << 29, "VXLAN_HWCSUM"},
	{1 << 30, "VXLAN_HWTSO"}, {1 << 31, "TXTLS_RTLMT"},
}

// The names that the netlink-based tool has, by bit.
var (
	netlinkFlagNames = [...]string{
		"UP", "BROADCAST", "DEBUG", "LOOPBACK", "POINTOPOINT", "NEEDSEPOCH", "RUNNING", "NOARP",
		"PROMISC", "ALLMULTI", "DRV_OACTIVE", "SIMPLEX", "LINK0", "LINK1", "LINK2", "MULTICAST",
		"CANTCONFIG", "PPROMISC", "MONITOR", "STATICARP", "STICKYARP", "DYING", "RENAMING", "PALLMULTI",
		"LOWER_UP",
	}
	netlinkCapabilityNames = [...]string{
		"RXCSUM", "TXCSUM", "NETCONS", "VLAN_MTU", "VLAN_HWTAGGING", "JUMBO_MTU", "POLLING", "VLAN_HWCSUM",
		"TSO4", "TSO6", "LRO", "WOL_UCAST", "WOL_MCAST", "WOL_MAGIC", "TOE4", "TOE6",
		"VLAN_HWFILTER", "NV", "VLAN_HWTSO", "LINKSTATE", "NETMAP", "RXCSUM_IPV6", "TXCSUM_IPV6", "HWSTATS",
		"TXRTLMT", "HWRXTSTMP", "MEXTPG", "TXTLS4", "TXTLS6", "VXLAN_HWCSUM", "VXLAN_HWTSO", "TXTLS_RTLMT",
		"RXTLS4", "RXTLS6", "IPSEC",
	}
)

const capabilitiesOf14 = 34

// namedCapabilities marks a driver that reports its capabilities as a list.
const namedCapabilities core.LinkCapabilities = 1 << 17

const nd6DefaultInterface = 1 << 15

var nd6FlagNames = []flagName{
	{1 << 0, "PERFORMNUD"}, {1 << 1, "ACCEPT_RTADV"}, {1 << 2, "PREFER_SOURCE"}, {1 << 3, "IFDISABLED"},
	{1 << 4, "DONT_SET_IFROUTE"}, {1 << 5, "AUTO_LINKLOCAL"}, {1 << 6, "NO_RADR"},
	{1 << 7, "NO_PREFER_IFACE"}, {1 << 8, "NO_DAD"}, {nd6DefaultInterface, "DEFAULTIF"},
}

var address6FlagNames = []flagName{
	{uint64(core.AddressAnycast), " anycast"}, {uint64(core.AddressTentative), " tentative"},
	{uint64(core.AddressDADFailed), " duplicated"}, {uint64(core.AddressDetached), " detached"},
	{uint64(core.AddressDeprecated), " deprecated"}, {uint64(core.AddressAutoconf), " autoconf"},
	{uint64(core.AddressSecondary), " temporary"}, {uint64(core.AddressPreferSource), " prefer_source"},
}

var bridgePortFlagNames = []flagName{
	{1 << 0, "LEARNING"}, {1 << 1, "DISCOVER"}, {1 << 2, "STP"}, {1 << 3, "SPAN"}, {1 << 4, "STICKY"},
	{1 << 11, "PRIVATE"}, {1 << 5, "EDGE"}, {1 << 6, "AUTOEDGE"}, {1 << 7, "PTP"}, {1 << 8, "AUTOPTP"},
	{1 << 12, "QINQ"},
}

var laggFlagNames = []flagName{
	{1 << 0, "USE_FLOWID"}, {1 << 2, "USE_NUMA"}, {1 << 4, "LACP_STRICT"}, {1 << 5, "LACP_TXTEST"},
	{1 << 6, "LACP_RXTEST"}, {1 << 7, "LACP_FAST_TIMO"},
}

var laggPortFlagNames = []flagName{
	{1 << 0, "MASTER"}, {1 << 1, "STACK"}, {1 << 2, "ACTIVE"}, {1 << 3, "COLLECTING"}, {1 << 4, "DISTRIBUTING"},
}

var lacpStateNames = []flagName{
	{1 << 0, "ACTIVITY"}, {1 << 1, "TIMEOUT"}, {1 << 2, "AGGREGATION"}, {1 << 3, "SYNC"},
	{1 << 4, "COLLECTING"}, {1 << 5, "DISTRIBUTING"}, {1 << 6, "DEFAULTED"}, {1 << 7, "EXPIRED"},
}

var bridgeFlagNames = []flagName{{1 << 0, "VLANFILTER"}, {1 << 1, "DEFQINQ"}}

var gifFlagNames = []flagName{{1 << 0, "NOCLAMP"}, {1 << 1, "IGNORE_SOURCE"}}

var greFlagNames = []flagName{{1 << 0, "ENABLE_CSUM"}, {1 << 1, "ENABLE_SEQ"}, {1 << 2, "UDPENCAP"}}
