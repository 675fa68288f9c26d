package core

// RouteType is what a route does with a packet.
type RouteType uint8

// The route types.
const (
	RouteUnicast     RouteType = 1
	RouteLocal       RouteType = 2
	RouteBroadcast   RouteType = 3
	RouteAnycast     RouteType = 4
	RouteMulticast   RouteType = 5
	RouteBlackhole   RouteType = 6
	RouteUnreachable RouteType = 7
	RouteProhibit    RouteType = 8
	RouteThrow       RouteType = 9
)

var routeTypeWords = words[RouteType]{
	{0, "none"}, {RouteUnicast, "unicast"}, {RouteLocal, "local"}, {RouteBroadcast, "broadcast"},
	{RouteAnycast, "anycast"}, {RouteMulticast, "multicast"}, {RouteBlackhole, "blackhole"},
	{RouteUnreachable, "unreachable"}, {RouteProhibit, "prohibit"}, {RouteThrow, "throw"},
	{10, "nat"}, {11, "xresolve"},
}

func (t RouteType) String() string { return routeTypeWords.spell(t) }

// MarshalText writes the word, or the number of a value that has none.
func (t RouteType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (t *RouteType) UnmarshalText(text []byte) error {
	return routeTypeWords.parse(t, "route type", string(text))
}

// Protocol is who installed a route or a neighbour.
type Protocol uint8

// The protocols.
const (
	ProtocolUnspecified  Protocol = 0
	ProtocolRedirect     Protocol = 1
	ProtocolKernel       Protocol = 2
	ProtocolBoot         Protocol = 3
	ProtocolStatic       Protocol = 4
	ProtocolRouterAdvert Protocol = 9
	ProtocolDHCP         Protocol = 16
)

var protocolWords = words[Protocol]{
	{ProtocolUnspecified, "unspec"}, {ProtocolRedirect, "redirect"}, {ProtocolKernel, "kernel"},
	{ProtocolBoot, "boot"}, {ProtocolStatic, "static"}, {ProtocolRouterAdvert, "ra"},
	{11, "zebra"}, {12, "bird"}, {ProtocolDHCP, "dhcp"}, {18, "keepalived"}, {42, "babel"},
	{186, "bgp"}, {187, "isis"}, {188, "ospf"}, {189, "rip"},
}

func (p Protocol) String() string { return protocolWords.spell(p) }

// MarshalText writes the word, or the number of a value that has none.
func (p Protocol) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (p *Protocol) UnmarshalText(text []byte) error {
	return protocolWords.parse(p, "protocol", string(text))
}

// RoutePreference is an IPv6 router's preference, as in RFC 4191.
type RoutePreference uint8

// The route preferences.
const (
	PreferenceMedium RoutePreference = 0
	PreferenceHigh   RoutePreference = 1
	PreferenceLow    RoutePreference = 3
)

var routePreferenceWords = words[RoutePreference]{
	{PreferenceMedium, "medium"}, {PreferenceHigh, "high"}, {PreferenceLow, "low"},
}

func (p RoutePreference) String() string { return routePreferenceWords.spell(p) }

// MarshalText writes the word, or the number of a value that has none.
func (p RoutePreference) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (p *RoutePreference) UnmarshalText(text []byte) error {
	return routePreferenceWords.parse(p, "route preference", string(text))
}

// RouteFlags is a set of the flags of a route or of one of its next hops.
type RouteFlags uint64

// The route flags.
const (
	RouteDead          RouteFlags = 1 << 0
	RoutePervasive     RouteFlags = 1 << 1
	RouteOnLink        RouteFlags = 1 << 2
	RouteHopOffloaded  RouteFlags = 1 << 3
	RouteLinkDown      RouteFlags = 1 << 4
	RouteUnresolved    RouteFlags = 1 << 5
	RouteHopTrapped    RouteFlags = 1 << 6
	RouteNotify        RouteFlags = 1 << 8
	RouteCloned        RouteFlags = 1 << 9 // the answer to a query, or a cached exception
	RouteOffloaded     RouteFlags = 1 << 14
	RouteTrapped       RouteFlags = 1 << 15
	RouteOffloadFailed RouteFlags = 1 << 29
	RouteHost          RouteFlags = 1 << 32 // installed as a host route
	RouteModified      RouteFlags = 1 << 33 // changed by a redirect
	RoutePinned        RouteFlags = 1 << 34
	RouteFixedMTU      RouteFlags = 1 << 35
	RouteSticky        RouteFlags = 1 << 36
	RouteDaemon1       RouteFlags = 1 << 37 // the meaning of these three is the routing daemon's
	RouteDaemon2       RouteFlags = 1 << 38
	RouteDaemon3       RouteFlags = 1 << 39
)

var routeFlagsWords = words[RouteFlags]{
	{RouteDead, "dead"}, {RoutePervasive, "pervasive"}, {RouteOnLink, "onlink"},
	{RouteHopOffloaded, "offload"}, {RouteLinkDown, "linkdown"}, {RouteUnresolved, "unresolved"},
	{RouteHopTrapped, "trap"}, {RouteNotify, "notify"}, {RouteCloned, "cloned"},
	{RouteOffloaded, "rt_offload"}, {RouteTrapped, "rt_trap"},
	{RouteOffloadFailed, "rt_offload_failed"}, {RouteHost, "host"}, {RouteModified, "modified"},
	{RoutePinned, "pinned"}, {RouteFixedMTU, "fixed_mtu"}, {RouteSticky, "sticky"},
	{RouteDaemon1, "proto1"}, {RouteDaemon2, "proto2"}, {RouteDaemon3, "proto3"},
}

func (f RouteFlags) String() string { return routeFlagsWords.joinBits(f) }

// MarshalJSON writes an array of words.
func (f RouteFlags) MarshalJSON() ([]byte, error) { return routeFlagsWords.marshalBits(f) }

// UnmarshalJSON reads what MarshalJSON writes.
func (f *RouteFlags) UnmarshalJSON(data []byte) error {
	return routeFlagsWords.unmarshalBits(f, "route flag", data)
}
