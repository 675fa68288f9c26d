package backend

import "github.com/ifkit/ifkit/core"

// Behavior is how a kernel acts, for the packages that must not ask which
// system they are on. Each backend declares its own in its package behavior,
// which builds everywhere: a snapshot of either system opens on any.
type Behavior struct {
	// RelativesNeed is the part without which a link comes with no parent and no
	// master, and DescriptionNeeds the same for its alias and permanent address.
	// 0 means that they are free.
	RelativesNeed, DescriptionNeeds core.LinkParts
	// PolicyRouting is set if rules choose among the routing tables.
	PolicyRouting bool
}
