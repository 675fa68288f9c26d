// Package vlanset holds a bridge port's VLANs one by one, where ranges would be
// hard to compare and to edit.
package vlanset

import "github.com/ifkit/ifkit/core"

// Last is the highest ID of a VLAN.
const Last = 4094

// Membership is how a port carries one VLAN.
type Membership struct{ Carried, Untagged, Default bool }

// Set is indexed by the VLAN's ID.
type Set [Last + 1]Membership

// Of returns the set of the ranges. A later one overrides an earlier one.
func Of(ranges ...core.BridgeVLAN) *Set {
	s := new(Set)
	for _, r := range ranges {
		s.Fill(r, Membership{Carried: true, Untagged: r.Untagged, Default: r.Default})
	}
	return s
}

// Fill gives each VLAN of the range that membership. Only one is the default.
func (s *Set) Fill(r core.BridgeVLAN, m Membership) {
	if m.Default {
		for id := range s {
			s[id].Default = false
		}
	}
	for id := r.First; id <= min(r.Last, Last); id++ {
		s[id] = m
	}
}

// Ranges returns the fewest ranges that make up the set, in order.
func (s *Set) Ranges() (ranges []core.BridgeVLAN) {
	for id := uint16(1); id <= Last; id++ {
		switch m := s[id]; {
		case !m.Carried:
		case m == s[id-1]:
			ranges[len(ranges)-1].Last = id
		default:
			ranges = append(ranges, core.BridgeVLAN{First: id, Last: id, Untagged: m.Untagged, Default: m.Default})
		}
	}
	return ranges
}
