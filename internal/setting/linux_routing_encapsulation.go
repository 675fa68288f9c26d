package setting

// The kinds of encapsulation that the model holds.
const (
	EncapMPLS = "mpls"
	EncapIP   = "ip"
	EncapIP6  = "ip6"
	EncapSeg6 = "seg6"
)

// The settings of an encapsulation. One that is 0 is not listed, except for a
// label and a segment.
var (
	EncapLabel = &Definition{Name: "label", Repeats: true, Since: 1} // the outermost first
	EncapTTL   = &Definition{Name: "ttl", Since: 1}                  // or hop limit

	EncapID          = &Definition{Name: "id", Since: 1}
	EncapSource      = &Definition{Name: "source", Type: Address, Since: 1}
	EncapDestination = &Definition{Name: "destination", Type: Address, Since: 1}
	EncapTOS         = &Definition{Name: "tos", Since: 1} // or traffic class
	EncapKey         = &Definition{Name: "key", Type: Switch, Since: 1}
	EncapChecksum    = &Definition{Name: "checksum", Type: Switch, Since: 1}
	EncapSequence    = &Definition{Name: "sequence", Type: Switch, Since: 1}

	EncapMode    = &Definition{Name: "mode", Type: Word, Since: 1}
	EncapSegment = &Definition{Name: "segment", Type: Address, Repeats: true, Since: 1} // in the order of travel
	EncapHMACKey = &Definition{Name: "hmac_key_id", Since: 1}
)

// Seg6Inline is the EncapMode that puts the segments in the packet's own header.
const Seg6Inline = "inline"

// Seg6Modes has the words of EncapMode, by the kernel's SEG6_IPTUN_MODE_* numbers.
var Seg6Modes = [...]string{Seg6Inline, "encap", "l2encap", "encap.red", "l2encap.red"}

func linuxEncapsulationTables() []Table {
	tunnel := []*Definition{EncapID, EncapSource, EncapDestination, EncapTTL, EncapTOS, EncapKey, EncapChecksum, EncapSequence}
	return []Table{
		{Group{OfEncapsulation, EncapMPLS}, []*Definition{EncapLabel, EncapTTL}},
		{Group{OfEncapsulation, EncapIP}, tunnel},
		{Group{OfEncapsulation, EncapIP6}, tunnel},
		{Group{OfEncapsulation, EncapSeg6}, []*Definition{EncapMode, EncapSource, EncapSegment, EncapHMACKey}},
	}
}
