package core

import (
	"net/netip"
	"time"
)

// ForwardingEntry says where a bridge or a VXLAN link sends the frames for a
// hardware address.
type ForwardingEntry struct {
	HardwareAddr HardwareAddr `json:"mac"`
	// LinkIndex is the bridge's port, or the VXLAN link.
	LinkIndex int    `json:"link_index"`
	LinkName  string `json:"link"` // empty if the link has vanished
	// Master is the index of the bridge whose entry this is, or 0 for an entry
	// in a VXLAN link's own table.
	Master     int    `json:"master_index,omitzero"`
	MasterName string `json:"master,omitzero"`
	VLAN       uint16 `json:"vlan,omitzero"`

	// State may be left 0 in a change, where it means [ForwardingStateStatic].
	State ForwardingState `json:"state"`
	Flags ForwardingFlags `json:"flags"`

	// Remote is the far end of a VXLAN tunnel. An address with several, such as
	// the all-zero one that takes unknown traffic, has an entry for each.
	Remote netip.Addr `json:"remote,omitzero"`
	// RemotePort, RemoteVNI and Underlay are set where they differ from the link's.
	// An Underlay in another namespace is left 0.
	RemotePort   uint16           `json:"remote_port,omitzero"`
	RemoteVNI    Optional[uint32] `json:"remote_vni,omitzero"`
	Underlay     int              `json:"underlay_index,omitzero"`
	UnderlayName string           `json:"underlay,omitzero"`
	// VNI is the entry's network, on a VXLAN link that carries several.
	VNI Optional[uint32] `json:"vni,omitzero"`
	// NextHopID is the [NextHopObject] that stands in for Remote, or 0.
	NextHopID uint32 `json:"nexthop_id,omitzero"`

	// Updated is how long before it was read the entry was last refreshed.
	Updated Optional[time.Duration] `json:"updated,omitzero"`
	// Expires is the time that remained when the entry was read.
	Expires Optional[time.Duration] `json:"expires,omitzero"`
}

// ForwardingFilter selects forwarding entries. Its zero value selects all of them.
type ForwardingFilter struct {
	LinkIndex    int
	Master       int
	HardwareAddr HardwareAddr
	Learned      Optional[bool]
}

// Match reports whether the filter selects the entry.
func (f *ForwardingFilter) Match(e *ForwardingEntry) bool {
	return (f.LinkIndex == 0 || f.LinkIndex == e.LinkIndex) && (f.Master == 0 || f.Master == e.Master) &&
		(f.HardwareAddr == "" || f.HardwareAddr == e.HardwareAddr) && f.Learned.admits(e.State == ForwardingStateLearned)
}

// ForwardingState is how a forwarding entry lasts.
type ForwardingState uint8

// The forwarding states.
const (
	// ForwardingStateLearned is an entry that traffic made, and that ages. One
	// that a daemon or a switch chip installed never ages here, so it is static.
	ForwardingStateLearned ForwardingState = iota + 1
	ForwardingStateStatic
	// ForwardingStatePermanent is, on a bridge, an address of the host itself.
	ForwardingStatePermanent
)

var forwardingStateWords = words[ForwardingState]{
	{ForwardingStateLearned, "learned"}, {ForwardingStateStatic, "static"}, {ForwardingStatePermanent, "permanent"},
}

func (s ForwardingState) String() string { return forwardingStateWords.spell(s) }

// MarshalText writes the word, or the number of a value that has none.
func (s ForwardingState) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (s *ForwardingState) UnmarshalText(text []byte) error {
	return forwardingStateWords.parse(s, "forwarding state", string(text))
}

// ForwardingFlags is a set of a forwarding entry's flags.
type ForwardingFlags uint32

// The forwarding flags.
const (
	ForwardingFlagsExternallyLearned ForwardingFlags = 1 << 4
	ForwardingFlagsOffloaded         ForwardingFlags = 1 << 5
	ForwardingFlagsSticky            ForwardingFlags = 1 << 6 // traffic does not move it to another port
	ForwardingFlagsRouter            ForwardingFlags = 1 << 7
	ForwardingFlagsLocked            ForwardingFlags = 1 << 9 // seen on a locked port, and not yet admitted
)

var forwardingFlagsWords = words[ForwardingFlags]{
	{ForwardingFlagsExternallyLearned, "extern_learn"}, {ForwardingFlagsOffloaded, "offload"},
	{ForwardingFlagsSticky, "sticky"}, {ForwardingFlagsRouter, "router"}, {ForwardingFlagsLocked, "locked"},
}

func (f ForwardingFlags) String() string { return forwardingFlagsWords.joinBits(f) }

// MarshalJSON writes an array of words.
func (f ForwardingFlags) MarshalJSON() ([]byte, error) { return forwardingFlagsWords.marshalBits(f) }

// UnmarshalJSON reads what MarshalJSON writes.
func (f *ForwardingFlags) UnmarshalJSON(data []byte) error {
	return forwardingFlagsWords.unmarshalBits(f, "forwarding flag", data)
}
