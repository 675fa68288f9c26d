// Package behavior declares how Linux acts.
package behavior

import "github.com/ifkit/ifkit/internal/backend"

// Kernel is the behaviour of every supported release.
var Kernel = backend.Behavior{PolicyRouting: true}
