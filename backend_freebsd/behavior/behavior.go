// Package behavior declares how FreeBSD acts.
package behavior

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

const neverAnnounced = core.ForwardingObjects | core.StackObjects

// Kernel is the behaviour of a kernel that is read without netlink.
var Kernel = backend.Behavior{
	Writes:        writes,
	RelativesNeed: core.WithDetails, DescriptionNeeds: core.WithBriefDetails | core.WithAliases,
	FiltersByLink: core.LinkObjects | core.AddressObjects,
	OftenSilent:   core.NeighborObjects | neverAnnounced,
}

// WithNetlink is the behaviour of a kernel that also announces its neighbours,
// and can list those of one link.
func WithNetlink() *backend.Behavior {
	kernel := Kernel
	kernel.FiltersByLink |= core.NeighborObjects
	kernel.OftenSilent = neverAnnounced
	return &kernel
}
