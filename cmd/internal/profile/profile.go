// Package profile says which release of a classic tool a command imitates.
package profile

// Version is a release as 100 × major + minor: 615 is iproute2 6.15, and 1403
// is FreeBSD 14.3. Such numbers are constants, so tables of them cost no start-up time.
type Version int

// Profile is the wording that a printer uses.
type Profile struct {
	Version Version
	// Faithful asks for the real tool's oddities too, as a drop-in link and
	// --style do. Without it a command keeps ifkit's own wording and statuses.
	Faithful bool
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
