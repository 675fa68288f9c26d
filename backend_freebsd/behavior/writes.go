package behavior

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
)

func writes() *backend.Writes {
	return &backend.Writes{
		Kinds:       []string{"bridge", "disc", "edsc", "epair", "gif", "gre", "ipsec", "lagg", "me", "tap", "tun", "vlan"},
		Stacked:     []string{"vlan"},
		KindAliases: map[string]string{"veth": "epair", "dummy": "edsc"},
		PeerKind:    "epair", PairedBy: setting.BSDOriginalName.Name,
		Modes: core.LinkNoARP | core.LinkStayPromiscuous | core.LinkStaticARP | core.LinkStickyARP | core.LinkMonitor |
			core.LinkDriver0 | core.LinkDriver1 | core.LinkDriver2,
		Chosen: chosen,
		// An address's routes stay in the FIB that its link had, even once it is deleted.
		BeforeAddresses: []string{setting.BSDFIB.Name},
		OwnLinks:        []string{"lo0", "pflog0", "pfsync0", "enc0", "ipfw0"},
		Masters: map[string]backend.Master{
			"bridge": {SetsMTU: true, HoldsMTU: true},
			"lagg":   {SetsMTU: true, HoldsMTU: true, SetsAddress: true},
		},
		Exclusive:   map[string][]string{"vlan": {"id", "protocol"}},
		Defaults:    map[string]core.Settings{"vlan": {{Name: setting.BSDVLANProtocol.Name, Text: "802.1Q"}}},
		NumbersHops: true, PilesNeighbors: true,
	}
}
