package core

// Scope is how far an address or a route is valid.
type Scope uint8

// The scopes.
const (
	ScopeGlobal  Scope = 0
	ScopeSite    Scope = 200
	ScopeLink    Scope = 253
	ScopeHost    Scope = 254
	ScopeNowhere Scope = 255
)

var scopeWords = words[Scope]{
	{ScopeGlobal, "global"}, {ScopeSite, "site"}, {ScopeLink, "link"}, {ScopeHost, "host"},
	{ScopeNowhere, "nowhere"},
}

func (s Scope) String() string { return scopeWords.spell(s) }

// MarshalText writes the word, or the number of a value that has none.
func (s Scope) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (s *Scope) UnmarshalText(text []byte) error {
	return scopeWords.parse(s, "scope", string(text))
}

// AddressFlags is a set of an address's flags.
type AddressFlags uint64

// The address flags.
const (
	AddressSecondary       AddressFlags = 1 << 0 // for IPv6: a temporary address
	AddressNoDAD           AddressFlags = 1 << 1
	AddressOptimistic      AddressFlags = 1 << 2
	AddressDADFailed       AddressFlags = 1 << 3
	AddressHome            AddressFlags = 1 << 4
	AddressDeprecated      AddressFlags = 1 << 5
	AddressTentative       AddressFlags = 1 << 6
	AddressPermanent       AddressFlags = 1 << 7
	AddressManageTemporary AddressFlags = 1 << 8
	AddressNoPrefixRoute   AddressFlags = 1 << 9
	AddressAutoJoin        AddressFlags = 1 << 10
	AddressStablePrivacy   AddressFlags = 1 << 11
	AddressAnycast         AddressFlags = 1 << 32
	AddressDetached        AddressFlags = 1 << 33
	AddressAutoconf        AddressFlags = 1 << 34
	AddressPreferSource    AddressFlags = 1 << 35
)

var addressFlagsWords = words[AddressFlags]{
	{AddressSecondary, "secondary"}, {AddressNoDAD, "nodad"}, {AddressOptimistic, "optimistic"},
	{AddressDADFailed, "dadfailed"}, {AddressHome, "home"}, {AddressDeprecated, "deprecated"},
	{AddressTentative, "tentative"}, {AddressPermanent, "permanent"},
	{AddressManageTemporary, "mngtmpaddr"}, {AddressNoPrefixRoute, "noprefixroute"},
	{AddressAutoJoin, "autojoin"}, {AddressStablePrivacy, "stable_privacy"},
	{AddressAnycast, "anycast"}, {AddressDetached, "detached"}, {AddressAutoconf, "autoconf"},
	{AddressPreferSource, "prefer_source"},
}

func (f AddressFlags) String() string { return addressFlagsWords.joinBits(f) }

// MarshalJSON writes an array of words.
func (f AddressFlags) MarshalJSON() ([]byte, error) { return addressFlagsWords.marshalBits(f) }

// UnmarshalJSON reads what MarshalJSON writes.
func (f *AddressFlags) UnmarshalJSON(data []byte) error {
	return addressFlagsWords.unmarshalBits(f, "address flag", data)
}

// AddressOrigin is who added an address. Daemons choose numbers of their own.
type AddressOrigin uint8

// The origins of the addresses that Linux adds by itself.
const (
	AddressOriginLoopback     AddressOrigin = 1
	AddressOriginRouterAdvert AddressOrigin = 2
	AddressOriginLinkLocal    AddressOrigin = 3
)

var addressOriginWords = words[AddressOrigin]{
	{AddressOriginLoopback, "kernel_lo"}, {AddressOriginRouterAdvert, "kernel_ra"}, {AddressOriginLinkLocal, "kernel_ll"},
}

func (o AddressOrigin) String() string { return addressOriginWords.spell(o) }

// MarshalText writes the word, or the number of a value that has none.
func (o AddressOrigin) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (o *AddressOrigin) UnmarshalText(text []byte) error {
	return addressOriginWords.parse(o, "address origin", string(text))
}
