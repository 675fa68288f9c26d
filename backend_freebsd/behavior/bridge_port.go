package behavior

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// The flags of a bridge's port that spanning tree sets, or that tell who did.
const (
	edge             = 0x20  // IFBIF_BSTP_EDGE
	pointToPoint     = 0x80  // IFBIF_BSTP_PTP
	autoPointToPoint = 0x100 // IFBIF_BSTP_AUTOPTP
	chosenEdge       = 0x200 // IFBIF_BSTP_ADMEDGE
	chosenCost       = 0x400 // IFBIF_BSTP_ADMCOST
)

// chosen gives a bridge's port the settings that would write it. A cost of 0 is
// the kernel's word for one that follows the link's speed.
func chosen(group setting.Group, list core.Settings, isRead bool) core.Settings {
	flags, isGiven := list.Lookup(setting.BSDPortFlags.Name)
	if !isGiven || group != (setting.Group{Place: setting.OfPort, Kind: "bridge"}) {
		return list
	}
	derived := uint64(chosenEdge | chosenCost)
	if flags.Number&autoPointToPoint != 0 {
		derived |= pointToPoint
	}
	if isRead && flags.Number&chosenEdge == 0 {
		derived |= edge
	}
	list = slices.Clone(list)
	for i := range list {
		switch s := &list[i]; {
		case s.Name == flags.Name:
			s.Number &^= derived
		case s.Name == setting.BSDPortCost.Name && isRead && flags.Number&chosenCost == 0:
			s.Number = 0
		}
	}
	return list
}
