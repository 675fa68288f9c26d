package core

import "net/netip"

// Family is an IP version.
type Family uint8

// The address families.
const (
	AnyFamily Family = 0
	IPv4      Family = 4
	IPv6      Family = 6
)

var familyWords = words[Family]{
	{AnyFamily, "any"}, {IPv4, "ipv4"}, {IPv6, "ipv6"},
}

func (f Family) String() string { return familyWords.spell(f) }

// MarshalText writes the word, or the number of a value that has none.
func (f Family) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (f *Family) UnmarshalText(text []byte) error {
	return familyWords.parse(f, "address family", string(text))
}

// FamilyOf returns the family of addr. An IPv4-mapped address is IPv6, and the
// zero address has AnyFamily.
func FamilyOf(addr netip.Addr) Family {
	switch addr.BitLen() {
	case 32:
		return IPv4
	case 128:
		return IPv6
	}
	return AnyFamily
}

func (f Family) admits(addr netip.Addr) bool { return f.includes(FamilyOf(addr)) }

func (f Family) includes(other Family) bool { return f == AnyFamily || f == other }
