package core

import "slices"

// XDPProgram is a BPF program that sees a link's packets before the kernel does.
type XDPProgram struct {
	Mode string `json:"mode"` // "driver", "generic" or "offload"
	ID   uint32 `json:"id"`
	// Info follows from the ID, so [Diff] passes over it; see [WithXDPInfo].
	Info *XDPInfo `json:"info,omitzero"`
}

// XDPInfo describes a loaded program.
type XDPInfo struct {
	Name     string `json:"name"`
	Tag      string `json:"tag"` // a hash of its instructions, in hex
	Compiled bool   `json:"compiled,omitzero"`
	// LoadedAfter is the time from the boot to its loading, in nanoseconds.
	LoadedAfter uint64 `json:"loaded_after_ns,omitzero"`
	UID         uint32 `json:"uid"` // of the user who loaded it
	BTFID       uint32 `json:"btf_id,omitzero"`
}

// VirtualFunction is an SR-IOV function, as the card's own link sees it. What
// the driver does not tell is absent.
type VirtualFunction struct {
	Number        uint32       `json:"number"`
	HardwareAddr  HardwareAddr `json:"mac,omitzero"`
	BroadcastAddr HardwareAddr `json:"broadcast_mac,omitzero"`
	// VLANs has the tags that the card adds, outermost first. An ID of 0 is none.
	VLANs []VirtualFunctionVLAN `json:"vlans,omitzero"`
	// MinRate and MaxRate bound its sending, in Mbit/s. 0 is no bound.
	MinRate Optional[uint32] `json:"min_rate,omitzero"`
	MaxRate uint32           `json:"max_rate,omitzero"`
	// LinkState is "auto", which follows the card's, "enable" or "disable".
	LinkState  string         `json:"link_state,omitzero"`
	SpoofCheck Optional[bool] `json:"spoof_check,omitzero"`
	Trusted    Optional[bool] `json:"trusted,omitzero"`
	QueryRSS   Optional[bool] `json:"query_rss,omitzero"`
	// NodeGUID and PortGUID are InfiniBand's.
	NodeGUID HardwareAddr `json:"node_guid,omitzero"`
	PortGUID HardwareAddr `json:"port_guid,omitzero"`

	Stats *VirtualFunctionStats `json:"stats,omitzero"` // see [WithStats]
}

// VirtualFunctionVLAN is a tag on a virtual function's traffic.
type VirtualFunctionVLAN struct {
	ID       uint32 `json:"id"`
	Priority uint32 `json:"priority,omitzero"`
	// EtherType is 0x8100 for 802.1Q and 0x88a8 for 802.1ad.
	EtherType uint16 `json:"ether_type,omitzero"`
}

// VirtualFunctionStats is a virtual function's counters.
type VirtualFunctionStats struct {
	RxPackets   uint64           `json:"rx_packets"`
	TxPackets   uint64           `json:"tx_packets"`
	RxBytes     uint64           `json:"rx_bytes"`
	TxBytes     uint64           `json:"tx_bytes"`
	RxBroadcast uint64           `json:"rx_broadcast"`
	RxMulticast uint64           `json:"rx_multicast"`
	RxDropped   Optional[uint64] `json:"rx_dropped,omitzero"`
	TxDropped   Optional[uint64] `json:"tx_dropped,omitzero"`
}

// dropVolatileHardware clears what is no difference in the link's programs and
// functions. It changes neither list in place.
func (l *Link) dropVolatileHardware() {
	l.XDPPrograms, l.Functions = slices.Clone(l.XDPPrograms), slices.Clone(l.Functions)
	for i := range l.XDPPrograms {
		l.XDPPrograms[i].Info = nil
	}
	for i := range l.Functions {
		l.Functions[i].Stats = nil
	}
}

// trimHardware clears what a snapshot of these contents lacks of them.
func (l *Link) trimHardware(held Contents) {
	if held.Revision < 1 {
		l.XDPPrograms, l.OtherMode = nil, 0
	}
	if held.Revision < 1 || held.With&WithVirtualFunctions == 0 {
		l.Functions, l.FunctionsUnlisted = nil, false
	}
}
