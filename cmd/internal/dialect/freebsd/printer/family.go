package printer

import "github.com/ifkit/ifkit/core"

// Family is the word that limits a listing to one sort of address.
type Family uint8

// The families.
const (
	AllFamilies Family = iota
	FamilyLink
	FamilyEther
	FamilyInet
	FamilyInet6
)

// ShowsLink reports whether a listing has hardware addresses.
func (f Family) ShowsLink() bool { return f <= FamilyEther }

// ShowsIP reports whether a listing has IP addresses.
func (f Family) ShowsIP() bool { return f == AllFamilies || f >= FamilyInet }

// IP is the family of those addresses.
func (f Family) IP() core.Family {
	switch f {
	case FamilyInet:
		return core.IPv4
	case FamilyInet6:
		return core.IPv6
	}
	return core.AnyFamily
}
