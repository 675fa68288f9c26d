package core

import "time"

// Snapshot is a host's whole network state at one moment. Rows are in the
// kernel's order, except those that appeared while it was taken.
type Snapshot struct {
	System System    `json:"system"`
	Taken  time.Time `json:"taken"`
	// Consistent reports that the rows agree with each other, and that none is
	// missing or left over because the host changed while it was read. Either
	// way, the link of every address, neighbour and route is in Links.
	Consistent bool `json:"consistent"`
	// MainTable is the routing table that the host uses unless told otherwise.
	MainTable uint32 `json:"main_table"`
	// Contents says which kinds of row and which parts were read.
	Contents Contents `json:"contents,omitzero"`

	Links     []Link     `json:"links"`
	Addresses []Address  `json:"addresses"`
	Neighbors []Neighbor `json:"neighbors"`
	Routes    []Route    `json:"routes"`

	Rules             []Rule            `json:"rules,omitzero"`
	NextHopObjects    []NextHopObject   `json:"nexthops,omitzero"`
	ForwardingEntries []ForwardingEntry `json:"forwarding_entries,omitzero"`
	Stacks            []Stack           `json:"stacks,omitzero"`

	// NeighborTables is read with Neighbors, where the system tells it.
	NeighborTables []NeighborTable `json:"neighbor_tables,omitzero"`
}

// SnapshotOptions says what a snapshot holds. Its zero value is links,
// addresses, neighbours and routes, without the parts that cost extra.
type SnapshotOptions struct {
	// Objects selects the rows. Links are always included.
	Objects Objects
	With    LinkParts
}
