package core

import "net/netip"

// VirtualHost is a link's part in a CARP or VRRP group.
type VirtualHost struct {
	ID    uint8  `json:"id"`
	State string `json:"state"` // "init", "backup" or "master"
	// With CARP the host advertises every AdvertBase + AdvertSkew/256 seconds.
	AdvertBase uint8 `json:"advert_base"`
	AdvertSkew uint8 `json:"advert_skew"`
	// Peer and Peer6 are where it sends advertisements. Only netlink tells them.
	Peer  netip.Addr `json:"peer,omitzero"`
	Peer6 netip.Addr `json:"peer6,omitzero"`

	// VRRP is set for a group of that protocol, which has a Priority and
	// advertises every Interval hundredths of a second.
	VRRP     bool   `json:"vrrp,omitzero"`
	Priority uint8  `json:"priority,omitzero"`
	Interval uint16 `json:"interval_centiseconds,omitzero"`
}
