package core

// NeighborState is how far a neighbour is known to be reachable.
type NeighborState uint8

// The neighbour states.
const (
	NeighborNone       NeighborState = 0
	NeighborIncomplete NeighborState = 1
	NeighborReachable  NeighborState = 2
	NeighborStale      NeighborState = 4
	NeighborDelay      NeighborState = 8
	NeighborProbe      NeighborState = 16
	NeighborFailed     NeighborState = 32
	NeighborNoARP      NeighborState = 64 // needs no resolution, as on a loopback
	NeighborPermanent  NeighborState = 128
)

var neighborStateWords = words[NeighborState]{
	{NeighborNone, "none"}, {NeighborIncomplete, "incomplete"}, {NeighborReachable, "reachable"},
	{NeighborStale, "stale"}, {NeighborDelay, "delay"}, {NeighborProbe, "probe"},
	{NeighborFailed, "failed"}, {NeighborNoARP, "noarp"}, {NeighborPermanent, "permanent"},
}

func (s NeighborState) String() string { return neighborStateWords.spell(s) }

// MarshalText writes the word, or the number of a value that has none.
func (s NeighborState) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (s *NeighborState) UnmarshalText(text []byte) error {
	return neighborStateWords.parse(s, "neighbour state", string(text))
}

// NeighborFlags is a set of a neighbour's flags.
type NeighborFlags uint32

// The neighbour flags.
const (
	NeighborProxy             NeighborFlags = 1 << 3 // the host answers for this address
	NeighborExternallyLearned NeighborFlags = 1 << 4
	NeighborOffloaded         NeighborFlags = 1 << 5
	NeighborRouter            NeighborFlags = 1 << 7
	NeighborManaged           NeighborFlags = 1 << 8  // the kernel keeps it resolved
	NeighborExternallyValid   NeighborFlags = 1 << 10 // a daemon vouches for it, so the kernel never drops it
	NeighborStatic            NeighborFlags = 1 << 30 // set by hand, though it may expire
	NeighborOwn               NeighborFlags = 1 << 31 // one of the host's own addresses
)

var neighborFlagsWords = words[NeighborFlags]{
	{NeighborProxy, "proxy"}, {NeighborExternallyLearned, "extern_learn"},
	{NeighborOffloaded, "offload"}, {NeighborRouter, "router"}, {NeighborManaged, "managed"},
	{NeighborExternallyValid, "extern_valid"}, {NeighborStatic, "static"}, {NeighborOwn, "own"},
}

func (f NeighborFlags) String() string { return neighborFlagsWords.joinBits(f) }

// MarshalJSON writes an array of words.
func (f NeighborFlags) MarshalJSON() ([]byte, error) { return neighborFlagsWords.marshalBits(f) }

// UnmarshalJSON reads what MarshalJSON writes.
func (f *NeighborFlags) UnmarshalJSON(data []byte) error {
	return neighborFlagsWords.unmarshalBits(f, "neighbour flag", data)
}
