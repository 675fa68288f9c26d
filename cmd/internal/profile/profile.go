// Package profile says which release of a classic tool a command imitates.
package profile

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is a release as 100 × major + minor: 615 is iproute2 6.15, and 1403
// is FreeBSD 14.3. Such numbers are constants, so tables of them cost no start-up time.
type Version int

// Profile is the wording that a printer uses.
type Profile struct {
	Version Version
	// Faithful asks for the real tool's oddities too, as a drop-in link and
	// --style do. Without it a command keeps ifkit's own wording and statuses.
	Faithful bool
	// Newer is set when the real tool is newer than any that ifkit knows, and
	// Version is the newest. What releases often add to is then left to the tool.
	Newer bool
}

// The wording that ifkit uses by its own name, on every host.
var (
	OwnIPRoute2 = Profile{Version: 601}
	// OwnFreeBSD is that of the sysctl-based tools: 13, and 14-CURRENT before netlink.
	OwnFreeBSD = Profile{Version: 1300}
)

// Span is the releases that have a word or a field: from Since, and before
// Until. A bound of 0 is open.
type Span struct{ Since, Until Version }

// Has reports whether the profile's release is within the span.
func (p Profile) Has(s Span) bool {
	return p.Version >= s.Since && (s.Until == 0 || p.Version < s.Until)
}

// String is the release as people write it, such as "6.15".
func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

// The releases whose wording ifkit knows.
const (
	OldestIPRoute2 Version = 515
	NewestIPRoute2 Version = 701
	OldestFreeBSD  Version = 1300
	NewestFreeBSD  Version = 1599 // any 15.x
)

// IPRoute2 is the profile that comes closest to a release of iproute2.
func IPRoute2(release Version) Profile { return closest(release, OldestIPRoute2, NewestIPRoute2) }

// FreeBSD is the profile that comes closest to a release of FreeBSD.
func FreeBSD(release Version) Profile { return closest(release, OldestFreeBSD, NewestFreeBSD) }

func closest(release, oldest, newest Version) Profile {
	return Profile{Version: min(max(release, oldest), newest), Faithful: true, Newer: release > newest}
}

// ParseVersion reads "15", "6.15" or "6.15.0".
func ParseVersion(text string) (Version, bool) {
	parts := strings.Split(text, ".")
	var numbers [3]Version
	if len(parts) > len(numbers) {
		return 0, false
	}
	for i, part := range parts {
		number, err := strconv.ParseUint(part, 10, 8)
		if err != nil || number > 99 {
			return 0, false
		}
		numbers[i] = Version(number)
	}
	return 100*numbers[0] + numbers[1], true
}
