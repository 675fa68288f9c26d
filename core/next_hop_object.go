package core

import "net/netip"

// NextHopObject is a next hop that Linux keeps apart from the routes, so that
// many can share it: see [NextHop.ID]. It is a way out, a blackhole or a group.
type NextHopObject struct {
	ID uint32 `json:"id"`
	// Family is absent for a group.
	Family        Family        `json:"family,omitzero"`
	Gateway       netip.Addr    `json:"gateway,omitzero"`
	LinkIndex     int           `json:"link_index,omitzero"`
	LinkName      string        `json:"link,omitzero"`
	Encapsulation Encapsulation `json:"encapsulation,omitzero"`
	Blackhole     bool          `json:"blackhole,omitzero"`
	// Group lists other objects, among which the traffic is shared.
	Group []NextHopMember `json:"group,omitzero"`
	// ForForwarding is set on an object that serves forwarding entries, not routes.
	ForForwarding bool `json:"for_forwarding,omitzero"`

	Protocol Protocol   `json:"protocol"`
	Scope    Scope      `json:"scope"`
	Flags    RouteFlags `json:"flags"`
	// Settings holds the rarer parameters, such as a resilient group's "buckets".
	Settings Settings `json:"settings,omitzero"`
	// Omitted names what the kernel has and the model cannot hold.
	Omitted string `json:"omitted,omitzero"`
}

// NextHopMember is an object's place in a group. In a change, a Weight of 0 means 1.
type NextHopMember struct {
	ID     uint32 `json:"id"`
	Weight uint32 `json:"weight"`
}

// NextHopObjectFilter selects next-hop objects. Its zero value selects all of them.
type NextHopObjectFilter struct {
	ID        uint32
	Family    Family
	LinkIndex int
}

// Match reports whether the filter selects the object.
func (f *NextHopObjectFilter) Match(o *NextHopObject) bool {
	return (f.ID == 0 || f.ID == o.ID) && f.Family.includes(o.Family) && (f.LinkIndex == 0 || f.LinkIndex == o.LinkIndex)
}
