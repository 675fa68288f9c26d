// Package behavior declares how FreeBSD acts.
package behavior

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Kernel is the behaviour of a kernel that is read without netlink.
var Kernel = backend.Behavior{RelativesNeed: core.WithDetails, DescriptionNeeds: core.WithBriefDetails}
