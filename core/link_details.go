package core

// LinkDetails is the configuration of a link that only a detailed listing shows.
type LinkDetails struct {
	// Device holds what any link may have, such as "min_mtu".
	Device Settings `json:"device,omitzero"`
	// Kind holds what belongs to the link's kind, such as a VLAN's "id".
	Kind Settings `json:"kind,omitzero"`
	// Port holds what belongs to its place in a bridge, bond or VRF.
	Port Settings `json:"port,omitzero"`

	// Capabilities is what the driver can do, and Enabled what it does.
	Capabilities LinkCapabilities `json:"capabilities,omitzero"`
	Enabled      LinkCapabilities `json:"enabled,omitzero"`
	// Groups names the link's interface groups, apart from "all".
	Groups []string   `json:"groups,omitzero"`
	Media  *LinkMedia `json:"media,omitzero"`
	// Members lists the ports of a FreeBSD bridge or lagg.
	Members      []LinkMember  `json:"members,omitzero"`
	VirtualHosts []VirtualHost `json:"virtual_hosts,omitzero"`
	// Status is the driver's own report, in lines of text.
	Status string `json:"status,omitzero"`

	// Omitted names what the kernel has and the model cannot hold.
	Omitted string `json:"omitted,omitzero"`
}

// LinkMedia is the state of a link's physical layer.
type LinkMedia struct {
	Selected Medium `json:"selected"`
	// Active is set when it differs from Selected, as after a negotiation.
	Active    *Medium  `json:"active,omitzero"`
	Supported []Medium `json:"supported,omitzero"`
	// Carrier is absent when the driver cannot tell.
	Carrier Optional[bool] `json:"carrier,omitzero"`
	// DownReason is the driver's explanation for the lack of a carrier.
	DownReason string `json:"down_reason,omitzero"`
}

// Medium is one way to run a physical layer.
type Medium struct {
	Type    string   `json:"type"`             // such as "Ethernet"
	Subtype string   `json:"subtype"`          // such as "autoselect" or "1000baseT"
	Options []string `json:"options,omitzero"` // such as "full-duplex"
	// Instance says which of several transceivers is meant.
	Instance uint8 `json:"instance,omitzero"`
}

// LinkMember is a port, as the link that it belongs to sees it.
type LinkMember struct {
	Name     string   `json:"name"`
	Settings Settings `json:"settings,omitzero"`
}

// VirtualHost is a link's part in a CARP group.
type VirtualHost struct {
	ID    uint8  `json:"id"`
	State string `json:"state"` // "init", "backup" or "master"
	// The host advertises every AdvertBase + AdvertSkew/256 seconds.
	AdvertBase uint8 `json:"advert_base"`
	AdvertSkew uint8 `json:"advert_skew"`
}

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
}

func (c LinkCapabilities) String() string { return linkCapabilitiesWords.joinBits(c) }

// MarshalJSON writes an array of words.
func (c LinkCapabilities) MarshalJSON() ([]byte, error) { return linkCapabilitiesWords.marshalBits(c) }

// UnmarshalJSON reads what MarshalJSON writes.
func (c *LinkCapabilities) UnmarshalJSON(data []byte) error {
	return linkCapabilitiesWords.unmarshalBits(c, "link capability", data)
}
