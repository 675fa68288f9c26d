package core

// LinkDetails is the configuration of a link that only a detailed listing shows.
type LinkDetails struct {
	// Device holds what any link may have, such as "min_mtu". Links that are
	// alike share one list, so clone it before you change it.
	Device Settings `json:"device,omitzero"`
	// Kind holds what belongs to the link's kind, such as a VLAN's "id".
	Kind Settings `json:"kind,omitzero"`
	// Port holds what belongs to its place in a bridge, bond or VRF.
	Port Settings `json:"port,omitzero"`
	// VLANs is what a bridge's port, or the bridge itself, carries; see [WithBridgeVLANs].
	VLANs []BridgeVLAN `json:"vlans,omitzero"`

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

// LinkMember is a port, as the link that it belongs to sees it.
type LinkMember struct {
	Name     string   `json:"name"`
	Settings Settings `json:"settings,omitzero"`
}

// BridgeVLAN is the VLANs from First to Last on a bridge that filters them.
type BridgeVLAN struct {
	First uint16 `json:"first"`
	Last  uint16 `json:"last"`
	// Untagged sends their frames without a tag.
	Untagged bool `json:"untagged,omitzero"`
	// Default marks the one VLAN that frames without a tag are put in, the PVID.
	Default bool `json:"default,omitzero"`
}
