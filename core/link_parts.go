package core

// LinkParts is a set of the parts of a link and its addresses that cost extra
// to read, and are left out unless asked for. A system ignores a part that it
// lacks, or always gives.
type LinkParts uint32

const (
	// WithStats is the counters.
	WithStats LinkParts = 1 << iota
	// WithDetails is [Link.Details], and on FreeBSD also a link's parent and
	// master and an IPv6 address's lifetimes.
	WithDetails
	// WithBriefDetails is the cheaper part of [WithDetails] on FreeBSD, where each
	// detail costs a request: a link's alias, kind, permanent address,
	// capabilities, tunnel ends, status text and IPv6 options, and an IPv6
	// address's flags.
	WithBriefDetails
	// WithTransceiver adds to either a slow look for a plugged-in module, on
	// FreeBSD. One that is found is named in [LinkDetails.Omitted].
	WithTransceiver
	// WithIPv6Stats is [Link.IPv6Stats]. It needs [WithStats] and [WithDetails]
	// too, as Linux sends it only with both.
	WithIPv6Stats
	// WithNamespaceNames is [Link.ParentNamespace].
	WithNamespaceNames
	// WithVirtualFunctions is [Link.VirtualFunctions] and [Link.Functions].
	WithVirtualFunctions
	// WithListOrder is [Address.ListOrder].
	WithListOrder
	// WithBridgeVLANs is [LinkDetails.VLANs]. It needs [WithDetails] too.
	WithBridgeVLANs
	// WithXDPInfo is [XDPProgram.Info], which Linux tells only to an administrator.
	WithXDPInfo
	// WithAliases is [Link.Alias] and [Link.PermanentAddr], which cost extra on FreeBSD.
	WithAliases
	// WithParents is a VLAN's parent on FreeBSD, where netlink tells it without
	// a request for each link.
	WithParents
)

// firstParts is every part of the first release.
const firstParts = WithBridgeVLANs - 1

var linkPartsWords = words[LinkParts]{
	{WithStats, "stats"}, {WithDetails, "details"}, {WithBriefDetails, "brief_details"}, {WithTransceiver, "transceiver"},
	{WithIPv6Stats, "ipv6_stats"}, {WithNamespaceNames, "namespace_names"}, {WithVirtualFunctions, "virtual_functions"},
	{WithListOrder, "list_order"}, {WithBridgeVLANs, "bridge_vlans"}, {WithXDPInfo, "xdp_info"},
	{WithAliases, "aliases"}, {WithParents, "parents"},
}
