//go:build !freebsd

package systool

import "github.com/ifkit/ifkit/cmd/internal/profile"

// RunningFreeBSD is ifkit's own wording, as no FreeBSD is running.
func RunningFreeBSD() profile.Profile { return profile.OwnFreeBSD }
