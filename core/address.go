package core

import (
	"net/netip"
	"time"
)

// Address is an IP address on a link. As everywhere in the model, a link-local
// address has no zone: its link is a field beside it.
type Address struct {
	LinkIndex int    `json:"link_index"`
	LinkName  string `json:"link"` // empty if the link has vanished
	// Prefix is the host's address, with the length of its network.
	Prefix    netip.Prefix `json:"prefix"`
	Peer      netip.Addr   `json:"peer,omitzero"`
	Broadcast netip.Addr   `json:"broadcast,omitzero"`
	Label     string       `json:"label,omitzero"` // such as "eth0:1"
	Flags     AddressFlags `json:"flags"`
	Scope     Scope        `json:"scope"`
	// Origin is who added the address, where Linux tells.
	Origin AddressOrigin `json:"origin,omitzero"`
	// VirtualHost is the ID of the CARP group that shares the address, or 0.
	VirtualHost uint8  `json:"virtual_host,omitzero"`
	Metric      uint32 `json:"metric,omitzero"`
	// ListOrder is an IPv6 address's line in Linux's /proc/net/if_inet6, whose
	// order ifconfig keeps, or 0. It is read only for [WithListOrder], and not
	// for a link's only address when that link alone is listed.
	ListOrder uint32 `json:"list_order,omitzero"`

	// ValidFor and PreferredFor are what remained of the lifetimes when the
	// address was read. Absent means for ever.
	ValidFor     Optional[time.Duration] `json:"valid_for,omitzero"`
	PreferredFor Optional[time.Duration] `json:"preferred_for,omitzero"`
	// Granted is what they were at first. FreeBSD tells it, with [WithDetails],
	// for an IPv6 address that does not last for ever.
	Granted *AddressLifetimes `json:"granted,omitzero"`

	// Netmask is set for an IPv4 mask with gaps, which FreeBSD allows and Prefix
	// cannot hold, when [AddressFilter.With] asks for details or counters.
	Netmask netip.Addr `json:"netmask,omitzero"`

	// Stats is set by a system that counts packets for each address, when
	// [AddressFilter.With] asks for it.
	Stats *LinkStats `json:"stats,omitzero"`
}

// AddressLifetimes is how long an address lasts. Absent means for ever.
type AddressLifetimes struct {
	Valid     Optional[time.Duration] `json:"valid,omitzero"`
	Preferred Optional[time.Duration] `json:"preferred,omitzero"`
}

// AddressFilter selects addresses. Its zero value selects all of them.
type AddressFilter struct {
	Family    Family
	LinkIndex int
	Within    netip.Prefix
	Scope     Optional[Scope]
	// FlagsSet must all be set, and FlagsClear all clear.
	FlagsSet, FlagsClear AddressFlags

	// With asks for [WithStats], [WithDetails], [WithBriefDetails] and [WithListOrder].
	With LinkParts
}

// Match reports whether the filter selects the address.
func (f *AddressFilter) Match(a *Address) bool {
	return f.Family.admits(a.Prefix.Addr()) &&
		(f.LinkIndex == 0 || f.LinkIndex == a.LinkIndex) &&
		within(f.Within, a.Prefix.Addr()) && f.Scope.admits(a.Scope) &&
		a.Flags&f.FlagsSet == f.FlagsSet && a.Flags&f.FlagsClear == 0
}

func within(network netip.Prefix, addr netip.Addr) bool {
	return !network.IsValid() || network.Contains(addr)
}
