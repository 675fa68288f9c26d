package core

import "time"

// Snapshot is a host's whole network state at one moment.
type Snapshot struct {
	System System    `json:"system"`
	Taken  time.Time `json:"taken"`
	// Consistent reports that the rows agree with each other: every link that
	// a row refers to is in Links.
	Consistent bool `json:"consistent"`
	// MainTable is the routing table that the host uses unless told otherwise.
	MainTable uint32 `json:"main_table"`

	Links     []Link     `json:"links"`
	Addresses []Address  `json:"addresses"`
	Neighbors []Neighbor `json:"neighbors"`
	Routes    []Route    `json:"routes"`
}
