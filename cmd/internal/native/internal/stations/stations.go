// Package stations tells the neighbour entries that stand for other hosts from a
// kernel's own bookkeeping, and notices when such hosts come or move.
package stations

import (
	"strings"

	"github.com/ifkit/ifkit/core"
)

// LinkMAC returns the hardware address of the link with an index.
type LinkMAC func(index int) core.HardwareAddr

// IsOne is false of nil, and of the entries that Linux makes where there is
// nothing to resolve: for multicast groups and broadcasts, on a loopback or a
// tunnel, and on a link without ARP, where they carry the link's own address.
// An entry in the same state that was given a unicast address is a real host.
func IsOne(n *core.Neighbor, linkMAC LinkMAC) bool {
	const groupBit = 1
	switch {
	case n == nil:
		return false
	case n.State != core.NeighborNoARP, n.Flags&(core.NeighborExternallyLearned|core.NeighborProxy) != 0:
		return true
	case n.Addr.IsMulticast(), n.Addr.IsUnspecified(), strings.Trim(string(n.HardwareAddr), "\x00") == "":
		return false
	}
	return n.LinkType == core.LinkTypeEthernet && n.HardwareAddr[0]&groupBit == 0 && n.HardwareAddr != linkMAC(n.LinkIndex)
}
