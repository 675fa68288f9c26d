package core

import (
	"time"

	"github.com/ifkit/ifkit/internal/row"
)

var addressKind = kind[Address]{
	shared: row.Kind[Address, Snapshot, Event]{
		Bit: uint8(AddressObjects), Name: "address", Plural: "addresses",
		Rows:  func(s *Snapshot) *[]Address { return &s.Addresses },
		Sides: func(e *Event) (_, _ **Address) { return &e.Address.Old, &e.Address.New },
		Key:   (*Address).key, Links: (*Address).links,
		Renumber: func(a *Address, to func(int) int) { renumberBy(a, (*Address).links, to) },
		Align:    (*Address).alignWith,
	},
	trim: func(a *Address, held Contents) {
		if held.Revision < 1 {
			a.Origin = 0
		}
	},
	identities: []func(*Address) identity{
		func(a *Address) identity { return identity{key: a.key()} },
		func(a *Address) identity { return identity{link: a.LinkIndex, addr: a.Prefix.Addr()} },
	},
}

// key allows for an IPv4 address that a link has with several lengths and peers.
func (a *Address) key() row.Key {
	k := row.Key{Scope: uint32(a.LinkIndex), Addr: a.Prefix.Addr()}
	if k.Addr.Is4() {
		k.Bits, k.Other = uint8(a.Prefix.Bits()), a.Peer
	}
	return k
}

func (a *Address) links(visit func(*int, *string)) { visitLink(&a.LinkIndex, &a.LinkName, visit) }

func (a *Address) alignWith(other *Address) {
	a.ListOrder = other.ListOrder
	a.Stats, other.Stats, a.Granted, other.Granted = nil, nil, nil, nil
	alignTimer(&a.ValidFor, other.ValidFor)
	alignTimer(&a.PreferredFor, other.PreferredFor)
}

// alignTimer keeps the difference between expiring and lasting for ever.
func alignTimer(timer *Optional[time.Duration], other Optional[time.Duration]) {
	timer.Value = other.Value
}
