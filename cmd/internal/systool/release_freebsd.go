package systool

import (
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// RunningFreeBSD is the wording of the running release's tools.
func RunningFreeBSD() profile.Profile {
	const release14 = 1400097 // __FreeBSD_version of 14.0-RELEASE
	date, err := unix.SysctlUint32("kern.osreldate")
	if err != nil || date < release14 {
		return profile.FreeBSD(profile.OldestFreeBSD)
	}
	return profile.FreeBSD(profile.Version(date / 1000))
}
