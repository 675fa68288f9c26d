package core

// LinkFlags is a set of a link's flags.
type LinkFlags uint64

// The link flags.
const (
	LinkUp               LinkFlags = 1 << 0 // switched on by the administrator
	LinkBroadcast        LinkFlags = 1 << 1
	LinkDebug            LinkFlags = 1 << 2
	LinkLoopback         LinkFlags = 1 << 3
	LinkPointToPoint     LinkFlags = 1 << 4
	LinkNoTrailers       LinkFlags = 1 << 5
	LinkRunning          LinkFlags = 1 << 6
	LinkNoARP            LinkFlags = 1 << 7
	LinkPromiscuous      LinkFlags = 1 << 8
	LinkAllMulticast     LinkFlags = 1 << 9
	LinkMaster           LinkFlags = 1 << 10
	LinkSlave            LinkFlags = 1 << 11
	LinkMulticast        LinkFlags = 1 << 12
	LinkPortSelect       LinkFlags = 1 << 13
	LinkAutoMedia        LinkFlags = 1 << 14
	LinkDynamic          LinkFlags = 1 << 15
	LinkLowerUp          LinkFlags = 1 << 16 // has a carrier
	LinkDormant          LinkFlags = 1 << 17
	LinkEcho             LinkFlags = 1 << 18
	LinkSimplex          LinkFlags = 1 << 32
	LinkOutputActive     LinkFlags = 1 << 33
	LinkDriver0          LinkFlags = 1 << 34 // the meaning of these three is the driver's
	LinkDriver1          LinkFlags = 1 << 35
	LinkDriver2          LinkFlags = 1 << 36
	LinkStayPromiscuous  LinkFlags = 1 << 37
	LinkMonitor          LinkFlags = 1 << 38
	LinkStaticARP        LinkFlags = 1 << 39
	LinkStickyARP        LinkFlags = 1 << 40
	LinkUnconfigurable   LinkFlags = 1 << 41
	LinkEpoch            LinkFlags = 1 << 42 // how the driver enters FreeBSD's network epoch
	LinkDying            LinkFlags = 1 << 43
	LinkRenaming         LinkFlags = 1 << 44
	LinkStayAllMulticast LinkFlags = 1 << 45
)

var linkFlagsWords = words[LinkFlags]{
	{LinkUp, "up"}, {LinkBroadcast, "broadcast"}, {LinkDebug, "debug"}, {LinkLoopback, "loopback"},
	{LinkPointToPoint, "pointopoint"}, {LinkNoTrailers, "notrailers"}, {LinkRunning, "running"},
	{LinkNoARP, "noarp"}, {LinkPromiscuous, "promisc"}, {LinkAllMulticast, "allmulti"},
	{LinkMaster, "master"}, {LinkSlave, "slave"}, {LinkMulticast, "multicast"},
	{LinkPortSelect, "portsel"}, {LinkAutoMedia, "automedia"}, {LinkDynamic, "dynamic"},
	{LinkLowerUp, "lower_up"}, {LinkDormant, "dormant"}, {LinkEcho, "echo"},
	{LinkSimplex, "simplex"}, {LinkOutputActive, "oactive"}, {LinkDriver0, "link0"},
	{LinkDriver1, "link1"}, {LinkDriver2, "link2"}, {LinkStayPromiscuous, "ppromisc"},
	{LinkMonitor, "monitor"}, {LinkStaticARP, "staticarp"}, {LinkStickyARP, "stickyarp"},
	{LinkUnconfigurable, "cantconfig"}, {LinkEpoch, "epoch"}, {LinkDying, "dying"},
	{LinkRenaming, "renaming"}, {LinkStayAllMulticast, "pallmulti"},
}

func (f LinkFlags) String() string { return linkFlagsWords.joinBits(f) }

// MarshalJSON writes an array of words.
func (f LinkFlags) MarshalJSON() ([]byte, error) { return linkFlagsWords.marshalBits(f) }

// UnmarshalJSON reads what MarshalJSON writes.
func (f *LinkFlags) UnmarshalJSON(data []byte) error {
	return linkFlagsWords.unmarshalBits(f, "link flag", data)
}

// LinkState is a link's operational state, as in RFC 2863.
type LinkState uint8

// The link states.
const (
	LinkStateUnknown        LinkState = 0
	LinkStateNotPresent     LinkState = 1
	LinkStateDown           LinkState = 2
	LinkStateLowerLayerDown LinkState = 3
	LinkStateTesting        LinkState = 4
	LinkStateDormant        LinkState = 5
	LinkStateUp             LinkState = 6
)

var linkStateWords = words[LinkState]{
	{LinkStateUnknown, "unknown"}, {LinkStateNotPresent, "notpresent"}, {LinkStateDown, "down"},
	{LinkStateLowerLayerDown, "lowerlayerdown"}, {LinkStateTesting, "testing"},
	{LinkStateDormant, "dormant"}, {LinkStateUp, "up"},
}

func (s LinkState) String() string { return linkStateWords.spell(s) }

// MarshalText writes the word, or the number of a value that has none.
func (s LinkState) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (s *LinkState) UnmarshalText(text []byte) error {
	return linkStateWords.parse(s, "link state", string(text))
}
