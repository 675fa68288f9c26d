package core

import "slices"

// Link is a network interface.
type Link struct {
	Index int       `json:"index"`
	Name  string    `json:"name"`
	Flags LinkFlags `json:"flags"`
	State LinkState `json:"state"`
	Type  LinkType  `json:"type"`
	// Dormant is set when a program, not the driver, declares the link up.
	Dormant bool `json:"dormant_mode,omitzero"`
	// OtherMode is Linux's number of a mode that is neither the default nor dormant.
	OtherMode uint8  `json:"other_mode,omitzero"`
	MTU       uint32 `json:"mtu"`
	// Kind is the sort of virtual link, such as "veth", "vlan" or "bridge".
	Kind     string   `json:"kind,omitzero"`
	Alias    string   `json:"alias,omitzero"` // the operator's description
	AltNames []string `json:"alt_names,omitzero"`

	HardwareAddr HardwareAddr `json:"mac,omitzero"`
	// BroadcastAddr is the far end's address on a point-to-point link.
	BroadcastAddr HardwareAddr `json:"broadcast_mac,omitzero"`
	PermanentAddr HardwareAddr `json:"permanent_mac,omitzero"`

	// Parent is the index of the link that this one rests on, or of a veth's
	// peer. It is present and 0 for a tunnel that is bound to no link.
	Parent     Optional[int] `json:"parent_index,omitzero"`
	ParentName string        `json:"parent,omitzero"`
	// ParentNamespaceID is present when Parent is an index in another network
	// namespace. ParentName is then empty.
	ParentNamespaceID Optional[int32] `json:"parent_netns_id,omitzero"`
	// ParentNamespace is that namespace's name; see [WithNamespaceNames].
	ParentNamespace string `json:"parent_netns,omitzero"`

	// Master is the index of the bridge, bond or VRF that the link is a port
	// of, or 0. MasterKind is that link's Kind.
	Master     int    `json:"master_index,omitzero"`
	MasterName string `json:"master,omitzero"`
	MasterKind string `json:"master_kind,omitzero"`

	Qdisc       string           `json:"qdisc,omitzero"`
	Group       Optional[uint32] `json:"group,omitzero"`
	QueueLength Optional[uint32] `json:"queue_length,omitzero"`
	Metric      uint32           `json:"metric,omitzero"`

	// XDPMode is "driver", "generic", "offload" or "multi" when an XDP program
	// is attached. XDPProgram is its ID, unless there are several.
	XDPProgram uint32 `json:"xdp_program,omitzero"`
	XDPMode    string `json:"xdp_mode,omitzero"`
	// XDPPrograms has each attached program.
	XDPPrograms []XDPProgram `json:"xdp_programs,omitzero"`

	// VirtualFunctions counts SR-IOV functions; see [WithVirtualFunctions].
	// Functions has each of them, and is empty but not nil for a card that has
	// none enabled. A link that only stands for a card's port, such as a
	// switchdev representor, has the card's count and FunctionsUnlisted.
	Functions        []VirtualFunction `json:"functions,omitzero"`
	VirtualFunctions uint32            `json:"virtual_functions,omitzero"`
	// ProtoDownReasons has a bit for each reason to hold the port down.
	ProtoDownReasons  uint32 `json:"proto_down_reasons,omitzero"`
	ProtoDown         bool   `json:"proto_down,omitzero"`
	FunctionsUnlisted bool   `json:"functions_unlisted,omitzero"`
	// ParentDown is set when the parent is in this namespace and switched off.
	ParentDown bool `json:"parent_down,omitzero"`

	Stats   *LinkStats   `json:"stats,omitzero"`   // see [WithStats]
	Details *LinkDetails `json:"details,omitzero"` // see [WithDetails]
	// IPv6Stats counts only IPv6 packets, on Linux; see [WithIPv6Stats].
	IPv6Stats *LinkStats `json:"ipv6_stats,omitzero"`
}

// Ref returns what [Names] keeps of the link.
func (l *Link) Ref() LinkRef {
	return LinkRef{Index: l.Index, Name: l.Name, Kind: l.Kind, Type: l.Type, Up: l.Flags&LinkUp != 0}
}

// LinkStats is a link's counters. One that the system lacks is 0.
type LinkStats struct {
	RxPackets          uint64 `json:"rx_packets"`
	TxPackets          uint64 `json:"tx_packets"`
	RxBytes            uint64 `json:"rx_bytes"`
	TxBytes            uint64 `json:"tx_bytes"`
	RxErrors           uint64 `json:"rx_errors"`
	TxErrors           uint64 `json:"tx_errors"`
	RxDropped          uint64 `json:"rx_dropped"`
	TxDropped          uint64 `json:"tx_dropped"`
	RxMulticast        uint64 `json:"rx_multicast"`
	Collisions         uint64 `json:"collisions"`
	RxLengthErrors     uint64 `json:"rx_length_errors,omitzero"`
	RxOverErrors       uint64 `json:"rx_over_errors,omitzero"`
	RxCRCErrors        uint64 `json:"rx_crc_errors,omitzero"`
	RxFrameErrors      uint64 `json:"rx_frame_errors,omitzero"`
	RxFIFOErrors       uint64 `json:"rx_fifo_errors,omitzero"`
	RxMissedErrors     uint64 `json:"rx_missed_errors,omitzero"`
	TxAbortedErrors    uint64 `json:"tx_aborted_errors,omitzero"`
	TxCarrierErrors    uint64 `json:"tx_carrier_errors,omitzero"`
	TxFIFOErrors       uint64 `json:"tx_fifo_errors,omitzero"`
	TxHeartbeatErrors  uint64 `json:"tx_heartbeat_errors,omitzero"`
	TxWindowErrors     uint64 `json:"tx_window_errors,omitzero"`
	RxCompressed       uint64 `json:"rx_compressed,omitzero"`
	TxCompressed       uint64 `json:"tx_compressed,omitzero"`
	RxNoHandler        uint64 `json:"rx_no_handler,omitzero"`
	RxOtherHostDropped uint64 `json:"rx_other_host_dropped,omitzero"`

	CarrierChanges Optional[uint32] `json:"carrier_changes,omitzero"`
}

// LinkFilter selects links. Its zero value selects all of them.
type LinkFilter struct {
	Index      int
	Name       string // a name or an alternative name
	Up         bool   // only links that are switched on
	Kind       string
	Master     Optional[int] // 0 selects links that have none
	MasterKind string
	Group      Optional[uint32]

	With LinkParts
}

// Match reports whether the filter selects the link.
func (f *LinkFilter) Match(l *Link) bool {
	return (f.Index == 0 || f.Index == l.Index) &&
		(f.Name == "" || f.Name == l.Name || slices.Contains(l.AltNames, f.Name)) &&
		(!f.Up || l.Flags&LinkUp != 0) &&
		(f.Kind == "" || f.Kind == l.Kind) &&
		(f.MasterKind == "" || f.MasterKind == l.MasterKind) &&
		f.Master.admits(l.Master) && f.Group.admits(l.Group.Value)
}
