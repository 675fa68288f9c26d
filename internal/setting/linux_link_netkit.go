package setting

// The settings of a netkit link.
var (
	NetkitPrimary    = Definition{Name: "primary", Type: Switch, Role: Reported, Since: 1}
	NetkitPolicy     = Definition{Name: "policy", Type: Word, Since: 1}
	NetkitPeerPolicy = Definition{Name: "peer_policy", Type: Word, Since: 1}
	NetkitMode       = Definition{Name: "mode", Type: Word, Role: Fixed, Since: 1}
	NetkitScrub      = Definition{Name: "scrub", Type: Word, Role: Fixed, Since: 1}
	NetkitPeerScrub  = Definition{Name: "peer_scrub", Type: Word, Role: Fixed, Since: 1}
	NetkitHeadroom   = Definition{Name: "headroom", Role: Fixed, Since: 1}
	NetkitTailroom   = Definition{Name: "tailroom", Role: Fixed, Since: 1}
	NetkitPairing    = Definition{Name: "pairing", Type: Word, Role: Fixed, Since: 1}
)

var netkitSettings = []*Definition{
	&NetkitPrimary, &NetkitPolicy, &NetkitPeerPolicy, &NetkitMode, &NetkitScrub, &NetkitPeerScrub, &NetkitHeadroom,
	&NetkitTailroom, &NetkitPairing,
}
