package core

// LinkDetails is the configuration of a link that only a detailed listing shows.
type LinkDetails struct {
	// Device holds what any link may have, such as "min_mtu".
	Device Settings `json:"device,omitzero"`
	// Kind holds what belongs to the link's kind, such as a VLAN's "id".
	Kind Settings `json:"kind,omitzero"`
	// Port holds what belongs to its place in a bridge, bond or VRF.
	Port Settings `json:"port,omitzero"`
	// Omitted names what the kernel has and the model cannot hold.
	Omitted string `json:"omitted,omitzero"`
}
