package core

import "github.com/ifkit/ifkit/internal/row"

var neighborKind = kind[Neighbor]{
	shared: row.Kind[Neighbor, Snapshot, Event]{
		Bit: uint8(NeighborObjects), Name: "neighbor", Plural: "neighbors",
		Rows:  func(s *Snapshot) *[]Neighbor { return &s.Neighbors },
		Sides: func(e *Event) (_, _ **Neighbor) { return &e.Neighbor.Old, &e.Neighbor.New },
		Key:   (*Neighbor).key, Links: (*Neighbor).links,
		Renumber: func(n *Neighbor, to func(int) int) { renumberBy(n, (*Neighbor).links, to) },
		Align:    (*Neighbor).alignWith,
	},
	trim: func(n *Neighbor, held Contents) {
		if held.Revision < 1 {
			n.Flags &^= NeighborExternallyValid
		}
	},
	identities: []func(*Neighbor) identity{func(n *Neighbor) identity { return identity{key: n.key()} }},
}

func (n *Neighbor) key() row.Key {
	k := row.Key{Scope: uint32(n.LinkIndex), Addr: n.Addr}
	if n.Flags&NeighborProxy != 0 {
		k.Variant = 1
	}
	return k
}

func (n *Neighbor) links(visit func(*int, *string)) { visitLink(&n.LinkIndex, &n.LinkName, visit) }

func (n *Neighbor) alignWith(other *Neighbor) {
	n.Used, n.Confirmed, n.Updated = other.Used, other.Confirmed, other.Updated
	n.Probes, n.References = other.Probes, other.References
	alignTimer(&n.Expires, other.Expires)
}
