package core

import "encoding/json"

// Objects is a set of the kinds of rows that a host has. Where it selects rows,
// its zero value means links, addresses, neighbours and routes; the other kinds
// are asked for by name.
type Objects uint8

// The kinds of rows.
const (
	LinkObjects Objects = 1 << iota
	AddressObjects
	NeighborObjects
	RouteObjects
	RuleObjects
	NextHopObjects
	ForwardingObjects
	StackObjects
)

// AllObjects is every kind of row. One that a system lacks has no rows.
const AllObjects = ^Objects(0)

const firstObjects = LinkObjects | AddressObjects | NeighborObjects | RouteObjects

var objectsWords = words[Objects]{
	{LinkObjects, "links"}, {AddressObjects, "addresses"}, {NeighborObjects, "neighbors"}, {RouteObjects, "routes"},
	{RuleObjects, "rules"}, {NextHopObjects, "nexthops"}, {ForwardingObjects, "forwarding_entries"}, {StackObjects, "stacks"},
}

func (o Objects) String() string { return objectsWords.joinBits(o) }

// Contents records what was read into a snapshot, so that what was not read is
// not taken to be missing. The zero value stands for a snapshot of the first
// release: links, addresses, neighbours and routes, with every part it knew.
type Contents struct {
	Objects Objects
	With    LinkParts
	// Revision grows with each release that adds fields or settings to the rows.
	Revision int
}

// held returns the contents with the zero value spelled out.
func (c Contents) held() Contents {
	if c == (Contents{}) {
		return Contents{Objects: firstObjects, With: firstParts}
	}
	return c
}

// Has reports whether all of the kinds were read.
func (c Contents) Has(objects Objects) bool { return c.held().Objects&objects == objects }

type contentsJSON struct {
	Rows     []string `json:"rows"`
	Parts    []string `json:"parts"`
	Revision int      `json:"revision"`
}

// MarshalJSON writes an object with arrays of words.
func (c Contents) MarshalJSON() ([]byte, error) {
	return json.Marshal(contentsJSON{objectsWords.spellBits(c.Objects), linkPartsWords.spellBits(c.With), c.Revision})
}

// UnmarshalJSON reads what MarshalJSON writes. It passes over the kinds and
// parts of a later release, as a reader passes over their rows.
func (c *Contents) UnmarshalJSON(data []byte) error {
	var stored contentsJSON
	err := json.Unmarshal(data, &stored)
	*c = Contents{objectsWords.knownBits(stored.Rows), linkPartsWords.knownBits(stored.Parts), stored.Revision}
	return err
}
