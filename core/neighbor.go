package core

import (
	"net/netip"
	"time"
)

// Neighbor is an entry of the ARP or the IPv6 neighbour table.
type Neighbor struct {
	Addr         netip.Addr   `json:"address"`
	HardwareAddr HardwareAddr `json:"mac,omitzero"`

	LinkIndex int      `json:"link_index"` // 0 for a proxy entry on every link
	LinkName  string   `json:"link"`       // empty if the link has vanished
	LinkType  LinkType `json:"link_type"`
	// LinkKind is set where the system tells it with the entry.
	LinkKind string `json:"link_kind,omitzero"`

	State NeighborState `json:"state"`
	// Discovery is the state that FreeBSD's IPv6 keeps under a permanent entry.
	Discovery NeighborState `json:"discovery,omitzero"`
	Protocol  Protocol      `json:"protocol,omitzero"`
	Flags     NeighborFlags `json:"flags"`

	// Expires is the time that remained when the entry was read. It is 0 or
	// less for one that has expired.
	Expires Optional[time.Duration] `json:"expires,omitzero"`
	// How long before it was read the entry was last used, confirmed and updated.
	Used      Optional[time.Duration] `json:"used,omitzero"`
	Confirmed Optional[time.Duration] `json:"confirmed,omitzero"`
	Updated   Optional[time.Duration] `json:"updated,omitzero"`

	Probes     Optional[uint32] `json:"probes,omitzero"`
	References uint32           `json:"references,omitzero"`
}

// NeighborFilter selects neighbours. Its zero value selects all of them.
type NeighborFilter struct {
	Family    Family
	LinkIndex int
	Within    netip.Prefix
	Proxy     Optional[bool]
}

// Match reports whether the filter selects the neighbour.
func (f *NeighborFilter) Match(n *Neighbor) bool {
	return f.Family.admits(n.Addr) &&
		(f.LinkIndex == 0 || f.LinkIndex == n.LinkIndex) &&
		within(f.Within, n.Addr) && f.Proxy.admits(n.Flags&NeighborProxy != 0)
}

// NeighborTable is how full one family's neighbour table is. Linux shares a
// table among all network namespaces.
type NeighborTable struct {
	Family  Family `json:"family"`
	Entries int    `json:"entries"`
	// Limit is the count of learned entries at which the kernel refuses more.
	// Permanent entries are in Entries, but do not count against it.
	Limit Optional[int] `json:"limit,omitzero"`
}
