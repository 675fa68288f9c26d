package paths

import (
	"iter"
	"net/netip"
	"slices"
)

// PrefixSet finds the prefixes that hold an address, with one look-up for each
// length that is in use. Its zero value is empty.
type PrefixSet struct {
	members map[netip.Prefix]bool
	lengths []int
}

// Add passes over the zero prefix.
func (s *PrefixSet) Add(prefix netip.Prefix) {
	if !prefix.IsValid() {
		return
	}
	if s.members == nil {
		s.members = map[netip.Prefix]bool{}
	}
	s.members[prefix.Masked()] = true
	if at, known := slices.BinarySearch(s.lengths, prefix.Bits()); !known {
		s.lengths = slices.Insert(s.lengths, at, prefix.Bits())
	}
}

// Len counts the prefixes.
func (s *PrefixSet) Len() int { return len(s.members) }

// Holding lists the prefixes that hold the address, the widest first.
func (s *PrefixSet) Holding(addr netip.Addr) iter.Seq[netip.Prefix] {
	return func(yield func(netip.Prefix) bool) {
		for _, bits := range s.lengths {
			prefix, err := addr.Prefix(bits)
			if err == nil && s.members[prefix] && !yield(prefix) {
				return
			}
		}
	}
}
