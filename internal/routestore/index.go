package routestore

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// Index finds a store's routes by their destination, until the store changes.
type Index struct {
	store *Store
	// positions is sorted by destination. The routes to one keep their order.
	positions []int32
}

// Index sorts the positions of the routes.
func (s *Store) Index() Index {
	positions := make([]int32, s.Len())
	for at := range positions {
		positions[at] = int32(at)
	}
	slices.SortFunc(positions, func(a, b int32) int {
		return cmp.Or(compareDestinations(s.records.At(int(a)), s.records.At(int(b))), cmp.Compare(a, b))
	})
	return Index{s, positions}
}

// To returns the positions of the routes to exactly that destination, in order.
func (x Index) To(destination netip.Prefix) []int32 {
	wanted := record{addr: destination.Addr().As16(), bits: uint8(destination.Bits()), family: core.FamilyOf(destination.Addr())}
	// bound finds the first route that is not before the destination, or with 1 the first after it.
	bound := func(least int) int {
		at, _ := slices.BinarySearchFunc(x.positions, least, func(position int32, least int) int {
			return compareDestinations(x.store.records.At(int(position)), &wanted) - least
		})
		return at
	}
	return x.positions[bound(0):bound(1)]
}

func compareDestinations(a, b *record) int {
	if a.family != b.family {
		return cmp.Compare(a.family, b.family)
	}
	return cmp.Or(bytes.Compare(a.addr[:], b.addr[:]), cmp.Compare(a.bits, b.bits))
}

func (x *Index) first() *record {
	if len(x.positions) == 0 {
		return nil
	}
	return x.store.records.At(int(x.positions[0]))
}

// cutRun takes off the first positions, whose routes lead where the record's does.
func (x *Index) cutRun(like *record) []int32 {
	all := x.positions
	for x.first() != nil && compareDestinations(x.first(), like) == 0 {
		x.positions = x.positions[1:]
	}
	return all[:len(all)-len(x.positions)]
}
